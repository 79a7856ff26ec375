"""Voice to voice, live, through a PulseAudio server of its own with two null sinks: `hall` and `speaker`."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

import numpy as np
from huggingface_hub.constants import HF_HOME

from benchmarks.hearing import coffee_shop
from benchmarks.peers.environment import stack_program
from benchmarks.scenes import OURS, RATE, SPEECH_DB, at_level, kiosk, ordered, pick, rate, report, standing, wanted
from kiosk.paths import cache

LOUD = 10 ** ((SPEECH_DB - 15) / 20)
TAP = RATE // 100  # samples
FAILED_MS = 8000  # what an interruption or a missing reply counts as
SILENCED = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
PATIENCE, QUIET = 20, 1.5  # seconds: for a reply, and between its end and the next order


def until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not (holds := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return holds


class Hall:
    """Notes when each sink is loud. Where the hall's `channels` are named, it listens to the last of them."""

    def __init__(self, stack, channels=()):
        self._stack, self.folder = stack, Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._environment = os.environ | {
            "XDG_RUNTIME_DIR": str(self.folder),
            "XDG_CONFIG_HOME": str(self.folder),
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "HF_HOME": HF_HOME,
            "PULSE_SERVER": f"unix:{self.folder}/pulse/native",
            "PULSE_SINK": "speaker",
            "PULSE_SOURCE": "hall.monitor",
        }
        self.asked, self.answered = [], []
        sinks = [f"--load=module-null-sink sink_name={sink} norewinds=1" for sink in ("hall", "speaker")]
        self._playing, hall_tap = [], []
        if channels:
            sinks[0] += f" channels={len(channels)} channel_map={','.join(channels)}"
            self._playing = [f"--channel-map={','.join(channels)}"]
            hall_tap = [f"--channel-map={channels[-1]}", "--no-remix"]
        options = ["-n", "--exit-idle-time=-1", "--load=module-native-protocol-unix", *sinks]
        self.start("pulseaudio", *options, **SILENCED)
        if not until(lambda: self.start("pactl", "info", **SILENCED).wait() == 0, 20):
            sys.exit("PulseAudio did not start")
        for sink, moments, own in (("hall", self.asked, hall_tap), ("speaker", self.answered, [])):
            form = ["--format=float32le", f"--rate={RATE}", "--channels=1", "--latency-msec=10"]
            tap = self.start("parec", f"--device={sink}.monitor", *form, *own, stdout=subprocess.PIPE)
            Thread(target=_note_loud, args=(tap.stdout, moments), daemon=True).start()

    def start(self, *command, **options):
        process = subprocess.Popen(command, env=self._environment, stdin=subprocess.DEVNULL, **options)
        self._stack.callback(process.wait)
        self._stack.callback(process.terminate)
        return process

    def open_kiosk(self, program, site, data, *options):
        """With no speech left over from earlier runs, which hold the same orders, and with its own rendered ahead."""
        own = self.folder / "cache" / cache().name
        (speech := own / "speech").mkdir(parents=True)
        for entry in cache().iterdir():
            if entry.name != speech.name:
                (own / entry.name).symlink_to(entry)
        running = self.start(*program, "run", "--site", site, "--data", data, *options, stdout=subprocess.PIPE)
        if not any(b"listening" in line for line in running.stdout):
            sys.exit(f"{' '.join(program)} ended before it was listening")
        Thread(target=running.stdout.read, daemon=True).start()
        until(lambda: time.time() - speech.stat().st_mtime > 3, 300)
        return running

    def delay_ms(self, file):
        """From the last word to the reply's first sound; negative where the reply came first."""
        until(lambda: not self.answered or time.monotonic() - self.answered[-1] > QUIET, 60)
        earlier = len(self.answered)
        if self.start("paplay", "--device=hall", "--latency-msec=50", *self._playing, file).wait():
            sys.exit("paplay failed")
        # A slow reply is outwaited, or it would land in the next order and count as an interruption.
        if not until(lambda: len(self.answered) > earlier, PATIENCE):
            return FAILED_MS
        return 1000 * (self.answered[earlier] - self.asked[-1])


def _note_loud(tap, moments):
    while block := tap.read(4 * TAP):
        if np.frombuffer(block, "<f4").std() > LOUD:
            moments.append(time.monotonic())


def report_delays(name, delays):
    delays = np.asarray(delays)
    counted = np.where(delays < 0, FAILED_MS, delays.clip(max=FAILED_MS))
    for percentile in (50, 90):
        report(f"{name}.p{percentile}_ms", np.percentile(counted, percentile))
    rate(f"{name}.interrupted", delays < 0)


def _site_with_piper(studio):
    site = Path(tempfile.mkdtemp(dir=studio.work))
    shutil.copyfile(coffee_shop(studio) / "menu.csv", site / "menu.csv")
    (site / "site.toml").write_text('voice = "piper"\n' + (coffee_shop(studio) / "site.toml").read_text())
    return site


def latency(studio, stacks):
    """Live: milliseconds from an order's last word to the reply's first sound. Run it on an idle machine."""
    if missing := [tool for tool in ("pulseaudio", "pactl", "parec", "paplay") if not shutil.which(tool)]:
        sys.exit(f"latency needs {', '.join(missing)}; `script/setup --dev` installs them")
    rng = studio.rng("latency")
    rows, files = pick(rng, studio.table("orders.csv"), studio.count), []
    for number, row in enumerate(rows):
        scene = studio.mix(rng, [(0.5, at_level(studio.audio(row), SPEECH_DB))], SPEECH_DB - 35)
        files.append(studio.save(f"live_{number}", scene))
    for name in stacks:
        if name == "ours-piper" and not find_spec("piper"):
            print('ours-piper is left out: it needs `pip install -e ".[piper]"`', file=sys.stderr)
            continue
        program = OURS if name.startswith("ours") else stack_program(name)
        site = _site_with_piper(studio) if name == "ours-piper" else coffee_shop(studio)
        data = tempfile.mkdtemp(dir=studio.work)
        with ExitStack() as stack:
            hall = Hall(stack)
            hall.open_kiosk(program, site, data, "--no-window")
            delays = [hall.delay_ms(file) for file in files]
        logged = ordered(standing(kiosk("log", "--data", data, program=program)))
        report_delays(f"latency.{name}", delays)
        rate(f"latency.{name}.right", [wanted(row)[0] in logged for row in rows])
