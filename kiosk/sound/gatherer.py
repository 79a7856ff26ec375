"""With nobody there, waking two processes for every block costs more than hearing it, so quiet blocks go in bunches."""

import numpy as np

from audition.units import Channels

MOST_BLOCKS = 10  # of 20 ms
LOUDER = 2.0  # times the usual power
WATCHFUL_BLOCKS = 10  # after a louder one, by when the engine has opened an input and forbidden gathering
_FOLLOWING = 0.05


class Gatherer:
    def __init__(self) -> None:
        self.allowed = False
        self._blocks: list[Channels] = []
        self._usual = 0.0
        self._watchful = 0

    def push(self, block: Channels) -> list[Channels]:
        """The blocks that are to be sent on now. One that stands out never waits."""
        power = float(np.vdot(block, block))
        self._watchful = WATCHFUL_BLOCKS if power > LOUDER * self._usual else self._watchful - 1
        self._usual += _FOLLOWING * (power - self._usual)
        self._blocks.append(block)
        if self.allowed and self._watchful <= 0 and len(self._blocks) < MOST_BLOCKS:
            return []
        blocks, self._blocks = self._blocks, []
        return blocks
