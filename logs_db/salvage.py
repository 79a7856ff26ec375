"""A damaged log is set aside, never deleted, and a new one takes its place with every row that can still be read."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import sqlalchemy as sa

from logs_db import schema
from logs_db.audio import stored_for
from logs_db.database import FILE_NAME, Database, is_damage, write_lock
from logs_db.erasing import ERASED_ALERT, ERASED_ALLERGIES
from logs_db.errors import LogError
from logs_db.files import flush

SET_ASIDE = "damaged-"
WORK = ".salvage"
_PARTS = (FILE_NAME, f"{FILE_NAME}-wal")
_MADE_AFRESH = (schema.changes, schema.bookmarks)  # so that the next sync goes through everything
_PAGE = 4096  # bytes, SQLite's default
_BATCH = 1000
_SINGLE_STEPS = 5000  # over rows that cannot be read, before the steps grow
_SKIPPED = 1_000_000  # sequence numbers: those of lost rows may have reached a central database


def set_aside_logs(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{SET_ASIDE}*"))


def is_damaged(database: Database) -> bool:
    """Reads the whole log, on a connection of its own: the others would answer from their caches."""
    try:
        with closing(sqlite3.connect(database.path)) as connection:
            connection.execute("SELECT id FROM kiosks")
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",))
    except sqlite3.Error as error:
        return is_damage(error)


def salvage(folder: Path, kiosk_id: str | None = None) -> None:
    """Until the last step, the damaged log stays where it is, so a kill at any moment only means starting again."""
    work = folder / WORK
    try:
        with write_lock(folder):
            shutil.rmtree(work, ignore_errors=True)
            with closing(Database(work / "new")) as fresh:
                new = fresh.path
            parts = [folder / name for name in _PARTS if (folder / name).exists()]
            for part in parts:
                shutil.copyfile(part, work / part.name)
            with closing(_open_anyhow(work / FILE_NAME, new)) as old, closing(sqlite3.connect(new)) as target:
                _carry_over(old, target, kiosk_id)
            flush(new)
            aside = Path(mkdtemp(prefix=f"{SET_ASIDE}{datetime.now():%Y-%m-%d}-", dir=folder))
            for part in parts:
                os.link(part, aside / part.name)
            flush(aside)
            for ending in ("-wal", "-shm"):
                (folder / f"{FILE_NAME}{ending}").unlink(missing_ok=True)
            new.replace(folder / FILE_NAME)
            flush(folder)
    except (OSError, sqlite3.Error) as error:
        raise LogError(f"{folder / FILE_NAME}: is damaged, and a new log cannot be made: {error}") from error
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _open_anyhow(copy: Path, sound: Path) -> sqlite3.Connection:
    """The first page only leads to the list of tables, so where it is lost, that of a sound log may serve."""
    wal = copy.with_name(_PARTS[1])
    kept_wal = wal.read_bytes() if wal.exists() else b""
    for grafted in (False, True):
        if grafted:
            page = bytearray(sound.read_bytes()[:_PAGE])
            page[28:40] = bytes(12)  # the count of pages, which then comes from the file's size, and the free list
            with copy.open("r+b" if copy.exists() else "wb") as file:
                file.write(page)
            wal.write_bytes(kept_wal)
        connection = sqlite3.connect(copy)
        with suppress(sqlite3.Error, UnicodeDecodeError):
            connection.execute("PRAGMA writable_schema=ON")  # puts up with a damaged list, and a file cut short
            if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return connection
        connection.close()
    return sqlite3.connect(":memory:")


def _carry_over(old: sqlite3.Connection, new: sqlite3.Connection, kiosk_id: str | None) -> None:
    [(fresh_id,)] = new.execute("DELETE FROM kiosks RETURNING id").fetchall()
    for table in schema.metadata.sorted_tables:
        names = [name for name in _columns(old, table.name) if name in table.c]
        listed = ", ".join(f'"{name}"' for name in names)
        if names and table not in _MADE_AFRESH:
            insert = f'INSERT OR IGNORE INTO "{table.name}" ({listed}) VALUES ({", ".join("?" * len(names))})'
            new.executemany(insert, _readable_rows(old, f'SELECT rowid, {listed} FROM "{table.name}"'))
        _drop_garbled(new, table)
    known = "coalesce(?, (SELECT kiosk_id FROM inputs), (SELECT kiosk_id FROM heartbeats), ?)"
    new.execute(
        f"INSERT INTO kiosks (id, last_sequence, paused) SELECT {known},"
        " (SELECT coalesce(max(sequence), 0) FROM inputs) + ?, 0 WHERE NOT EXISTS (SELECT 1 FROM kiosks)",
        (kiosk_id, fresh_id, _SKIPPED),
    )
    _drop_traces_of_lost_inputs(new)
    for table in schema.metadata.sorted_tables:
        _loosen_orphans(new, table)
    new.commit()


def _columns(connection: sqlite3.Connection, table: str) -> list[str]:
    try:
        return [row[1] for row in connection.execute(f'PRAGMA table_info("{table}")')]
    except sqlite3.Error:
        return []


def _readable_rows(connection: sqlite3.Connection, select: str) -> Iterator[tuple[Any, ...]]:
    """In batches while that works; one at a time, stepping over what fails, where it does not."""
    after, size, failures = 0, _BATCH, 0
    while after < 2**40:
        try:
            rows = connection.execute(f"{select} WHERE rowid > ? ORDER BY rowid LIMIT ?", (after, size)).fetchall()
        except sqlite3.Error:
            if size == 1:
                failures += 1
                after += 1 << max(failures - _SINGLE_STEPS, 0)
            size = 1
            continue
        if not rows:
            return
        yield from (row[1:] for row in rows)
        # A garbled row id must lead neither backward nor past the rest of the table.
        after, size, failures = min(max(rows[-1][0], after + 1), after + _SKIPPED), min(2 * size, _BATCH), 0


def _drop_garbled(connection: sqlite3.Connection, table: sa.Table) -> None:
    """Damage inside a value leaves a row that SQLite reads, but the kiosk cannot."""
    for column in table.c:
        name = f'"{column.name}"'
        if isinstance(column.type, sa.JSON):
            connection.execute(f'DELETE FROM "{table.name}" WHERE {name} IS NOT NULL AND NOT json_valid({name})')
        elif isinstance(column.type, schema.Moment | sa.Date):
            connection.execute(f'DELETE FROM "{table.name}" WHERE {name} IS NOT NULL AND date({name}) IS NULL')


def _drop_traces_of_lost_inputs(connection: sqlite3.Connection) -> None:
    """An erasure finds these only through their input. A file that no row names, it finds by its time."""
    lost = "input_id IS NOT NULL AND input_id NOT IN (SELECT id FROM inputs)"
    connection.execute(f"UPDATE alerts SET message = ? WHERE {lost}", (ERASED_ALERT,))
    allergic = "json_array_length(allergies)"
    connection.execute(f"UPDATE orders SET allergies = ? WHERE {lost} AND {allergic}", (json.dumps(ERASED_ALLERGIES),))
    connection.create_function("stored_for", 1, lambda audio: stored_for(str(audio)))
    connection.execute("DELETE FROM captures WHERE stored_for(audio) NOT IN (SELECT id FROM inputs)")
    held = "SELECT stream_id || ' ' || start_sample FROM captures"
    connection.execute(f"DELETE FROM changes WHERE kind = 'captures' AND key NOT IN ({held})")  # central copies stay


def _loosen_orphans(connection: sqlite3.Connection, table: sa.Table) -> None:
    """An order outlives its input; a label does not."""
    for key in table.foreign_keys:
        name, parent = f'"{key.parent.name}"', key.column
        change = f'UPDATE "{table.name}" SET {name} = NULL' if key.parent.nullable else f'DELETE FROM "{table.name}"'
        connection.execute(f'{change} WHERE {name} NOT IN (SELECT "{parent.name}" FROM "{parent.table.name}")')
