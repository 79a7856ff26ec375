"""A date far ahead of the last one that the kiosk saw: either a long holiday, or a clock that makes everything old."""

import ctypes
from datetime import datetime, timedelta

from logs_db.health import Fault
from logs_db.records import local_minute, now

LEAP = timedelta(days=7)
DOUBTED = timedelta(days=3)  # a weekend, and a day to read the warning
_TIME_ERROR = 5
_TIMEX_BYTES = 512  # more than the structure has anywhere


def set_by_network() -> bool:
    """With all modes zero, adjtimex(2) only reads."""
    adjtimex = getattr(ctypes.CDLL(None), "adjtimex", None)
    return adjtimex is not None and 0 <= adjtimex(ctypes.create_string_buffer(_TIMEX_BYTES)) < _TIME_ERROR


class LeapWatch:
    topic = "date"

    def __init__(self, last_known: datetime | None, inherited: list[Fault]) -> None:
        """A doubt outlasts a restart as a standing fault, since by then the heartbeat has the new date."""
        self._last = last_known or now()
        standing = (fault for fault in inherited if fault.topic == self.topic and not fault.ended_at)
        self._doubt = next(((fault.began_at, fault.message) for fault in standing), None)

    def problem(self) -> str | None:
        """It stands for three days, or until the clock is put back or the network bears it out."""
        last, moment, doubt = self._last, now(), self._doubt
        if moment - last > LEAP:
            dates = f"The date has leapt from {local_minute(last)} to {local_minute(moment)}."
            advice = f"If that is wrong, set the clock before {local_minute(moment + DOUBTED)}, when erasing goes on."
            doubt = moment, f"{dates} {advice}"
        if doubt and (abs(moment - doubt[0]) > DOUBTED or set_by_network()):
            doubt = None
        self._doubt, self._last = doubt, moment
        return doubt[1] if doubt else None
