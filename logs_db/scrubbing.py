"""Removes the copies of deleted rows that a database keeps in its free space and its write-ahead log."""

import shutil
import time

from logs_db.database import Database
from logs_db.errors import LogError

READER_WAIT = 20  # seconds


def scrub(database: Database) -> None:
    """SQLite's `secure_delete` is not enough: it leaves what was moved within or between pages before the deletion."""
    with database.reading() as connection:
        if connection.dialect.name != "sqlite":
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM")
            return
    roomy = shutil.disk_usage(database.folder).free > 2 * database.path.stat().st_size
    if roomy:  # or else the rewriting would take the room that is kept for orders
        with database.writing() as connection:
            connection.exec_driver_sql("VACUUM")
    deadline = time.monotonic() + READER_WAIT
    while not _empty_wal(database):
        if time.monotonic() > deadline:
            raise LogError(f"{database.folder}: an export or a backup is still reading the log; forget again after it")
        time.sleep(0.2)
    if not roomy:
        raise LogError(f"{database.folder}: the inputs are erased, but the disk is too full to clear the last traces")


def _empty_wal(database: Database) -> bool:
    """Waits for no reader, since the kiosk cannot write meanwhile."""
    with database.writing() as connection:
        patience = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
        connection.exec_driver_sql("PRAGMA busy_timeout=50")
        try:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={patience}")
