"""Earlier logs that a data folder keeps: those that a restore replaced, and those that were damaged."""

from pathlib import Path

from logs_db.database import FILE_NAME
from logs_db.erasures import Erasure
from logs_db.salvage import set_aside_logs

REPLACED = "before-restore-"  # and the time
STAGING = ".restoring"


def replaced_logs(data: Path) -> list[Path]:
    """Whole data folders, which erasures reach as they reach the one in use."""
    return sorted(log.parent for log in data.glob(f"{REPLACED}*/{FILE_NAME}"))


def damaged_logs(data: Path, erasure: Erasure) -> list[Path]:
    """Those that go with an erasure. Nothing can be picked out of one, so it goes whole.

    A request takes each that may hold a part of its span. The retention period waits until all of it is too old.
    """

    def goes(folder: Path) -> bool:
        ended = max((log.stat().st_mtime for log in folder.glob(f"{FILE_NAME}*")), default=folder.stat().st_mtime)
        if erasure.reason == "retention":
            return erasure.since is None and ended < erasure.until.timestamp()
        return erasure.since is None or ended >= erasure.since.timestamp()

    return list(filter(goes, set_aside_logs(data)))
