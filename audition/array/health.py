"""Finds dead microphones: on an array this small, working ones hear nearly the same level."""

import numpy as np

from audition.array.stft import TINY
from audition.units import RATE, Channels, Samples

TOO_QUIET = 10 ** (-20 / 10)
TOO_LOUD = 10 ** (15 / 10)  # hiss or hum from a broken one
ALIKE = 10 ** (8 / 10)
DYING: Samples = RATE // 2
RECOVERING: Samples = 3 * RATE


class Health:
    def __init__(self, microphones: int) -> None:
        self._dead = np.zeros(microphones, bool)
        self._doubt = np.zeros(microphones, int)  # for how long each has contradicted its state
        self._level_at_death = np.zeros(microphones)

    def push(self, block: Channels) -> frozenset[int]:
        """The microphones that are dead now."""
        steps = block[1:] - block[:-1]
        levels = np.einsum("tm,tm->m", steps, steps) / len(steps)
        working = np.sort(levels[~self._dead])
        usual = working[len(working) // 2]
        # When all that worked fall silent the device has stopped, and one that is still heard is the best there is.
        usual = usual if usual > TINY else levels.max()
        if usual > TINY:
            ratios = levels / usual
            faulty = (ratios < TOO_QUIET) | (ratios > TOO_LOUD)
            alike = (ratios > 1 / ALIKE) & (ratios < ALIKE)
            # In a hushed hall a dead microphone's own hiss may match the others, which proves nothing.
            telling = ~self._dead | (usual > self._level_at_death / ALIKE)
            self._doubt = np.where(np.where(self._dead, alike, faulty), self._doubt + telling * len(block), 0)
            changed = self._doubt >= np.where(self._dead, RECOVERING, DYING)
            if not (self._dead ^ changed).all():
                self._dead ^= changed
                self._doubt[changed], self._level_at_death[changed] = 0, usual
        return frozenset(np.flatnonzero(self._dead).tolist())
