"""Carries out erasures: in the log, and wherever else this machine keeps what visitors said."""

import shutil
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from kiosk.learning.unlearning import unlearn
from kiosk.paths import cache
from kiosk.privacy.set_aside import STAGING, damaged_logs, replaced_logs
from logs_db import salvage
from logs_db.database import Database
from logs_db.erasing import SETTLING, apply_erasure
from logs_db.erasures import Erasure, add_erasure, mark_finished, unfinished
from logs_db.scrubbing import scrub


def forget(database: Database, *erasures: Erasure) -> None:
    with database.writing() as connection:
        for erasure in erasures:
            add_erasure(connection, erasure)
    finish_erasures(database)


def erasing_lock(data: Path) -> FileLock:
    return FileLock(data / "erasing.lock", mode=0o600)


def finish_erasures(database: Database) -> None:
    """Those that are new, or were cut short. Each step can be repeated."""
    with erasing_lock(database.folder):
        if not (due := unfinished(database)):
            return
        own = [erasure for erasure in due if erasure.concerns(database)]
        for erasure in own:
            apply_erasure(database, erasure)
            remove_leftovers(database.folder, erasure)
        unlearn(database)
        try:
            if own:
                with database.writing():  # so no salvage is under way, and these are what a kill has left
                    for draft in (STAGING, salvage.WORK):
                        shutil.rmtree(database.folder / draft, ignore_errors=True)
                scrub(database)
        finally:  # a replaced log shares the recordings, so on a full disk only this frees their room
            _pass_on(due, database)
        mark_finished(database, due)


def remove_leftovers(data: Path, erasure: Erasure) -> None:
    """Damaged logs, and the spoken replies that were last used in its span."""
    for folder in damaged_logs(data, erasure):
        shutil.rmtree(folder)
    first, last = erasure.since.timestamp() if erasure.since else 0, (erasure.until + SETTLING).timestamp()
    for clip in (cache() / "speech").glob("*"):
        with suppress(FileNotFoundError):  # the voice prunes its cache too
            if first <= clip.stat().st_mtime < last:
                clip.unlink()


def _pass_on(erasures: Sequence[Erasure], database: Database) -> None:
    """A replaced log may have been this machine's under another kiosk's id."""
    for folder in replaced_logs(database.folder):
        with closing(Database(folder)) as replaced:
            with replaced.writing() as connection:
                for erasure in erasures:
                    theirs = replace(erasure, kiosk_id=replaced.kiosk_id, last_sequence=None)
                    add_erasure(connection, theirs if erasure.kiosk_id == database.kiosk_id else erasure)
            finish_erasures(replaced)
