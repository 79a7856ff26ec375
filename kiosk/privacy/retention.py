"""The running kiosk's chore: erases what has outlived the retention period, and finishes erasures that are due."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

import sqlalchemy as sa

from kiosk.privacy.forgetting import finish_erasures, forget, remove_leftovers
from kiosk.privacy.set_aside import replaced_logs
from logs_db.audio import remove_audio, stray_audio
from logs_db.database import Database
from logs_db.erasing import measure
from logs_db.erasures import Erasure, unfinished
from logs_db.records import new_id, now
from logs_db.schema import inputs, kiosks

RETENTION_SECONDS = 300


class Retention:
    """Erases at the start and after each midnight, so that the log is rewritten while nobody is ordering."""

    def __init__(self, database: Database, days: int | None, clock_is_steady: Callable[[], bool]) -> None:
        self._database, self._days, self._clock_is_steady = database, days, clock_is_steady
        self._done: date | None = None

    def __call__(self) -> None:
        today = date.today()
        if self._days and self._done != today and self._clock_is_steady():
            expire(self._database, self._days)
            self._done = today
        if unfinished(self._database):
            finish_erasures(self._database)


def expire(database: Database, days: int) -> None:
    with database.reading() as connection:
        last = connection.scalar(sa.select(kiosks.c.last_sequence).where(kiosks.c.id == database.kiosk_id))
    until = now() - timedelta(days)
    erasure = Erasure(kiosk_id=database.kiosk_id, until=until, last_sequence=last, reason="retention")
    if measure(database, erasure).inputs or replaced_logs(database.folder):
        forget(database, erasure, *_misdated(database, erasure))
    else:  # no row is that old, so there is nothing to record or to rewrite
        remove_audio(database, stray_audio(database, None, until))
        remove_leftovers(database.folder, erasure)


def _misdated(database: Database, expired: Erasure) -> list[Erasure]:
    """For inputs that a wrong clock has dated in the future. Whatever came before an expired one is too old as well."""
    with database.reading() as connection:
        last = connection.scalar(sa.select(sa.func.max(inputs.c.sequence)).where(expired.covered_inputs())) or 0
        span = sa.select(sa.func.min(inputs.c.logged_at), sa.func.max(inputs.c.logged_at))
        since, newest = connection.execute(span.where(inputs.c.logged_at > now(), inputs.c.sequence < last)).one()
    if since is None:
        return []
    return [replace(expired, id=new_id(), since=since, until=newest + timedelta(seconds=1), last_sequence=last)]
