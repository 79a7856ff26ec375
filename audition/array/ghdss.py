"""Geometric high-order decorrelation-based source separation (Gomez et al., section III-A-1).

Each cost takes the step that would bring it to zero if it were linear (Nakajima et al. 2008), so no step size is set.
"""

import numpy as np

from audition.array.gss import constraint_error
from audition.array.stft import TINY, Complex, power
from audition.units import Floats

SLOPE = 1.0  # eta of the non-linear function, for frames of unit power


def sharpness(outputs: Complex, frame: Complex) -> tuple[Floats, Complex]:
    """J_SS for each bin, and its gradient. The non-linear function is tanh(eta |y|) with the phase of y."""
    size = np.abs(outputs) + np.float32(TINY)
    squashed = np.tanh(SLOPE * size)
    # Off the diagonal, |phi_i y_j*|^2 is a product of magnitudes.
    other_sizes = (size**2).sum(axis=1, keepdims=True) - size**2
    other_squashed = (squashed**2).sum(axis=1, keepdims=True) - squashed**2
    along = SLOPE * squashed * (1 - squashed**2) * other_sizes + size * other_squashed
    gradient = 2 * (along * outputs / size)[..., None] * frame.conj()[:, None]
    return (squashed**2 * other_sizes).sum(axis=1), gradient


def ghdss_update(matrix: Complex, steering: Complex, frame: Complex, outputs: Complex) -> Complex:
    scale = (power(frame).mean(axis=1, keepdims=True) + np.float32(TINY)) ** -0.5
    error = constraint_error(matrix, steering)
    geometric = power(error).sum(axis=(1, 2)), 2 * error * steering.conj()
    return matrix - _adaptive_step(*sharpness(outputs * scale, frame * scale)) - _adaptive_step(*geometric)


def _adaptive_step(cost: Floats, gradient: Complex) -> Complex:
    return np.asarray(gradient * (cost / (2 * power(gradient).sum(axis=(1, 2)) + np.float32(TINY)))[:, None, None])
