"""A consistent copy of a log that is being written, and what can still be read of one that may be damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.erasures import Erasure, read_erasures
from logs_db.errors import LogError
from logs_db.schema import erasures, kiosks


class Snapshot:
    def __init__(self, live: sqlite3.Connection, copy: sqlite3.Connection) -> None:
        self._live, self._copy = live, copy
        self.inputs: int = copy.execute("SELECT count(*) FROM inputs").fetchone()[0]
        copy.execute("CREATE TEMP TABLE lost (audio TEXT PRIMARY KEY)")

    def audio(self) -> Iterator[str]:
        named = "SELECT audio FROM inputs WHERE audio IS NOT NULL UNION SELECT audio FROM captures"
        return (relative for (relative,) in self._copy.execute(named))

    def lose(self, relative: str) -> None:
        """Its file is gone, so no row of the copy is to name it."""
        self._copy.execute("INSERT INTO lost VALUES (?)", (relative,))

    def finish(self) -> None:
        """Erasures that were made meanwhile go in as unfinished, for a restore to carry out."""
        (last_change,) = self._copy.execute("SELECT coalesce(max(number), 0) FROM changes").fetchone()
        self._copy.execute("UPDATE inputs SET audio = NULL, audio_start = NULL WHERE audio IN lost")
        self._copy.execute("DELETE FROM captures WHERE audio IN lost")
        self._copy.execute("DELETE FROM changes WHERE number > ?", (last_change,))  # a central copy is not lost
        names = [column.name for column in erasures.c if column is not erasures.c.finished_at]
        columns, marks = ", ".join(names), ", ".join("?" * len(names))
        made = self._live.execute(f"SELECT {columns} FROM erasures")
        self._copy.executemany(f"INSERT OR IGNORE INTO erasures ({columns}) VALUES ({marks})", made)
        self._copy.commit()


@contextmanager
def snapshot(database: Database, target: Path) -> Iterator[Snapshot]:
    """By SQLite's backup in one step, which holds up no writer. `target` is whole when the block ends."""
    try:
        with closing(_read_only(database.path)) as live, closing(sqlite3.connect(target)) as copy:
            copy.execute("PRAGMA locking_mode=EXCLUSIVE")  # needs no shared memory, which a network drive lacks
            live.backup(copy)
            copy.execute("PRAGMA journal_mode=OFF")
            if not _is_sound(copy):
                raise LogError(f"{database.path}: is damaged, so no backup was made; keep the earlier ones")
            taken = Snapshot(live, copy)
            yield taken
            taken.finish()
    except sqlite3.Error as error:
        raise LogError(f"{database.path}: could not be copied: {error}") from error


def is_sound(log: Path) -> bool:
    try:
        with closing(_read_only(log)) as connection:
            return _is_sound(connection)
    except sqlite3.DatabaseError:
        return False


def read_legacy(log: Path) -> tuple[list[Erasure], int] | None:
    """What a log that takes this one's place must honour: its erasures and its last sequence number."""
    engine = sa.create_engine("sqlite://", creator=lambda: _read_only(log), poolclass=sa.NullPool)
    try:
        with engine.connect() as connection:
            erased = read_erasures(connection) if sa.inspect(connection).has_table(erasures.name) else []
            return erased, connection.scalar(sa.select(sa.func.max(kiosks.c.last_sequence))) or 0
    except sa.exc.DBAPIError, ValueError:
        return None


def _read_only(log: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{log.resolve().as_uri()}?mode=ro", uri=True)


def _is_sound(connection: sqlite3.Connection) -> bool:
    return connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
