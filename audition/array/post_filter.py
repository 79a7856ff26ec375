"""The multi-channel post-filter, and the reliability that it yields (Takahashi et al. 2010, Eqs. 1 and 19 to 22)."""

import numpy as np
from scipy.special import i0e, i1e

from audition.array.online_separation import Separated
from audition.array.stft import TINY, Spectra, power
from audition.features.analysis import BANDS, mel_filters
from audition.units import Floats, Frames

MEMORY = 0.9  # of the decision-directed estimate of the prior SNR
LEAST_PRIOR_SNR = 0.03

_FILTERS = mel_filters(BANDS)


def mmse_gain(prior_snr: Floats, posterior_snr: Floats) -> Floats:
    """The minimum mean-square error estimator of spectral amplitude (Ephraim and Malah 1984)."""
    v = prior_snr / (1 + prior_snr) * posterior_snr
    return np.asarray(np.sqrt(np.pi * v) / (2 * posterior_snr) * ((1 + v) * i0e(v / 2) + v * i1e(v / 2)))


def reliability(enhanced: Frames, noise: Frames, separated: Frames) -> Frames:
    """Eq. 1 on the powers in each mel band, spread back over the band's bins."""
    ratio = np.clip((enhanced + noise) @ _FILTERS / (separated @ _FILTERS + TINY), 0, 1)
    return np.asarray(ratio @ _FILTERS.T / (_FILTERS.sum(axis=1) + TINY), np.float32)


class PostFilter:
    def __init__(self) -> None:
        self._previous: Floats = np.zeros(1)

    def push(self, separated: Separated) -> tuple[Spectra, Frames]:
        level = power(separated.spectra)
        variances = separated.noise + separated.leak + TINY  # Eq. 20
        gains = np.empty_like(level)
        for frame, variance in enumerate(variances):
            posterior = level[frame] / variance + 1e-6
            prior = MEMORY * self._previous / variance + (1 - MEMORY) * np.maximum(posterior - 1, 0)
            gains[frame] = np.minimum(mmse_gain(np.maximum(prior, LEAST_PRIOR_SNR), posterior), 1)
            self._previous = gains[frame] ** 2 * level[frame]
        return gains * separated.spectra, reliability(gains**2 * level, separated.noise, level)
