"""`kiosk run` with a way in for tests: it prints its events, and a typed line "![NAME, ...]" calls a `Probe`."""

import json
import os
import shutil
import time
from datetime import datetime

import time_machine

from audition.units import RATE
from kiosk import cli
from kiosk.engine import backlog, core, live
from kiosk.events import Levels, Notice, Replied, Sleep
from kiosk.supervision import alarm, disk, sleep, supervisor
from logs_db.board import Board
from logs_db.health import recent_faults, standing_warnings
from logs_db.inputs import read_inputs

supervisor.GRACE, alarm.RETRY_SECONDS, sleep.ROUSED_SECONDS, supervisor.SILENCE_SECONDS = 0, 0.2, 2, 1
loudest = 0.0  # that was played
heard = 0  # blocks that held sound


def tell(kind, value):
    os.write(1, f"@{json.dumps([kind, value], default=str)}\n".encode())


def show(event):
    match event:
        case Notice(topic, text):
            tell(topic, text)
        case Sleep(asleep):
            tell("asleep", asleep)
        case Replied(reply):
            tell("reply", reply.text)
        case Levels(_, mouth) if mouth:
            tell("spoke", time.monotonic())


def once(owner, name, act, times=1):
    """Does something before the next calls of a method."""
    real, left = getattr(owner, name), iter(range(times - 1, -1, -1))

    def disturbed(*arguments):
        if not next(left):
            setattr(owner, name, real)
        act()
        return real(*arguments)

    setattr(owner, name, disturbed)


class Probe:
    def __init__(self, kiosk):
        self.engine, self.database = kiosk._engine, kiosk._parts.supervisor.keeper.database
        self.kiosk, self.filler = kiosk, self.database.folder / "filler"

    def heard(self):
        return heard

    def loudest(self):
        return loudest

    def rows(self):
        return [vars(row) for row in read_inputs(self.database)]

    def orders(self):
        return len(Board(self.database).orders())

    def standing(self):
        return {fault.topic: fault.message for fault in standing_warnings(self.database)}

    def history(self):
        return [f"{fault.topic}: {fault.message}" for fault in recent_faults(self.database)]

    @staticmethod
    def set_clock(moment):
        time_machine.travel(datetime.fromisoformat(moment).timestamp()).start()

    def fail(self, stage, times=1):
        owners = {"ear": (core.Ear, "push"), "dialogue": (type(self.engine.content.dialogue), "step")}
        owners |= {"mouth": (core.Mouth, "say"), "journal": (core.Journal, "commit")}
        once(*owners[stage], lambda: 1 / 0, times)

    def stall(self, seconds):
        backlog.MOST_WAITING = 0.8 * seconds * RATE
        once(core.Ear, "push", lambda: time.sleep(seconds))

    def leave_free(self, size):
        with self.filler.open("ab", buffering=0) as file:
            while (spare := shutil.disk_usage(self.filler).free - size) > 0:
                file.write(bytes(spare))

    def reserve(self):
        return [file.stat().st_size for file in self.database.folder.glob("reserve")] == [disk.RESERVE]

    def spend_reserve(self):
        (self.database.folder / "reserve").write_bytes(b"")
        self.leave_free(0)

    def empty_disk(self):
        self.filler.unlink()

    def pause(self, paused):
        self.kiosk.pause(paused)


def hear(self, block, played, real=core.Engine.hear):
    global heard, loudest
    real(self, block, played)
    loudest = max(loudest, float(abs(played).max()))
    heard += bool(block.any())


def start(self, ready, real=live.LiveKiosk.start):
    self.subscribe(show)
    real(self, ready)


def type_text(self, text, real=live.LiveKiosk.type_text):
    if not text.startswith("!"):
        return real(self, text)
    name, *arguments = json.loads(text[1:])
    try:
        return tell("result", getattr(Probe(self), name)(*arguments))
    except Exception as error:
        return tell("result", {"raised": repr(error)})


if __name__ == "__main__":
    core.Engine.hear, live.LiveKiosk.start, live.LiveKiosk.type_text = hear, start, type_text
    if moment := os.environ.get("SUBJECT_CLOCK"):
        Probe.set_clock(moment)
    cli.main()
