import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dialogue.templates import copy_site
from kiosk.console.desk import Desk
from kiosk.console.sound import Loudspeaker
from kiosk.console.window import ConsoleWindow
from kiosk.paths import DEMO_SITE
from logs_db.database import Database


class Listening(Loudspeaker):
    def __init__(self):
        super().__init__()
        self.seconds = []

    def play(self, signal, rate):
        self.seconds.append(len(signal) / rate)


class Clerk:
    """Works the real window with keys and the mouse."""

    def __init__(self, qtbot, site, database):
        self._qtbot, self.site, self.database = qtbot, site, database
        self.loudspeaker, self.window = Listening(), None

    def open(self, name="Label"):
        if self.window is None:
            self.window = ConsoleWindow(Desk(self.database, self.site, self.loudspeaker))
            self.window.resize(1280, 760)
            with self._qtbot.waitActive(self.window):
                self.window.show()
                self.window.activateWindow()
        page = self.window.open(name)
        self.wait()
        return page

    def wait(self, until=lambda: True):
        for _ in range(2):
            QApplication.processEvents()
            self._qtbot.waitUntil(lambda: bool(until()) and not self.window.desk.busy, timeout=170_000)

    def press(self, *keys):
        for key in keys:
            if not QApplication.activePopupWidget():  # off screen, a closed popup does not hand the keyboard back
                self.window.activateWindow()
                self._qtbot.waitUntil(lambda: QApplication.activeWindow() is self.window)
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._focused(), combination.key(), combination.keyboardModifiers())
            self.wait()

    def type(self, words, into=None):
        if into:
            into.setFocus()
            into.selectAll()
        for letter in words:
            QTest.keyClick(self._focused(), letter)
        QTest.qWait(20)  # for a list of choices to open

    def click(self, button):
        assert button.isEnabled()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        self.wait()

    @property
    def message(self):
        return self.window.message.text()

    def _focused(self):
        return QApplication.activePopupWidget() or self.window.focusWidget()


@pytest.fixture
def clerk(qtbot, tmp_path):
    copy_site(DEMO_SITE.with_name("starter"), tmp_path / "site")
    settings = tmp_path / "site/site.toml"
    settings.write_text(f'sentence_encoder = "none"\n{settings.read_text()}')
    clerk = Clerk(qtbot, tmp_path / "site", Database(tmp_path / "data"))
    yield clerk
    clerk.window.release()
    clerk.window.hide()
    clerk.window.deleteLater()
