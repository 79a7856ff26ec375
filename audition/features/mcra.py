"""Minima-controlled recursive averaging (Cohen and Berdugo 2001): the power of the steady noise in each band."""

import numpy as np
from numba import njit

from audition.units import Floats, Frames

_SETTLING_FRAMES = 10


class Mcra:
    def __init__(self, bands: int, window: int = 120, presence_ratio: float = 4.0) -> None:
        """A rise in the noise is followed after one to two `window`s, counted in frames."""
        self._state = np.zeros((5, bands))
        self._frames = 0
        self._window = window
        self._presence_ratio = presence_ratio

    def push(self, power: Frames) -> Frames:
        """(frame, band) power to (frame, band) noise power."""
        noise = _track(np.ascontiguousarray(power), self._state, self._frames, self._window, self._presence_ratio)
        self._frames += len(power)
        return noise


@njit(cache=True, nogil=True)
def _track(power: Frames, state: Floats, seen: int, window: int, presence_ratio: float) -> Frames:
    smoothed, minimum, next_minimum, presence, noise = state[0], state[1], state[2], state[3], state[4]
    tracked = np.empty_like(power)
    for frame in range(len(power)):
        count = seen + frame + 1
        for band in range(power.shape[1]):
            value = power[frame, band]
            if count <= _SETTLING_FRAMES:
                noise[band] += (value - noise[band]) / count
                smoothed[band] = minimum[band] = next_minimum[band] = noise[band]
            else:
                smoothed[band] = 0.8 * smoothed[band] + 0.2 * value
                next_minimum[band] = min(next_minimum[band], smoothed[band])
                minimum[band] = min(minimum[band], smoothed[band])
                if count % window == 0:
                    minimum[band], next_minimum[band] = next_minimum[band], smoothed[band]
                presence[band] = 0.2 * presence[band] + 0.8 * (smoothed[band] > presence_ratio * minimum[band])
                noise[band] += 0.05 * (1 - presence[band]) * (value - noise[band])
            tracked[frame, band] = noise[band]
    return tracked
