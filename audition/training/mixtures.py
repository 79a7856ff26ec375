"""Fits diagonal Gaussian mixtures with scikit-learn."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from audition.mft.gmm_hmm import GmmHmm
from audition.units import Floats, Frames, Integers

_FRAMES_PER_MIXTURE = 30
UNUSED = -1e3  # log weight of a mixture that too few frames leave empty


def fit_mixture(frames: Frames, size: int, floor: float, iterations: int) -> tuple[Floats, Floats, Floats]:
    """Log weights (mixture,), means and variances (mixture, feature). `floor` is added to every variance."""
    used = int(np.clip(len(frames) // _FRAMES_PER_MIXTURE, 1, size))
    log_weights = np.full(size, UNUSED)
    means, variances = np.zeros((size, frames.shape[1])), np.ones((size, frames.shape[1]))
    if used == 1:
        log_weights[0], means[0], variances[0] = 0, frames.mean(0), frames.var(0) + floor
    else:
        model = GaussianMixture(
            used, covariance_type="diag", reg_covar=floor, max_iter=iterations, init_params="k-means++", random_state=0
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(frames)
        log_weights[:used], means[:used], variances[:used] = np.log(model.weights_), model.means_, model.covariances_
    return log_weights, means, variances


def fit_states(tying: Integers, features: Frames, states: Integers, size: int) -> GmmHmm:
    """A mixture for each state from the frames aligned to it. A state with next to none takes after all frames."""
    rng, scale = np.random.default_rng(0), features[:: len(features) // 100_000 + 1].std(0)
    order = np.argsort(states, kind="stable")
    bounds = np.searchsorted(states[order], np.arange(1, tying.max() + 1))
    fits = []
    for members in np.split(order, bounds):
        chosen = rng.permutation(members)[: 300 * size + 3000] if len(members) >= 5 else rng.choice(order, 100)
        fits.append(fit_mixture(features[chosen] / scale, size, floor=0.02, iterations=8))
    log_weights, means, variances = (np.stack(part).astype(np.float32) for part in zip(*fits, strict=True))
    return GmmHmm(tying, log_weights, (means * scale).swapaxes(1, 2), (variances * scale**2).swapaxes(1, 2))
