"""The bound on sound that waits for the engine."""

from audition.units import RATE, Samples

MOST_WAITING: Samples = 8 * RATE


class Backlog:
    """Past the bound, all that waits is dropped: an answer that late would reach somebody else.

    Each count is written by one thread only.
    """

    def __init__(self) -> None:
        self._admitted = self._refused = self._stale_until = 0  # the delivering thread's
        self._taken = self._skipped = self._reported = 0  # the engine's

    def admit(self, samples: Samples) -> bool:
        if self._admitted - self._taken >= MOST_WAITING:
            self._stale_until = self._admitted
            self._refused += samples
            return False
        self._admitted += samples
        return True

    def take(self, samples: Samples) -> bool:
        """Whether it is still worth hearing."""
        self._taken += samples
        fresh = self._taken > self._stale_until
        self._skipped += 0 if fresh else samples
        return fresh

    def dropped(self) -> Samples:
        """Since this was last asked."""
        before, self._reported = self._reported, self._refused + self._skipped
        return self._reported - before
