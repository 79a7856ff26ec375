"""Kills the kiosk at random moments, and looks for what is lost: `python -m benchmarks.kills [-n 200]`.

Each victim is forked from a process with the models loaded, opens the log as `kiosk run` does, and takes spoken and
tapped orders through the real engine. It reports each reply as it shows it. Half the kills fall within 30 ms after one
of its commits began, and half within 300 ms. In one run in five, another writer holds the log, so that rows must wait.
"""

import argparse
import json
import os
import random
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing, nullcontext
from itertools import count
from pathlib import Path

import numpy as np
import soundfile
from threadpoolctl import threadpool_limits

from audition.hearing import Choices
from audition.units import RATE
from benchmarks.scenes import SPEECH_DB, at_level
from benchmarks.soak import espeak
from dialogue.site import load_site
from kiosk.engine.content import content_builder, warm_up
from kiosk.engine.core import Engine, Outlets
from kiosk.engine.mouth import NoLoudspeaker
from kiosk.events import Replied
from kiosk.microphones import resolve
from kiosk.supervision.faults import Faults
from kiosk.supervision.keeper import Keeper, open_log
from kiosk.supervision.lock import sole_kiosk
from logs_db.database import FILE_NAME, write_lock

SITE = {
    "site.toml": 'name = "Cafe"\nsentence_encoder = "none"\n',
    "menu.csv": "group,name,price\nitem,latte,3\nitem,muffin,2\nsize,large,1\n",
}
SPOKEN = ("a large latte please", "that's all", "yes please")
TAPPED = ("a muffin", "that's all", "yes")


class Victim:
    def __init__(self, folder):
        (folder / "site").mkdir()
        for name, text in SITE.items():
            (folder / "site" / name).write_text(text)
        self.data, site = folder / "data", load_site(folder / "site")
        self.microphones = resolve(None, site)
        self.content = content_builder(self.data, Choices("mft"), self.microphones)(site)
        warm_up(self.content, self.microphones.stream("live", None, self.data))
        rng = np.random.default_rng(0)
        padded = [np.pad(at_level(espeak(text), SPEECH_DB), (RATE, RATE)) for text in SPOKEN]
        self.sounds = [(sound + rng.normal(0, 1e-3, len(sound))).astype(np.float32)[:, None] for sound in padded]
        self.restart()

    def restart(self):
        """As the next run begins."""
        with closing(open_log(self.data)) as database:
            _keeper(database).catch_up()

    def live(self, pipe, aloud_first):
        def tell(*message):
            os.write(pipe, f"{json.dumps(message)}\n".encode())

        def show(event):
            if isinstance(event, Replied) and (said := engine.mouth.current).input_id:
                tell("answered", said.input_id, event.order_number)

        with sole_kiosk(self.data):
            keeper = _keeper(open_log(self.data))
            keeper.catch_up()
            write = keeper.write
            keeper.write = lambda *arguments: (tell("committing"), write(*arguments))[1]
            outlets = Outlets(keeper, NoLoudspeaker(), show, lambda _: None, lambda _: None)
            engine = Engine(self.content, self.microphones.stream("live", None, self.data), outlets)
            for visit in count(aloud_first):
                for sound, text in zip(self.sounds, TAPPED, strict=True):
                    for block in np.array_split(sound, 10) if visit % 2 else ():
                        engine.hear(block)
                        engine.settle()
                    if not visit % 2:
                        engine.enter(text, "tap")
                        engine.settle()
                    keeper.catch_up()
                engine.end_visit()


def _keeper(database):
    return Keeper(database, True, Faults(database.kiosk_id, [], lambda _: None), lambda _: None)


def kill_once(victim, rng, locked):
    """The (input, order number) of each reply that it showed before it died."""
    (reading, writing), aloud_first = os.pipe(), rng.random() < 0.7
    if not (pid := os.fork()):
        try:
            victim.live(writing, aloud_first)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as reports, write_lock(victim.data) if locked else nullcontext():
        lines, commits = [], rng.randint(1, 7)
        while sum("committing" in line for line in lines) < commits and (line := reports.readline()):
            lines.append(line)
        time.sleep(rng.uniform(0, rng.choice([0.03, 0.3])))
        os.kill(pid, signal.SIGKILL)
        if os.waitpid(pid, 0)[1] != signal.SIGKILL:
            sys.exit("a kiosk ended by itself")
        return [message[1:] for message in map(json.loads, [*lines, *reports]) if message[0] == "answered"]


def losses(data, answered):
    """Read with sqlite3 alone."""
    with closing(sqlite3.connect(data / FILE_NAME)) as log:
        rows = {row[0]: row[1:] for row in log.execute("SELECT id, source, audio FROM inputs")}
        orders = Counter(log.execute("SELECT input_id, number FROM orders"))
        named = {audio for _, audio in rows.values() if audio}
        named |= {audio for (audio,) in log.execute("SELECT audio FROM captures")}
        damage = log.execute("PRAGMA integrity_check").fetchall() != [("ok",)]
    files = {str(path.relative_to(data)) for path in data.glob("audio/*/*")}
    return Counter(
        lost_inputs=sum(key not in rows for key, _ in answered),
        lost_orders=sum(not orders[key, number] for key, number in answered if number),
        doubled_orders=len(list(orders.elements())) - len({key for key, _ in orders}),
        without_audio=sum(source == "voice" and not audio for source, audio in rows.values()),
        missing_files=len(named - files),
        stray_files=len(files - named),
        damaged=int(damage),
    )


def unreadable(data):
    return sum(not len(soundfile.read(path)[0]) for path in data.glob("audio/*/*"))


def kill_often(folder, kills, seed):
    """Counts what was answered, and each kind of loss."""
    victim, rng, totals, answered = Victim(folder), random.Random(seed), Counter(), []
    for number in range(kills):
        locked = number % 5 == 4
        answered += kill_once(victim, rng, locked)
        found = losses(victim.data, answered)
        totals["files_cut_off"] += found.pop("stray_files")
        totals["rows_waiting"] += found.pop("lost_inputs") if locked else 0
        victim.restart()
        totals.update(found)
        totals.update(losses(victim.data, answered))
    totals.update(unreadable_files=unreadable(victim.data))
    return {"answered": len(answered), "confirmed": sum(bool(number) for _, number in answered), **totals}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=200, help="kills")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for name, value in kill_often(Path(folder), arguments.n, arguments.seed).items():
            print(name, value)


if __name__ == "__main__":
    main()
