"""Every command and staff screen, small and ten times as large: python -m benchmarks.commands CORPUS [NAME...]

Prints processor seconds, which include the start, with warm caches, and the large run's peak memory. This module
imports little, since a child's peak memory starts from its parent's.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SMALL = {"answers": 200, "items": 50, "typed lines": 100, "inputs": 5_000, "open orders": 10, "recordings": 20}
SCALES = (1, 10)
SCREENS = ("console", "board")
# In the folder of one size, in this order. What is written goes under `out`.
COMMANDS = {
    "--help": "--help",
    "init": "init out/site --demo",
    "check": "check --site site",
    "ask, no lines": "ask --site site --data out/none",
    "ask": "ask --site site --data out/none < lines.txt",
    "replay, 1 s of quiet": "replay --site site --data out/replayed quiet.wav",
    "classify": "classify --data out/none sounds/*.wav",
    "import": "import --data out/imported labels.csv",
    "import, again": "import --data out/imported labels.csv",
    "evaluate": "evaluate --data out/imported",
    "models": "models --data log",
    "log": "log --data log",
    "log --json": "log --data log --json",
    "export, CSV": "export --data log out/log.csv",
    "export, JSON Lines": "export --data log out/log.jsonl",
    "export, Kaldi, labelled": "export --data log --labelled out/kaldi",
    "report": "report --data log out/report.html",
}
WARMING = ("check", "replay, 1 s of quiet")


def measured(name, folder):
    """(processor seconds, megabytes)."""
    line = f'exec "$0" -m kiosk {COMMANDS[name]}'
    with tempfile.TemporaryFile() as errors:
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": errors}
        _, status, usage = os.wait4(subprocess.Popen(["sh", "-c", line, sys.executable], cwd=folder, **streams).pid, 0)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    found_problems = name == "check" and "kiosk: " not in said and "Traceback" not in said
    if status and not found_problems:
        sys.exit(f"kiosk {COMMANDS[name]} failed:\n{said}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def screen_steps(name, folder):
    command = [sys.executable, "-m", "benchmarks.staff_screens", name, folder / "site", folder / "log"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def prepare(corpus, folder, scale):
    if not (folder / "out").exists():
        folder.mkdir(parents=True)
        subprocess.run([sys.executable, "-m", "benchmarks.command_inputs", corpus, folder, str(scale)], check=True)
        (folder / "out").mkdir()
        for name in WARMING:
            measured(name, folder)
    shutil.rmtree(folder / "out")
    (folder / "out/none").mkdir(parents=True)


def show(name, small, large, megabytes=None):
    memory = f"{megabytes:6.0f} MB" if megabytes else ""
    print(f"{name:32} {small:6.2f} s {large:6.2f} s {large / small:5.1f} times {memory}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only the commands and screens that begin so")
    parser.add_argument("--keep", type=Path, help="keep the inputs in this folder, for the next run")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    print("Small:", ", ".join(f"{count:,} {name}" for name, count in SMALL.items()), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        folders = [(options.keep or Path(scratch)).resolve() / f"scale-{scale}" for scale in SCALES]
        for folder, scale in zip(folders, SCALES, strict=True):
            prepare(options.corpus.resolve(), folder, scale)
        for name in (name for name in (*COMMANDS, *SCREENS) if name.startswith(tuple(options.names) or "")):
            if name in SCREENS:
                small, large = (screen_steps(name, folder) for folder in folders)
                for step in small:
                    show(step, small[step], large[step])
            else:
                (small, _), (large, megabytes) = (measured(name, folder) for folder in folders)
                show(name, small, large, megabytes)


if __name__ == "__main__":
    main()
