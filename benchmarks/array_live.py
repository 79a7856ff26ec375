"""Three order at once, live, with the window open: python -m benchmarks.array_live CORPUS

`kiosk run` hears eight channels through a PulseAudio server of its own. Run it on an idle machine.
The delay is from the last word of all three, as it leaves the mouth, to the first sound of the first read-back.
"""

import json
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.array_scenes import open_studio, parser
from benchmarks.hearing import coffee_shop
from benchmarks.peers.latency import Hall, report_delays
from benchmarks.scenes import RATE, kiosk, ordered, rate, report, standing, wanted

# In ALSA's order. The last is heard by the stopwatch alone, and holds the voices without room or ambience.
CHANNELS = ("front-left", "front-right", "rear-left", "rear-right", "front-center", "lfe", "side-left", "side-right")
CHANNELS += ("aux0",)
# Between the scenes the microphones hiss at -70 dB, or the kiosk would take them for muted.
HISS = ("--raw", "--format=s16le", f"--rate={RATE}", f"--channels={len(CHANNELS)}", "--volume=5400")
STEADY = 2  # seconds at either end of the run in which nobody talks


def report_notes(notes, began, ended):
    """The sound server runs on the system's clock, so sound that never reaches the ear shows as a lasting lag."""
    frames, blocks = np.array(notes["frames"]), np.array(notes["blocks"])
    times, samples = blocks[(blocks[:, 0] > began) & (blocks[:, 0] < ended)].T
    lags = times - np.cumsum(samples) / RATE
    before, after = lags[times < began + STEADY].min(), lags[times > ended - STEADY].min()
    report("live.dropped_ms", 1000 * (after - before))
    report("live.longest_backlog_ms", 1000 * (lags.max() - before))
    gaps = 1000 * np.diff(frames[(frames > began) & (frames < ended)])
    report("live.frame_gap.p99_ms", np.percentile(gaps, 99))
    report("live.frame_gap.longest_ms", gaps.max())


def live(studio, condition):
    rows, files = [], []
    for number, trio in enumerate(studio.trios(condition)):
        rows += trio.rows
        files.append(studio.save(f"live_{number}", np.column_stack([trio.scene, trio.voices.sum(axis=1)])[RATE:]))
    data, notes = Path(tempfile.mkdtemp(dir=studio.work)), studio.work / "notes.json"
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with ExitStack() as stack:
        hall, program = Hall(stack, CHANNELS), (sys.executable, "-m", "benchmarks.array_probe", str(notes))
        hall.start("pacat", "--device=hall", *HISS, f"--channel-map={','.join(CHANNELS)}", "/dev/urandom")
        hall.open_kiosk(program, coffee_shop(studio), data, "--array", studio.circle)
        began = time.monotonic()
        time.sleep(STEADY)
        delays = np.array([hall.delay_ms(file) for file in files])
        time.sleep(2 * STEADY)
        ended = time.monotonic()
    (studio.work / "delays.json").write_text(json.dumps(delays.tolist()))
    report_delays("live", delays)
    report_notes(json.loads(notes.read_text()), began, ended)
    logged = ordered(standing(kiosk("log", "--data", data)))
    rate("live.right", [wanted(row)[0] in logged for row in rows])


def main():
    arguments = parser(__doc__, 30)
    arguments.add_argument("--apart", default="30", help="degrees between the talkers, or measured45")
    options = arguments.parse_args()
    with open_studio(options) as studio:
        live(studio, options.apart)


if __name__ == "__main__":
    main()
