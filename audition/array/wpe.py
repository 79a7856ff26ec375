"""Blind dereverberation by weighted prediction error (Nakatani et al. 2010), in one pass."""

import numpy as np

from audition.array.kernels import add_covariances, add_projections, factorise, solve
from audition.array.planes import Planes, mean_diagonal, no_triangles, total_power
from audition.array.stft import TINY
from audition.units import Floats

LOADING = 1e-5


class Wpe:
    """Subtracts from each frame what `taps` frames of every microphone, from `delay` frames back, predict of it."""

    def __init__(self, microphones: int, bins: int, taps: int, delay: int = 2) -> None:
        self._order = taps * microphones
        self._past = np.zeros((taps + delay - 1, microphones, 2, bins), np.float32)
        # A vector holds a frame's past and then the frame, so one covariance has both sides of the normal equations.
        self._stack = np.r_[: self._order, len(self._past) * microphones + np.arange(microphones)]
        self._sums = no_triangles(1, len(self._stack), bins)
        self._level: Floats = np.zeros(bins, np.float32)
        self._frames = 0

    def dry(self, spectra: Planes) -> None:
        """The next (frame, microphone), in place, by what they and all before them tell of the room."""
        frames, microphones = spectra.shape[:2]
        padded, rows = np.concatenate([self._past, spectra]), microphones * np.arange(frames)[:, None] + self._stack
        self._past = padded[frames:].copy()
        level = total_power(spectra)[:, None]
        self._level, self._frames = self._level + level.sum(axis=(0, 1)), self._frames + len(level)
        add_covariances(self._sums, padded, rows, 1 / (level + 1e-3 * self._level / self._frames + TINY))
        starts = [row * (row + 1) // 2 for row in range(self._order, len(self._stack))]
        past, across = self._sums[:, : starts[0]], self._sums[0, np.add.outer(starts, range(self._order))]
        across[:, :, 0] *= -1  # conjugated, and negated since the prediction is to be subtracted
        predictors = solve(factorise(past, LOADING * mean_diagonal(past) + TINY), across)
        add_projections(spectra, padded, rows[:, : self._order], predictors)
