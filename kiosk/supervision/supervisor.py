"""Watches over a running kiosk from threads of its own: the log, the disk, the clock, the till and the silence."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

import sqlalchemy as sa

from kiosk.errors import KioskError
from kiosk.events import Event, Notice, Sleep
from kiosk.output import warn
from kiosk.settings import KioskSettings
from kiosk.supervision.alarm import Alarm
from kiosk.supervision.chores import Chores, explain
from kiosk.supervision.clock import ClockWatch
from kiosk.supervision.faults import Faults
from kiosk.supervision.keeper import Keeper, open_log
from kiosk.supervision.leap import LeapWatch
from kiosk.supervision.lock import sole_kiosk
from kiosk.supervision.silence import odd_silence
from kiosk.supervision.upkeep import start_upkeep
from kiosk.supervision.watchdog import Watchdog, notify
from logs_db.database import Database
from logs_db.errors import LogError
from logs_db.health import BEAT_SECONDS, Fault, State, beat, last_beat, save_fault, unfinished_faults
from logs_db.orders import undelivered
from logs_db.records import local_minute, now
from logs_db.salvage import set_aside_logs

GRACE = 30  # seconds: nobody wants to be called out for a fault that mends itself
SILENCE_SECONDS = 600  # between looks
NO_ORDERS = "I cannot take orders just now. Please order at the counter."
_CONFIRMING = timedelta(minutes=2)  # awake, after which every inherited fault has been looked at again


class Supervisor:
    def __init__(self, database: Database, settings: KioskSettings, emit: Callable[[Event], None]) -> None:
        self._database, self._settings = database, settings
        inherited, last = [], None
        with suppress(LogError):  # the keeper will find what is wrong
            inherited, last = unfinished_faults(database), last_beat(database)
        self.faults = Faults(database.kiosk_id, inherited, warn)
        self.keeper = Keeper(
            database, settings.log_audio, self.faults, lambda usable: emit(Notice("log", None if usable else NO_ORDERS))
        )
        self.watchdog = Watchdog()
        self.chores = Chores(self.faults.set)
        last_known = last.beat_at if last else None
        self._clock = ClockWatch(last_known)
        self._leap = LeapWatch(last_known, inherited)
        self._awake_since: float | None = time.monotonic()
        self._opens: datetime | None = None
        self._beaten: tuple[State, float] | None = None
        if last and last.state != "stopped":
            self.faults.note("restart", f"The kiosk ended without being stopped, after {local_minute(last.beat_at)}.")

    def start(self) -> None:
        self.faults.set("start", None)
        self._check_clock()  # so that a doubt is stored before the first heartbeat
        every = self.chores.every
        every(1, "feeding the watchdog", self._watch)
        every(1, "keeping the log", self._keep_log)
        every(2, "checking the log", self.keeper.check)
        every(3, "checking the disk and the till", self._look_round)
        every(SILENCE_SECONDS, "checking for silence", self._check_silence, first=1)
        if url := self._settings.alert_webhook:
            every(1, "alerting", Alarm(url, self._settings.name, self.faults, GRACE).tell)
        start_upkeep(self.chores, self._database, self._check_clock)
        notify("READY=1")

    def follow(self, event: Event) -> None:
        if isinstance(event, Sleep):
            self._awake_since = None if event.asleep else self._awake_since or time.monotonic()
            self._opens = event.opens

    def close(self) -> None:
        notify("STOPPING=1")
        self.chores.close()
        if self._beaten:
            with suppress(LogError):
                self.keeper.catch_up()
                self.faults.save(self._save)
                self._beat("stopped")

    def _watch(self) -> None:
        self.watchdog.feed()
        self._check_clock()

    def _check_clock(self) -> bool:
        """Returns whether it can be trusted."""
        jump, leap = self._clock.problem(), self._leap.problem() if self._settings.retention_days else None
        self.faults.set("clock", jump)
        self.faults.set(self._leap.topic, leap)
        return not (jump or leap)

    def _keep_log(self) -> None:
        state: State = "awake" if self._awake_since else "asleep"
        self.keeper.catch_up()
        with suppress(LogError):  # the keeper has reported it
            self.faults.save(self._save)
            if not self._beaten or self._beaten[0] != state or time.monotonic() - self._beaten[1] >= BEAT_SECONDS:
                self._beat(state)

    def _save(self, changed: list[Fault]) -> None:
        with self.keeper.writing(urgent=True) as connection:
            _save_all(connection, changed)

    def _beat(self, state: State) -> None:
        with self.keeper.writing() as connection:
            beat(connection, self._database.kiosk_id, state, self._opens)
        self._beaten = state, time.monotonic()

    def _look_round(self) -> None:
        faults, disk = self.faults, self.keeper.disk
        disk.fill_reserve()
        faults.set("disk", disk.problem(warned=faults.stands("disk")))
        aside = ", ".join(map(str, set_aside_logs(self._database.folder)))
        mended = f"The log was damaged, and a new one holds what could be read. Move or delete the old one: {aside}"
        faults.set("damaged log", mended if aside else None)
        with suppress(LogError):
            stuck = [order for order in undelivered(self._database) if order.delivery_error]
            problem = f"{len(stuck)} order(s) have not reached the till: {stuck[0].delivery_error}" if stuck else None
            faults.set("till", problem)
        if (since := self._awake_from()) and now() - since > _CONFIRMING:
            faults.end_unconfirmed()

    def _check_silence(self) -> None:
        if since := self._awake_from():
            with suppress(LogError):
                self.faults.set("silence", odd_silence(self._database, since, now(), self.faults.stands("silence")))

    def _awake_from(self) -> datetime | None:
        since = self._awake_since
        return None if since is None else now() - timedelta(seconds=time.monotonic() - since)


def tell_of_failed_start(data: Path, settings: KioskSettings, error: Exception) -> None:
    """Once, however often systemd tries again. A second kiosk on the folder tells nobody: the first is at work."""
    with suppress(KioskError, LogError), sole_kiosk(data), closing(open_log(data)) as database:
        faults = Faults(database.kiosk_id, unfinished_faults(database), lambda _: None)
        faults.set("start", f"The kiosk cannot start: {explain(error)}")
        if settings.alert_webhook:
            Alarm(settings.alert_webhook, settings.name, faults, grace=0).tell()
        with database.writing() as connection:
            faults.save(lambda changed: _save_all(connection, changed))


def _save_all(connection: sa.Connection, changed: list[Fault]) -> None:
    for fault in changed:
        save_fault(connection, fault)
