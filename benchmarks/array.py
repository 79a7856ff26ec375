"""The whole kiosk on an array, from outside: python -m benchmarks.array CORPUS SUITE"""

import numpy as np

from audition.array.geometry import turn
from benchmarks.array_scenes import open_studio, parser
from benchmarks.scenes import rate, score_orders

TRIOS = ("90", "60", "30", "20", "10", "measured45")
FAR_ROOMS = ("small", "medium", "rt640")


def apart(one, other):
    return np.abs(turn(one, other))


def replay(studio, name, files, options):
    return studio.replay(name, files, "--site", studio.corpus / "sites/barista", "--array", studio.circle, *options)


def trio(studio, only, options):
    """Three order at once, equally loud: 1 m away at RT60 0.35 s, or 2 m away in a measured, noisy room of 0.61 s."""
    for name in only or TRIOS:
        rows, files, gap = [], [], int(name[-2:])
        for number, take in enumerate(studio.trios(name)):
            rows, azimuths = rows + take.rows, take.azimuths
            files.append(studio.save(f"{name}_{number}", take.scene))
        scenes = replay(studio, name, files, options)
        heard = [
            [e for e in s if apart(e["azimuth"], azimuths).argmin() == place] for s in scenes for place in range(3)
        ]
        score_orders(name, rows, heard)
        rate(
            f"{name}.located",
            [any(apart(e["azimuth"], a) <= min(8, gap / 2) for e in s) for s in scenes for a in azimuths],
        )


def far(studio, only, options):
    """One talker, with ambience only 5 dB down: measured rooms at 2 m, and a simulated one at 2.5 m."""
    for name in only or FAR_ROOMS:
        rows, files = [], []
        for number, take in enumerate(studio.lone_talkers(name)):
            rows += take.rows
            files.append(studio.save(f"{name}_{number}", take.scene))
        score_orders(name, rows, replay(studio, name, files, options))


def locate(studio, _, options):
    """Real recordings of one or two talkers on four microphones: found within 15 degrees, and inputs from elsewhere."""
    rows = studio.table("recordings.csv")
    files = [str(studio.corpus / row["path"]) for row in rows]
    heard = studio.replay("real", files, "--array", studio.corpus / "arrays/respeaker4.json", *options)
    errors = [
        apart(
            [[entry["azimuth"]] for entry in inputs] or np.zeros((0, 1)),
            list(map(float, row["azimuths_deg"].split(";"))),
        )
        for inputs, row in zip(heard, rows, strict=True)
    ]
    rate("found", np.concatenate([(error <= 15).any(axis=0) for error in errors]))
    rate("ghosts", np.concatenate([(error > 15).all(axis=1) for error in errors]))


def main():
    suites = {suite.__name__: suite for suite in (trio, far, locate)}
    arguments = parser(__doc__, 90)
    arguments.add_argument("suite", choices=suites, help="\n".join(f"{n}: {s.__doc__}" for n, s in suites.items()))
    arguments.add_argument("--only", nargs="+", choices=TRIOS + FAR_ROOMS, help="conditions of the suite")
    arguments.add_argument("--recognizer", default="auto")
    arguments.add_argument("--pipeline", default="default", choices=("default", "takahashi"))
    options = arguments.parse_args()
    with open_studio(options, options.recognizer) as studio:
        suites[options.suite](studio, options.only, ["--pipeline", options.pipeline])


if __name__ == "__main__":
    main()
