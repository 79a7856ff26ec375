"""Which candidate response explains the sound best (Gomez et al., section III-B).

A mixture of clean speech is adapted to each candidate by MLLR. Its features are the slopes of the log mel spectrum in
time: reverberation flattens them, and voice, gain and microphone leave them alone.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp, softmax

from audition.array.stft import TINY
from audition.features.analysis import BANDS, mel_filters
from audition.features.msls import DELAY, deltas
from audition.mllr import Statistics, fit_mllr
from audition.units import Floats, Frames

MIXTURES = 16
CONTEXT = 2 * DELAY  # frames that a slope needs beside its own
ABOVE_NOISE = 4.0
TRAINING_NOISE = 1e-3  # of the speech's mean power, since no hall is as silent as a clean recording's pauses

_FILTERS = mel_filters(BANDS)


def slopes(level: Frames, noise: Frames) -> Frames:
    """Of the frames that stand above the noise; both are power, as (frame, bin)."""
    loud = level.sum(axis=1) > ABOVE_NOISE * noise.sum(axis=1)
    return np.asarray(deltas(np.log(level @ _FILTERS + TINY))[loud[DELAY:-DELAY]])


def log_densities(features: Frames, weights: Floats, means: Floats, variances: Floats) -> Floats:
    """(frame, ..., mixture) for means and variances (..., mixture, feature)."""
    offsets = features.reshape(len(features), *[1] * (means.ndim - 1), means.shape[-1]) - means
    return np.asarray(np.log(weights) - 0.5 * (offsets**2 / variances + np.log(2 * np.pi * variances)).sum(axis=-1))


def log_likelihoods(features: Frames, weights: Floats, means: Floats, variances: Floats) -> Floats:
    """Of all the frames together, for each candidate."""
    return np.asarray(logsumexp(log_densities(features, weights, means, variances), axis=-1).sum(axis=0))


def fit_candidates(clean: Frames, reverberant: Sequence[Frames]) -> tuple[Floats, Floats, Floats]:
    """From the power of clean speech and of that speech through each candidate: weights, means and variances."""
    from sklearn.mixture import GaussianMixture

    mixture = GaussianMixture(MIXTURES, covariance_type="diag", reg_covar=1e-3, tol=0.02, random_state=0)
    mixture.fit(_training_slopes(clean))
    original = mixture.means_, mixture.covariances_
    adapted = []
    for features in map(_training_slopes, reverberant):
        current = original
        for _ in range(5):
            posteriors = softmax(log_densities(features, mixture.weights_, *current), axis=1)
            current = fit_mllr(*original, Statistics.of(features, posteriors)).adapt(*original)
        adapted.append(current)
    means, variances = np.stack(adapted, axis=1)
    return mixture.weights_, means, variances


def _training_slopes(level: Frames) -> Frames:
    noise = np.broadcast_to(TRAINING_NOISE * level.mean(axis=0), level.shape)
    return slopes(level + noise, noise)
