"""Online geometric source separation (Takahashi et al. 2010, Eqs. 14 to 18).

Matrices are (bin, source, microphone), and gradients are taken with respect to the conjugate of W.
"""

import numpy as np

from audition.array.stft import TINY, Complex, power

STEP_SIZE = 0.2


def separate(matrix: Complex, frame: Complex) -> Complex:
    """Eq. 14: (bin, source) from (bin, microphone)."""
    return np.asarray(np.einsum("fkm,fm->fk", matrix, frame))


def constraint_error(matrix: Complex, steering: Complex) -> Complex:
    """The diagonal of WD - I (Eq. 16), as (bin, source, 1)."""
    return np.asarray(np.einsum("fkm,fkm->fk", matrix, steering)[..., None] - 1)


def gss_update(matrix: Complex, steering: Complex, frame: Complex, outputs: Complex) -> Complex:
    """Eq. 18, with the frame's own correlations standing for their expectation."""
    levels = power(outputs)
    crosstalk = (levels.sum(axis=1, keepdims=True) - levels) * outputs  # (yy^H - diag) y
    # The square root of alpha in Eq. 17, lowered where the outputs are so loud that the step would overshoot.
    weight = 1 / (np.maximum(power(frame).sum(axis=1), 2 * levels.sum(axis=1))[:, None] + TINY)
    sharpness = 4 * (crosstalk * weight)[..., None] * (frame.conj() * weight)[:, None]
    geometric = 2 * constraint_error(matrix, steering) * steering.conj() / frame.shape[1]
    return np.asarray(matrix - np.float32(STEP_SIZE) * (sharpness + geometric))
