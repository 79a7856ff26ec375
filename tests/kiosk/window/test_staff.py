"""The keypad, the console behind it, and the lock on a desktop."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from benchmarks.finger import buttons, press, settle
from kiosk.console.desk import Desk
from kiosk.console.sound import Loudspeaker
from kiosk.pin import FREE_ATTEMPTS, hash_pin
from kiosk.settings import save_settings
from kiosk.window import STAFF_EXIT
from kiosk.window.staff.door import StaffDoor
from kiosk.window.staff.hall_console import HallConsole
from logs_db.database import Database
from tests.kiosk.hall import until
from tests.kiosk.window.test_visitor import words

PIN = "271828"
HASH = hash_pin(PIN)


@pytest.fixture
def data(tmp_path):
    save_settings(tmp_path / "data", pin_hash=HASH)
    return tmp_path / "data"


@pytest.fixture
def exits():
    return []


@pytest.fixture
def door(window, data, folder, exits, monkeypatch):
    monkeypatch.setattr("kiosk.window.staff.door.HOLD_MS", 10)
    door = StaffDoor(window, data, folder, lambda: exits.append(True))
    yield door
    door.console.close()


def hold(window, where=None):
    where = where or QPoint(window.width() - 40, 30)
    QTest.mousePress(window.windowHandle(), Qt.MouseButton.LeftButton, pos=where)
    QTest.qWait(40)
    settle()
    QTest.mouseRelease(window.windowHandle(), Qt.MouseButton.LeftButton, pos=where)


def enter(door, pin):
    for key in (*pin, "Enter"):
        press(door, key)


def test_only_holding_the_corner_brings_the_keypad_and_only_the_pin_the_exit(window, door, exits):
    hold(window, QPoint(40, 30))
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=QPoint(window.width() - 40, 30))
    QTest.qWait(40)
    assert not door.isVisible()
    hold(window)
    enter(door, "314159")
    assert "That is not the PIN" in words(door)
    assert not buttons(door, "Stop") + buttons(door, "Open")
    enter(door, PIN)
    press(door, "Stop the kiosk")
    assert exits == [True]


def test_with_no_pin_there_is_no_keypad(window, door, data):
    save_settings(data, pin_hash=None)
    hold(window)
    assert not door.isVisible()


def test_guessing_shuts_the_keypad(window, door):
    hold(window)
    for _ in range(FREE_ATTEMPTS):
        enter(door, "314159")
    enter(door, PIN)
    assert "Too many tries. Wait 1 min." in words(door)


def test_a_typed_pin_does_not_reach_the_visitors_keyboard_and_does_not_stay_good(qtbot, window, door):
    hold(window)
    for key in (*PIN, Qt.Key.Key_Return):
        QTest.keyClick(window.windowHandle(), key)
    settle()
    assert buttons(door, "Open the console")
    assert not window.view.keyboard
    door._idle.start(1)
    qtbot.waitUntil(door.isHidden)
    door._idle.setInterval(60_000)
    hold(window)
    assert not buttons(door, "Open the console")


def test_a_console_that_cannot_start_says_why_and_the_kiosk_listens_again(qtbot, window, door, data):
    (data / "log.sqlite").mkdir()
    shown = []
    door.console_shown.connect(shown.append)
    hold(window)
    enter(door, PIN)
    press(door, "Open the console")
    qtbot.waitUntil(lambda: shown == [True, False], timeout=60_000)
    settle()
    assert any("log.sqlite" in said for said in words(door))


@pytest.mark.parametrize("unfinished", [None, "a retraining"])
def test_a_console_left_open_goes_with_its_dialogs_but_keeps_unfinished_work(
    qtbot, data, folder, monkeypatch, unfinished
):
    ended = []
    monkeypatch.setattr(QApplication, "exit", lambda: ended.append(True))
    hall = HallConsole(Desk(Database(data), folder, Loudspeaker()))
    monkeypatch.setattr(hall.console.page, "unfinished", lambda: unfinished)
    hall.appear()
    QTimer.singleShot(0, lambda: hall._idle.start(20))
    assert QFileDialog.getOpenFileName(hall.console, options=QFileDialog.Option.DontUseNativeDialog)[0] == ""
    assert not hall.isVisible()
    hall._end_if_done()
    assert bool(ended) == (unfinished is None)
    hall.console.release()
    hall.deleteLater()
    settle()


KIOSK = """
import sys
from pathlib import Path
from benchmarks.rehearsal import Rehearsal
from dialogue.site import load_site
from kiosk.window import show_window
from kiosk.window.staff import door
door.HOLD_MS = 50
folder = Path(sys.argv[1])
sys.exit(show_window(Rehearsal(load_site(folder), folder / "cache"), sys.argv[2] == "full", folder / "data", folder))
"""


class Desktop:
    """Openbox, with its usual shortcuts, on an X server of the test's own."""

    def __init__(self, stack, folder):
        self.stack, self.folder = stack, folder
        self.env = os.environ | {"QT_QPA_PLATFORM": "xcb", "XDG_CONFIG_HOME": str(folder)}
        screen = self.spawn("Xvfb", "-displayfd", 1, "-screen", 0, "960x540x24", "-noreset", stdout=subprocess.PIPE)
        self.env["DISPLAY"] = f":{int(screen.stdout.readline())}"
        self.spawn("openbox", "--sm-disable", stderr=subprocess.DEVNULL)
        until(lambda: self.do("get_desktop"))

    def spawn(self, *command, **options):
        process = self.stack.enter_context(subprocess.Popen(list(map(str, command)), env=self.env, **options))
        self.stack.callback(process.terminate)
        return process

    def do(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.env, capture_output=True, text=True).stdout

    def open(self, how):
        kiosk = self.spawn(sys.executable, "-c", KIOSK, self.folder, how)
        until(self.shows_the_kiosk)
        return kiosk

    def shows_the_kiosk(self):
        return self.do("getactivewindow", "getwindowname").strip() == "Town Hall"


@pytest.fixture
def desktop(folder, data):
    if not all(map(shutil.which, ("Xvfb", "openbox", "wmctrl", "xdotool"))):
        pytest.skip("needs Xvfb, Openbox, wmctrl and xdotool")
    with ExitStack() as stack:
        yield Desktop(stack, folder)


def test_a_full_screen_kiosk_stays_until_staff_stop_it(desktop):
    kiosk = desktop.open("full")
    time.sleep(1)  # for the keyboard's grab
    desktop.do("key", "alt+F4", "Escape", "ctrl+q", "ctrl+w", "F11", "super+d", "ctrl+alt+Right", "super+F2", "alt+Tab")
    subprocess.run(["wmctrl", "-c", "Town Hall"], env=desktop.env, check=True)
    desktop.do("getactivewindow", "windowminimize", "--sync")
    until(desktop.shows_the_kiosk)
    assert "960x540" in desktop.do("getactivewindow", "getwindowgeometry")
    assert (kiosk.poll(), desktop.do("get_desktop").strip()) == (None, "0")

    def stop():
        desktop.do("mousemove", 900, 30, "mousedown", 1, "sleep", 0.3, "mouseup", 1, "key", *PIN, "Return")
        desktop.do("sleep", 0.5, "mousemove", 480, 300, "click", 1, "sleep", 0.5)
        return kiosk.poll()

    assert until(stop) == STAFF_EXIT


def test_an_ordinary_window_closes(desktop):
    kiosk = desktop.open("window")
    desktop.do("key", "alt+F4")
    assert kiosk.wait(30) == 0
