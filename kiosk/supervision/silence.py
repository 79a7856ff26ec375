"""An oddly silent day: the sign of a microphone that works but is taped over, turned down or facing a wall."""

from datetime import datetime, timedelta
from statistics import median

from logs_db.database import Database
from logs_db.health import count_spoken

WINDOW = timedelta(hours=4)
LEAST_USUAL = 10  # inputs; with fewer, silence proves nothing
_LEAST_DAYS = 3


def odd_silence(database: Database, awake_since: datetime, now: datetime, warned: bool) -> str | None:
    """Compares the last hours with the same hours of the last four weeks' same day, or else of the last week."""
    start = max(awake_since, now - WINDOW)
    heard = count_spoken(database, start, now)
    usual = _usual(database, start, now, range(7, 29, 7)) or _usual(database, start, now, range(1, 8))
    odd = heard < max(usual / 4, 1) if warned else usual >= LEAST_USUAL and heard < usual / 10
    return "It is oddly silent: far fewer people are heard than usual. Check the microphone." if odd else None


def _usual(database: Database, start: datetime, end: datetime, days_back: range) -> float:
    """Days on which the kiosk heard nothing at all do not count: it was closed, or not yet there."""
    day = timedelta(days=1)
    counts = [
        count_spoken(database, start - back * day, end - back * day)
        for back in days_back
        if count_spoken(database, end - back * day - day / 2, end - back * day + day / 2)
    ]
    return max(median(counts), 0.5) if len(counts) >= _LEAST_DAYS else 0
