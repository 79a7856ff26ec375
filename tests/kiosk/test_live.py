"""The whole kiosk, through sounddevice and a PulseAudio server of the test's own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
import soundfile

from logs_db.board import Board
from logs_db.database import Database
from logs_db.inputs import read_inputs
from tests.kiosk.engine.rig import ANSWERS, write_site
from tests.speech import say, scene

pytestmark = pytest.mark.skipif(
    not (shutil.which("pulseaudio") and shutil.which("Xvfb")), reason="needs PulseAudio and Xvfb"
)

# What the kiosk says here is a question that it knows, so it would answer if it heard itself.
ECHO_BAIT = "parrot,Say something,Where are the toilets? Can I have a large latte? When does the library open?\n"


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def follow(read, take):
    def work():
        with suppress(ValueError, OSError):  # the test is over, and has closed the pipe
            while piece := read():
                take(piece)

    Thread(target=work, daemon=True).start()


class Hall:
    """Two null sinks: the kiosk hears what is played into `hall`, and speaks into `speaker`."""

    def __init__(self, stack, folder):
        self.stack, self.folder, self.lines = stack, folder, []
        self.site = write_site(folder / "site")
        runtime = stack.enter_context(tempfile.TemporaryDirectory())  # a socket's path must be short
        self.env = os.environ | {"XDG_RUNTIME_DIR": runtime, "PULSE_SERVER": f"unix:{runtime}/pulse/native"}
        self.env |= {"PULSE_SINK": "speaker", "PULSE_SOURCE": "hall.monitor", "XDG_CONFIG_HOME": runtime}
        self.loud = []  # one flag for each 50 ms of the loudspeaker

    def spawn(self, *command, **options):
        process = self.stack.enter_context(subprocess.Popen(list(map(str, command)), env=self.env, **options))
        self.stack.callback(process.terminate)
        return process

    def start_sound(self):
        sinks = [f"--load=module-null-sink sink_name={name} norewinds=1" for name in ("hall", "speaker")]
        options = ["-n", "--exit-idle-time=-1", "--load=module-native-protocol-unix", *sinks]
        self.server = self.spawn("pulseaudio", *options, stderr=subprocess.DEVNULL)
        until(lambda: subprocess.run(["pactl", "info"], env=self.env, capture_output=True).returncode == 0)
        raw = ["--format=float32le", "--rate=16000", "--channels=1", "--latency-msec=20"]
        tap = self.spawn("parec", "--device=speaker.monitor", *raw, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        follow(lambda: tap.stdout.read(4 * 800), lambda raw: self.loud.append(np.frombuffer(raw, "<f4").std() > 0.005))

    def start_screen(self):
        screen = self.spawn("Xvfb", "-displayfd", 1, "-screen", 0, "1024x768x24", stdout=subprocess.PIPE, text=True)
        self.env |= {"DISPLAY": f":{screen.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}

    def start_kiosk(self, *options):
        command = [sys.executable, "-m", "kiosk", "run", "--site", self.site, "--data", self.folder / "data", *options]
        self.kiosk = self.spawn(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
        assert "listening" in self.kiosk.stdout.readline()
        follow(self.kiosk.stdout.readline, self.lines.append)

    def speak(self, text):
        soundfile.write(self.folder / "speech.wav", scene(1.0, say(text), 0.5), 16000)
        subprocess.run(["paplay", "--device=hall", "--latency-msec=100", self.folder / "speech.wav"], env=self.env)

    def type(self, text):
        count = len(self.lines)
        print(text, file=self.kiosk.stdin)
        return until(lambda: self.lines[count:])[0]

    def seconds_of_reply(self):
        """Waits for the loudspeaker to sound and fall silent again."""
        until(lambda: any(self.loud) and not any(self.loud[-30:]))
        seconds, self.loud[:] = sum(self.loud) / 20, []
        return seconds


@pytest.fixture
def hall(tmp_path):
    with ExitStack() as stack:
        hall = Hall(stack, tmp_path)
        hall.start_sound()
        yield hall


def logged(kiosk, hall):
    return [json.loads(line) for line in kiosk("log", "--data", hall.folder / "data", "--json").stdout.splitlines()]


def test_a_spoken_order_gets_a_spoken_reply_in_the_real_window(hall, kiosk):
    hall.start_screen()
    hall.start_kiosk()
    hall.speak("Can I have a large latte please")
    assert hall.seconds_of_reply() > 1
    assert "libqxcb" in Path(f"/proc/{hall.kiosk.pid}/maps").read_text()
    hall.kiosk.send_signal(signal.SIGTERM)
    assert hall.kiosk.wait(20) == 0
    row = [row for row in logged(kiosk, hall) if row["accepted"]][-1]
    assert row["order"] == [{"item": "latte", "quantity": 1, "options": {"size": "large"}}]
    assert (row["origin"], row["source"]) == ("live", "voice")
    assert soundfile.info(hall.folder / "data" / row["audio"]).duration > 1


def test_the_kiosk_does_not_answer_its_own_voice_but_still_hears_a_visitor(hall, kiosk):
    (hall.site / "answers.csv").write_text(ANSWERS + ECHO_BAIT)
    hall.env["PULSE_SINK"] = "hall"
    loop = ["module-loopback", "source=hall.monitor", "sink=speaker"]  # only so that the test hears it too
    subprocess.run(["pactl", "load-module", *loop], env=hall.env, check=True, capture_output=True)
    hall.start_kiosk("--no-window")
    for _ in range(2):
        hall.type("Say something")
        assert hall.seconds_of_reply() > 3
    assert [row["text"] for row in logged(kiosk, hall) if row["reply"]] == ["Say something"] * 2
    hall.speak("Can I have a large latte please")
    until(lambda: any("large latte" in (row.reply or "") for row in read_inputs(Database(hall.folder / "data"))))


def test_edits_the_board_and_a_restart_of_the_sound_server_reach_a_running_kiosk(hall):
    hall.start_kiosk("--no-window", "--recognizer", "mft")
    board = Board(Database(hall.folder / "data"))
    board.set_sold_out("latte", True)
    (hall.site / "menu.csv").write_text("group,name,price\nitem,latte,cheap\n")
    [alert] = until(board.alerts)
    assert "menu.csv" in alert.message
    assert "behind the stairs" in hall.type("where are the toilets")
    until(lambda: "sold out" in hall.type("a latte"))

    write_site(hall.site)
    (hall.site / "answers.csv").write_text(ANSWERS.replace("behind the stairs", "upstairs"))
    until(lambda: not board.alerts() and "upstairs" in hall.type("where are the toilets"))

    hall.server.terminate()
    hall.server.wait()
    hall.loud.clear()
    hall.start_sound()
    until(lambda: hall.type("where are the toilets") and not time.sleep(0.5) and any(hall.loud))


def test_the_console_plays_what_the_running_kiosk_heard_and_ends_cleanly(hall):
    hall.start_screen()
    hall.start_kiosk("--no-window")
    hall.speak("Where are the toilets?")
    hall.seconds_of_reply()
    command = [sys.executable, "-m", "kiosk", "console", "--site", hall.site, "--data", hall.folder / "data"]
    console = hall.spawn(*command, stderr=subprocess.PIPE, text=True)
    until(lambda: any(hall.loud))
    console.terminate()
    assert console.wait(20) == 0
    assert "Traceback" not in console.stderr.read()
