"""Notices when the calendar clock jumps. The kiosk's own timeouts never use it, but dates and opening hours do."""

import math
import time
from datetime import UTC, datetime

JUMP = 30  # seconds
DOUBTED_SECONDS = 3600


def _uptime() -> float:
    """Goes on while the machine is suspended, as the monotonic clock does not."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class ClockWatch:
    def __init__(self, last_known: datetime | None) -> None:
        """`last_known` is a moment of an earlier run."""
        self._trusted = self._last = time.time() - _uptime()  # the calendar's lead over the uptime
        self._problem: str | None = None
        self._doubted_until = -math.inf
        if last_known and last_known.timestamp() > time.time() + JUMP:
            self._doubt(last_known.timestamp() - _uptime())

    def problem(self) -> str | None:
        """A jump stands for an hour, or until the clock is put back."""
        lead = time.time() - _uptime()
        if abs(lead - self._last) > JUMP:
            self._last = lead
            self._doubt(self._trusted)
            if abs(lead - self._trusted) <= JUMP:
                self._doubted_until = -math.inf
        if _uptime() >= self._doubted_until:
            self._problem, self._trusted, self._last = None, lead, lead
        return self._problem

    def _doubt(self, lead_before: float) -> None:
        before, after = (
            datetime.fromtimestamp(lead + _uptime(), UTC).astimezone() for lead in (lead_before, self._last)
        )
        self._doubted_until = _uptime() + DOUBTED_SECONDS
        self._problem = f"The clock has jumped from {before:%Y-%m-%d %H:%M} to {after:%Y-%m-%d %H:%M}. Is it right?"
