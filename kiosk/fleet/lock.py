"""One sync at a time to a data folder."""

from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from kiosk.errors import KioskError


def sole_sync(data: Path, patience: float) -> AbstractContextManager[object]:
    """Also for work that must not be done under a sync."""
    try:
        return FileLock(data / "sync.lock", mode=0o600).acquire(patience)
    except Timeout:
        raise KioskError(f"{data}: is being synced; wait until that has finished") from None
