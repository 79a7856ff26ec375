"""The azimuth equaliser (Gomez et al., Eq. 12): parallel second-order sections with poles on a logarithmic grid.

With the poles fixed, the numerators follow by least squares (Bank 2007).
"""

import numpy as np

from audition.array.gomez.subtraction import pooled_ratio
from audition.array.music import FRAMING
from audition.array.stft import TINY, Complex
from audition.units import RATE, Floats, Frames

POLES_HERTZ = np.geomspace(60, 7900, 14)
SMOOTHING_OCTAVES = 1 / 3


def fit_equaliser(estimate: Frames, late: Frames) -> Floats:
    """For each bin, the gain on power that turns the estimate into the true late reflections."""
    octaves = np.log2(FRAMING.frequencies.clip(60))
    smoothing = np.exp(-2 * ((octaves[:, None] - octaves) / SMOOTHING_OCTAVES) ** 2)
    return np.abs(parallel_filter(pooled_ratio(estimate, late, smoothing) + TINY)) ** 2


def parallel_filter(magnitude: Floats) -> Complex:
    """The response of the filter that comes nearest to this magnitude, given minimum phase."""
    angles = 2 * np.pi * POLES_HERTZ / RATE
    radii = np.exp(-np.gradient(angles) / 2)  # neighbouring sections cross at their half-power points
    delay = np.exp(-2j * np.pi * FRAMING.frequencies / RATE)[:, None]
    sections = 1 / (1 - 2 * radii * np.cos(angles) * delay + radii**2 * delay**2)
    basis = np.hstack([sections, sections * delay, np.ones_like(delay)])
    weighted, target = basis / magnitude[:, None], _minimum_phase(magnitude) / magnitude
    numerators, *_ = np.linalg.lstsq(np.vstack([weighted.real, weighted.imag]), np.hstack([target.real, target.imag]))
    return np.asarray(basis @ numerators)


def _minimum_phase(magnitude: Floats) -> Complex:
    cepstrum = np.fft.irfft(np.log(magnitude))
    fold = 1 + np.sign(len(cepstrum) // 2 - np.arange(len(cepstrum)))
    fold[0] = 1
    return np.exp(np.fft.rfft(cepstrum * fold))
