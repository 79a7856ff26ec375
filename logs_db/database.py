"""Opens the log of a data folder, and hands out connections to it."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock, Timeout

from logs_db import schema
from logs_db.errors import DamagedLogError, LogError
from logs_db.files import private_folder
from logs_db.records import new_id

FILE_NAME = "log.sqlite"
LOCK_WAIT = 10  # seconds


class Database:
    """Safe to share between threads, and to open in several processes at once."""

    central = False  # see `logs_db.central`

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        self.name = str(self.path)  # for messages
        try:
            private_folder(folder)
            if not self.path.exists():
                self.path.touch(mode=0o600)
        except OSError as error:
            raise LogError(f"{folder}: cannot be used as the data folder: {error.strerror}") from error
        self._engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(self.path)),
            connect_args={"timeout": LOCK_WAIT},
            json_serializer=partial(json.dumps, default=str),
            hide_parameters=True,  # they hold what visitors said
            pool_use_lifo=True,
        )
        sa.event.listen(self._engine, "connect", _configure)
        sa.event.listen(self._engine, "checkout", self._follow_file)
        self._lock = write_lock(folder)
        self._migrate_if_due()
        self._identified, self._kiosk_id = self.path.stat().st_ino, self._identify()

    @property
    def kiosk_id(self) -> str:
        """A restore can put another machine's log in this one's place."""
        with suppress(OSError, LogError):  # a salvage still needs the id of a log that is lost
            if (inode := self.path.stat().st_ino) != self._identified:
                self._identified, self._kiosk_id = inode, self._stored_id() or self._kiosk_id
        return self._kiosk_id

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self._explained(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self.writing_within(LOCK_WAIT) as connection:
            yield connection

    @contextmanager
    def writing_within(self, seconds: float) -> Iterator[sa.Connection]:
        """Waits only this long for another writer, be it one of ours or another program's."""
        deadline = time.monotonic() + seconds
        with self._explained(), self._lock.acquire(seconds, poll_interval=0.01), self._engine.begin() as connection:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={max(round(1000 * (deadline - time.monotonic())), 100)}")
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as error:
            if is_damage(error.orig):
                mend = "`kiosk run` sets it aside and keeps what can be read"
                raise DamagedLogError(f"{self.path}: {error.orig}; {mend}") from error
            raise LogError(f"{self.path}: {error.orig}") from error
        except Timeout as error:
            raise LogError(f"{self.path}: another program is writing to it, and takes too long") from error
        except OSError as error:
            if error.filename != self._lock.lock_file:
                raise
            raise LogError(f"{error.filename}: {error.strerror}") from error

    def _follow_file(self, _connection: object, record: sa.pool.ConnectionPoolEntry, _proxy: object) -> None:
        """A salvage or a restore puts another file in the log's place."""
        with suppress(OSError):
            inode = self.path.stat().st_ino
            if record.info.setdefault("inode", inode) != inode:
                raise sa.exc.DisconnectionError

    def _migrate_if_due(self) -> None:
        """A log that is up to date opens without the lock, which another program may be holding."""
        if self.path.stat().st_size and self._revision() == schema.REVISION:
            return
        with self._explained(), self._lock:
            revision = self._revision()
            if revision and revision > schema.REVISION:
                raise LogError(f"{self.path}: was written by a newer version of the kiosk; upgrade this one")
            if revision != schema.REVISION:
                from logs_db.migrations import upgrade  # Alembic is slow to import

                with self._engine.connect() as connection:
                    upgrade(connection)

    def _revision(self) -> str | None:
        with self.reading() as connection:
            versioned = sa.inspect(connection).has_table("alembic_version")
            return connection.scalar(sa.text("SELECT version_num FROM alembic_version")) if versioned else None

    def _stored_id(self) -> str | None:
        with self.reading() as connection:
            kiosk_id: str | None = connection.scalar(sa.select(schema.kiosks.c.id))
        return kiosk_id

    def _identify(self) -> str:
        if kiosk_id := self._stored_id():
            return kiosk_id
        with self.writing() as connection:
            if not connection.scalar(sa.select(schema.kiosks.c.id)):
                connection.execute(schema.kiosks.insert().values(id=new_id(), last_sequence=0, paused=False))
        return self._identify()


def write_lock(folder: Path) -> FileLock:
    """One writer at a time, checkpoints included: SQLite before 3.51.3 can corrupt its WAL when two race."""
    return FileLock(folder / "log.lock", timeout=LOCK_WAIT, mode=0o600)


def is_damage(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    lost = str(error).startswith(("no such table", "unsupported file format"))
    return lost or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
