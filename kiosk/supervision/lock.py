"""One kiosk to a data folder. The system releases the lock however its holder ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from kiosk.errors import KioskError

_WAIT = 0.5  # seconds: `is_running` holds the lock for a moment


@contextmanager
def sole_kiosk(data: Path) -> Iterator[None]:
    """Also for work that must not be done under a running kiosk."""
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = _lock(data).acquire(timeout=_WAIT)
    except Timeout:
        raise KioskError(f"{data}: a kiosk is already running on this data folder; stop it first") from None
    except OSError as error:
        raise KioskError(f"{data}: cannot be used as the data folder: {error.strerror}") from error
    with held:
        yield


def is_running(data: Path) -> bool:
    if not data.is_dir():
        return False
    try:
        with _lock(data).acquire(timeout=0):
            return False
    except Timeout:
        return True


def _lock(data: Path) -> FileLock:
    return FileLock(data / "kiosk.lock", mode=0o600)
