"""Opens the log of a data folder, and hands out connections to it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

import sqlalchemy as sa
from filelock import FileLock, Timeout

from logs_db import schema
from logs_db.errors import LogError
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
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
        except OSError as error:
            raise LogError(f"{folder}: cannot be used as the data folder: {error.strerror}") from error
        self._engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(self.path)),
            connect_args={"timeout": LOCK_WAIT},
            json_serializer=partial(json.dumps, default=str),
        )
        sa.event.listen(self._engine, "connect", _configure)
        # One writer at a time, checkpoints included: SQLite before 3.51.3 can corrupt its WAL when two race.
        self._lock = FileLock(folder / "log.lock", timeout=LOCK_WAIT, mode=0o600)
        self._migrate_if_due()
        self.kiosk_id = self._identify()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self._explained(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._explained(), self._lock, self._engine.begin() as connection:
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as error:
            raise LogError(f"{self.path}: {error.orig}") from error
        except Timeout as error:
            raise LogError(f"{self.path}: another program has been writing to it for {LOCK_WAIT} s") from error

    def _migrate_if_due(self) -> None:
        with self._explained(), self._lock, self._engine.connect() as connection:
            versioned = sa.inspect(connection).has_table("alembic_version")
            revision = connection.scalar(sa.text("SELECT version_num FROM alembic_version")) if versioned else None
            if revision == schema.REVISION:
                return
            if revision and revision > schema.REVISION:
                raise LogError(f"{self.path}: was written by a newer version of the kiosk; upgrade this one")
            from logs_db.migrations import upgrade  # Alembic is slow to import

            upgrade(connection)

    def _identify(self) -> str:
        with self.writing() as connection:
            kiosk_id: str | None = connection.scalar(sa.select(schema.kiosks.c.id))
            if kiosk_id is None:
                kiosk_id = new_id()
                connection.execute(schema.kiosks.insert().values(id=kiosk_id, last_sequence=0, paused=False))
        return kiosk_id


def _configure(connection: SqliteConnection, _record: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
