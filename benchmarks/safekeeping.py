"""Backup, restore and forget, small and ten times as large: python -m benchmarks.safekeeping

Each input has a recording of 100 kB, about three seconds. This module imports little, since a child's peak memory
starts from its parent's.
"""

import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SMALL, LONG_LOG = 1_000, 100_000  # inputs; the long log has no audio
RECORDING = 100_000  # bytes
COMMANDS = {
    "backup": "backup backup.tar --data data",
    "restore, new folder": "restore backup.tar --data new",
    "restore, in place": "restore backup.tar --data data",
    "forget ten minutes": "forget --last 10m --yes --data new",
    "forget everything": "forget --to now --yes --data new",
}


def prepare(folder, count, with_audio):
    import sqlalchemy as sa

    from benchmarks.console import fill
    from logs_db.database import Database
    from logs_db.schema import inputs

    database = Database(folder)
    fill(database, count)
    day = sa.func.date(inputs.c.logged_at, type_=sa.Text)
    with database.writing() as connection:
        connection.execute(inputs.update().values(audio="audio/" + day + "/" + inputs.c.id if with_audio else None))
        files = connection.scalars(sa.select(inputs.c.audio).where(inputs.c.audio.is_not(None))).all()
    noise = os.urandom(RECORDING)
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(noise)
    database.close()
    os.sync()


def longest_hold(folder):
    """Seconds for which forgetting keeps the kiosk from writing: (wall, processor, megabytes of log)."""
    from logs_db.database import Database
    from logs_db.scrubbing import scrub

    database = Database(folder)
    wall, processor = time.perf_counter(), time.process_time()
    scrub(database)
    return time.perf_counter() - wall, time.process_time() - processor, database.path.stat().st_size / 1e6


def apart(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def measured(words, folder):
    began, cache = time.perf_counter(), {"XDG_CACHE_HOME": str(folder / "cache")}
    command = [sys.executable, "-m", "kiosk", *words.split()]
    with (folder / "said").open("w") as said:
        child = subprocess.Popen(command, cwd=folder, env=os.environ | cache, stdout=said, stderr=said)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"kiosk {words} failed: {(folder / 'said').read_text()}")
    wall, processor = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    return f"wall {wall:5.1f} s, processor {processor:5.1f} s, {usage.ru_maxrss / 1024:3.0f} MB"


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for count in (SMALL, 10 * SMALL):
            folder = Path(scratch, str(count))
            apart(prepare, folder / "data", count, True)
            for name, words in COMMANDS.items():
                print(f"{count:7,} inputs  {name:20} {measured(words, folder)}", flush=True)
            shutil.rmtree(folder)
        apart(prepare, Path(scratch), LONG_LOG, False)
        wall, processor, megabytes = apart(longest_hold, Path(scratch))
        print(
            f"{LONG_LOG:7,} inputs  rewriting {megabytes:.0f} MB of log: wall {wall:.1f} s, processor {processor:.1f} s"
        )


if __name__ == "__main__":
    main()
