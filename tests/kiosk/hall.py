"""A hall of the test's own: a PulseAudio server, a screen, and a kiosk between them."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from threading import Thread

import numpy as np
import pytest
import soundfile

from tests.kiosk.engine.rig import write_site
from tests.speech import say, scene

needs_hall = pytest.mark.skipif(
    not (shutil.which("pulseaudio") and shutil.which("Xvfb")), reason="needs PulseAudio and Xvfb"
)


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
