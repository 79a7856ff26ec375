"""Maximum a posteriori adaptation of a diagonal Gaussian mixture (Gauvain and Lee 1994)."""

import numpy as np
from scipy.special import softmax

from audition.mllr import Statistics
from audition.units import Floats, Frames


def observed(frames: Frames, log_weights: Floats, means: Floats, variances: Floats) -> Statistics:
    """Shares the frames out among the Gaussians, which are (Gaussian,) and (Gaussian, feature)."""
    constants = log_weights - 0.5 * (np.log(variances) + means**2 / variances).sum(1)
    scores = constants + frames @ (means / variances).T - 0.5 * frames**2 @ (1 / variances).T
    return Statistics.of(frames, softmax(scores, axis=1))


def towards(seen: Statistics, means: Floats, variances: Floats, relevance: float) -> tuple[Floats, Floats]:
    """Each Gaussian counts as `relevance` frames of its own, so one that was given none stays as it is."""
    total = seen.counts[:, None] + relevance
    moved = (seen.sums + relevance * means) / total
    return moved, (seen.squares + relevance * (variances + means**2)) / total - moved**2
