"""The chores that the operator has asked for in the settings."""

from collections.abc import Callable

from kiosk.supervision.chores import Chores
from logs_db.database import Database


def start_upkeep(chores: Chores, database: Database, clock_is_steady: Callable[[], bool]) -> None:
    """Nothing may be deleted for its age unless `clock_is_steady()`: a clock that has jumped makes everything old."""
