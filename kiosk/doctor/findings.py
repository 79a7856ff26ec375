"""What a check reports."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from audition.errors import AuditionError
from dialogue.errors import SiteError
from kiosk.errors import KioskError
from logs_db.errors import LogError


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "fault", "skipped"]
    message: str
    mend: str | None = None


def guarded(check: str, mend: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Whatever stops one check is its fault, and the other checks still run."""
    try:
        yield from findings
    except (AuditionError, SiteError, LogError, KioskError, OSError) as error:
        yield Finding(check, "fault", str(error), mend)
    except Exception as error:  # a damaged file makes the libraries raise all kinds
        yield Finding(check, "fault", f"{type(error).__name__}: {str(error)[:300]}", mend)
