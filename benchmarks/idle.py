"""Start-up, memory and processor use with nobody there: `python -m benchmarks.idle CORPUS`.

The real command, full screen on a virtual 1920 x 1080 display, hears quiet ambience through a PulseAudio server of its
own. All its processes count; the two servers do not.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil

from benchmarks.peers.latency import Hall
from benchmarks.scenes import OURS, RATE, SPEECH_DB, Studio, kiosk, report
from kiosk.paths import cache

CONDITIONS = ("one", "eight", "muted", "unplugged", "asleep")
SETTLING = 15  # seconds, in which the stock phrases are rendered ahead
ALSA_EIGHT = "front-left,front-right,rear-left,rear-right,front-center,lfe,side-left,side-right"
CIRCLE = [[0.1 * np.cos(angle), 0.1 * np.sin(angle), 0] for angle in np.arange(8) * np.pi / 4]


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def resident_mb(pid):
    return sum(process.memory_info().rss for process in family(pid)) / 1e6


def cpu_seconds(pid):
    """With that of the children that have ended."""
    return sum(sum(process.cpu_times()[:4]) for process in family(pid))


def options_for(condition, folder):
    if condition == "eight":
        (folder / "circle.json").write_text(json.dumps({"mics": CIRCLE}))
        return ["--array", folder / "circle.json"]
    if condition == "asleep":
        (folder / "site").mkdir()
        (folder / "site/site.toml").write_text('name = "Closed"\n[hours]\nmonday = "closed"\n')
        (folder / "site/answers.csv").write_text("id,question,answer\nlift,Where is the lift?,Behind you.\n")
        return ["--site", folder / "site"]
    if condition == "unplugged":
        (folder / "data").mkdir()
        (folder / "data/kiosk.toml").write_text('microphone = "not plugged in"\n')
    return []


def measure(studio, condition, seconds, site):
    with ExitStack() as stack:
        hall, channels = Hall(stack), 8 if condition == "eight" else 1
        layout = ALSA_EIGHT if channels == 8 else "mono"  # with any other, the server would mix the channels
        sink = ["module-null-sink", "sink_name=room", f"channels={channels}", f"channel_map={layout}", "norewinds=1"]
        hall.start("pactl", "load-module", *sink, stdout=subprocess.DEVNULL).wait()
        screen = hall.start("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", stdout=subprocess.PIPE)
        settings = [f"DISPLAY=:{int(screen.stdout.readline())}", "QT_QPA_PLATFORM=xcb", "PULSE_SOURCE=room.monitor"]
        if condition in ("one", "eight"):
            rng, length = studio.rng("idle"), (seconds + SETTLING + 60) * RATE
            hiss = rng.normal(0, 10 ** ((SPEECH_DB - 45) / 20), (length, channels))
            ambience = studio.bed(rng, length, SPEECH_DB - 40)[:, None] + hiss
            hall.start("paplay", "--device=room", f"--channel-map={layout}", studio.save("ambience", ambience))
        words = ["run", "--fullscreen", "--data", hall.folder / "data", *(["--site", site] if site else [])]
        command = ["env", *settings, f"XDG_CACHE_HOME={cache().parent}", *OURS, *words]
        began = time.monotonic()
        running = hall.start(*command, *options_for(condition, hall.folder), stdout=subprocess.PIPE)
        if not running.stdout.readline():
            sys.exit("the kiosk did not start")
        report(f"{condition}.start_s", time.monotonic() - began)
        report(f"{condition}.start_cpu_s", cpu_seconds(running.pid))
        time.sleep(SETTLING)
        before = cpu_seconds(running.pid)
        time.sleep(seconds)
        report(f"{condition}.percent_of_a_core", 100 * (cpu_seconds(running.pid) - before) / seconds)
        report(f"{condition}.resident_mb", resident_mb(running.pid))
        report(f"{condition}.inputs", len(kiosk("log", "--data", hall.folder / "data")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=CONDITIONS, default=CONDITIONS)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--site", type=Path, help="instead of the demo")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for condition in arguments.only:
            measure(Studio(arguments.corpus, Path(work), 0), condition, arguments.seconds, arguments.site)


if __name__ == "__main__":
    main()
