"""The kiosk beside its peers, in one run: python -m benchmarks.peers CORPUS [SUITE...]

The peers are installed, on first use, into an environment of their own in the cache folder. Each computes on one
thread, as the kiosk does. Prints one `suite.who.figure value` line a figure. Rates are percentages.
"""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path


def main():
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before numpy loads

    from benchmarks.peers import array
    from benchmarks.peers.latency import latency
    from benchmarks.peers.parts import STACKS
    from benchmarks.peers.recognition import first_pass, orders
    from benchmarks.peers.retraining import retraining
    from benchmarks.scenes import Studio

    with_stacks = (latency, orders, first_pass)
    suites = {suite.__name__: suite for suite in (*with_stacks, *array.SUITES, retraining)}
    parser = argparse.ArgumentParser("benchmarks.peers", None, __doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    listed = "\n".join(f"{name}: {suite.__doc__}" for name, suite in suites.items())
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"by default, all of\n{listed}")
    parser.add_argument("-n", type=int, default=30, help="recordings a condition or class")
    stacks = ("ours", "ours-piper", *STACKS)
    parser.add_argument("--stacks", nargs="+", choices=stacks, default=stacks, help="only these")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="leave the scenes and the results in this folder")
    options = parser.parse_args()
    if unknown := [name for name in options.suites if name not in suites]:
        parser.error(f"there is no suite {unknown[0]}; choose from {', '.join(suites)}")
    if not (options.corpus / "orders.csv").is_file():
        parser.error(f"{options.corpus} is no corpus, as it has no orders.csv; docs/training.md gives the layout")
    suites |= {suite.__name__: partial(suite, stacks=options.stacks) for suite in with_stacks}
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        for name in options.suites or suites:
            suites[name](Studio(options.corpus.resolve(), work.resolve(), options.n, options.seed))


if __name__ == "__main__":
    main()
