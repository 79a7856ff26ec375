"""The running kiosk's way into the log, which goes on while that is locked, damaged or on a full disk.

An order or a call for help is stored at once or refused. Any other input is answered in any case: its row waits on the
disk, or, if even that fails, in memory.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from kiosk.engine.scribe import Scribe, Sounds
from kiosk.supervision.disk import Disk
from kiosk.supervision.faults import Faults
from logs_db.commits import Commit, store
from logs_db.database import Database
from logs_db.erasures import is_forgotten, unfinished
from logs_db.errors import DamagedLogError, LogError
from logs_db.health import beat
from logs_db.records import Input
from logs_db.salvage import is_damaged, salvage
from logs_db.spool import Spool

WAIT = 0.5  # seconds for another writer, as are the next two
URGENT_WAIT = 2.0
REWRITE_WAIT = 15.0  # an erasure is sure to let go of the log; the watchdog allows twice this
MOST_IN_MEMORY = 1000
_DAY = 86400
_CHECKING_SHARE = 0.01  # of the time, at most


def open_log(data: Path) -> Database:
    Disk(data).make_room()
    try:
        return Database(data)
    except DamagedLogError:
        salvage(data)
        return Database(data)


class Keeper(Scribe):
    def __init__(self, database: Database, log_audio: bool, faults: Faults, usable: Callable[[bool], None]) -> None:
        """`usable` is told whether orders can be stored."""
        super().__init__(database, log_audio)
        self.disk = Disk(database.folder)
        self._faults, self._usable = faults, usable
        self._spool = Spool(database)
        self._spooled = deque(self._spool.ids())
        self._in_memory: deque[Commit] = deque()
        self._failing = self._damaged = False
        self._checked: tuple[object, ...] = ()
        self._next_check = self._next_salvage = 0.0

    def write(self, commit: Commit, sounds: Sounds | None) -> tuple[Input, int | None]:
        if sounds and self.log_audio and self.disk.has_room_for_audio():
            commit = self._with_audio_if_possible(commit, sounds)
        waiting = self._failing or self._spooled or self._in_memory or not self.disk.has_room_for_rows()
        try:
            if commit.urgent or not waiting:
                with self.writing(commit.urgent) as connection:
                    stored = store(connection, commit)
                self._spool.unmark(commit.entry.id)
                return stored
        except LogError:
            if commit.urgent:
                raise
        self._hold(commit)
        return commit.entry, None

    @contextmanager
    def writing(self, urgent: bool = False) -> Iterator[sa.Connection]:
        """What is urgent waits longer, and may use the disk's reserve."""
        if urgent:
            self.disk.make_room()
        with self._watched(), self.database.writing_within(self._patience(urgent)) as connection:
            yield connection

    def catch_up(self) -> None:
        """A chore: mend the log if need be, and store what has been waiting."""
        with suppress(LogError):
            if self._damaged:
                self._salvage()
            if self._failing:
                with self.writing() as connection:
                    beat(connection, self.database.kiosk_id, "awake")
            while self._spooled and self.disk.has_room_for_rows():
                with self._watched():
                    self._spool.settle(self._spooled[0], WAIT)
                self._spooled.popleft()
            while self._in_memory and self.disk.has_room_for_rows():
                with self.writing() as connection:
                    if not is_forgotten(connection, self._in_memory[0].entry):
                        store(connection, self._in_memory[0])
                self._spool.unmark(self._in_memory.popleft().entry.id)

    def check(self) -> None:
        """A chore: look for damage daily, and whenever the file has changed, which is seldom with a write-ahead log."""
        began, state = time.monotonic(), self.database.path.stat() if self.database.path.exists() else None
        seen = (began // _DAY, state and (state.st_mtime_ns, state.st_size))
        if seen != self._checked and began >= self._next_check and not self._damaged:
            self._checked, spent = seen, time.thread_time()
            if is_damaged(self.database):
                self._fail(DamagedLogError(f"{self.database.name}: is damaged"))
            self._next_check = began + (time.thread_time() - spent) / _CHECKING_SHARE

    @contextmanager
    def _watched(self) -> Iterator[None]:
        if self._damaged:  # what is added now might not be read again
            raise LogError(f"{self.database.name}: is being mended")
        try:
            yield
        except LogError as error:
            self._fail(error)
            raise
        self._failing = False
        self._faults.set("log", None)
        self._usable(True)

    def _patience(self, urgent: bool) -> float:
        if not urgent:
            return WAIT
        return REWRITE_WAIT if unfinished(self.database) else URGENT_WAIT

    def _fail(self, error: LogError) -> None:
        self._failing = True
        self._damaged |= isinstance(error, DamagedLogError)
        self._faults.set("log", f"The log cannot be written, so no orders are taken. {error}")
        self._usable(False)

    def _salvage(self) -> None:
        if time.monotonic() >= self._next_salvage:
            try:
                salvage(self.database.folder, self.database.kiosk_id)
            except LogError as error:
                self._next_salvage = time.monotonic() + 60
                self._fail(error)
            else:
                self._damaged = False

    def _with_audio_if_possible(self, commit: Commit, sounds: Sounds) -> Commit:
        try:
            self._spool.mark(commit.entry.id)
            commit = self.with_audio(commit, sounds)
        except (LogError, OSError) as error:
            self._faults.set("audio", f"Audio cannot be stored, so inputs are logged without it. {error}")
            with suppress(OSError):
                self._spool.remove_audio(commit.entry.id)
        else:
            self._faults.set("audio", None)
        return commit

    def _hold(self, commit: Commit) -> None:
        with suppress(OSError):
            if self.disk.has_room_for_rows() and not self._in_memory:
                self._spool.hold(commit)
                self._spooled.append(commit.entry.id)
                return
        if len(self._in_memory) < MOST_IN_MEMORY:
            self._in_memory.append(commit)
        else:
            self._faults.note(
                "unlogged", f"An input was answered but not logged: {MOST_IN_MEMORY} are waiting already."
            )
