"""The running kiosk's own syncing. A kiosk that is in no fleet loads none of it."""

from kiosk.settings import load_settings
from logs_db.database import Database

SYNC_SECONDS = 60


def sync_if_set(log: Database) -> None:
    """The settings are read each time, so joining a fleet needs no restart."""
    if load_settings(log.folder).central:
        from kiosk.fleet.syncing import sync_kiosk

        sync_kiosk(log)
