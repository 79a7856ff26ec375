"""The chores that the operator has asked for in the settings."""

from collections.abc import Callable

from kiosk.fleet.periodic import SYNC_SECONDS, sync_if_set
from kiosk.privacy.retention import RETENTION_SECONDS, Retention
from kiosk.settings import load_settings
from kiosk.supervision.chores import Chores
from logs_db.database import Database


def start_upkeep(chores: Chores, database: Database, clock_is_steady: Callable[[], bool]) -> None:
    """Nothing may be deleted for its age unless `clock_is_steady()`: a clock that has jumped makes everything old."""
    days = load_settings(database.folder).retention_days  # once, like the notice on the screen
    chores.every(RETENTION_SECONDS, "erasing", Retention(database, days, clock_is_steady))
    chores.every(SYNC_SECONDS, "syncing", lambda: sync_if_set(database), first=3)
