"""Multi-band subtraction of late reflections (Gomez et al., Eqs. 11 and 13). Arrays hold power, as (frame, bin)."""

import numpy as np
from scipy.signal import lfilter

from audition.array.gomez.radial import EARLY
from audition.array.music import FRAMING
from audition.array.stft import TINY
from audition.units import RATE, Floats, Frames, Seconds

FLOOR = 0.1  # beta
BAND_EDGES_HERTZ = (500, 1000, 2000, 4000)
SMOOTHING = 0.7


class LateEstimator:
    """The late reflections are the smoothed power of a moment ago, decayed as the room decays."""

    def __init__(self, rt60: Seconds) -> None:
        delay = EARLY // FRAMING.hop
        self._taps = [*np.zeros(delay), (1 - SMOOTHING) * 10 ** (-6 * EARLY / RATE / rt60)]
        self._state = np.zeros((delay, len(FRAMING.frequencies)))

    def push(self, level: Frames) -> Frames:
        late, self._state = lfilter(self._taps, [1, -SMOOTHING], level, axis=0, zi=self._state)
        return np.asarray(late)


def fit_band_weights(estimate: Frames, late: Frames) -> Floats:
    """For each bin, its band's delta: the weight that brings the estimate nearest to the true late reflections."""
    bands = np.digitize(FRAMING.frequencies, BAND_EDGES_HERTZ)
    return pooled_ratio(estimate, late, 1.0 * (bands[:, None] == bands)) ** 2


def pooled_ratio(estimate: Frames, late: Frames, pools: Floats) -> Floats:
    """For each bin, the least-squares gain from one amplitude to the other over the bins in its row of `pools`."""
    return np.asarray(pools @ np.sqrt(estimate * late).sum(axis=0) / (pools @ estimate.sum(axis=0) + TINY))


def subtraction_gain(level: Frames, late: Frames) -> Frames:
    """The gain on amplitude. The floor holds wherever less would be left, and not only below zero."""
    return np.asarray(np.sqrt(np.maximum(1 - late / (level + TINY), FLOOR)))
