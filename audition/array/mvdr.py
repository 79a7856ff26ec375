"""Mask-driven MVDR beams, steered at the principal generalised eigenvector of each talker's covariance.

Souden's form keeps the talker's whole covariance, and with it their reverberation; the rank-one form sheds that.
"""

import numpy as np

from audition.array.kernels import factorise, multiply, solve
from audition.array.planes import Planes, Triangles, mean_diagonal, to_complex, to_planes
from audition.array.stft import TINY
from audition.units import Floats

LOADING = 1e-6
HISS = 1e-8  # of all the sound, assumed in each microphone, so that a silent room still has an inverse
POWER_STEPS = 3


def mvdr_weights(covariances: Triangles, steering: Planes) -> tuple[Planes, Floats]:
    """The weights (talker, microphone), applied as w^H x, and the other classes' power (talker, bin) that they pass.

    The covariances have the talkers first; `steering` holds their direct paths, which fix each beam's phase.
    """
    talkers, microphones = steering.shape[:2]
    others = 1 - np.eye(talkers, len(covariances), dtype=np.float32)
    noise = (others @ covariances.reshape(len(covariances), -1)).reshape(talkers, *covariances.shape[1:])
    sizes = mean_diagonal(covariances)
    hiss = HISS * microphones * sizes.sum(axis=0) + TINY
    factors = factorise(noise, LOADING * (others @ sizes) + talkers * hiss)
    path = steering
    for _ in range(POWER_STEPS):
        weights = solve(factors, path)
        path = multiply(covariances, weights) + hiss * weights
        path *= np.sqrt(microphones / _real_product(path, path))[:, None, None]
    weights = solve(factors, path)
    passed = 1 / _real_product(path, weights)
    turn = (to_complex(path).conj() * to_complex(steering)).sum(axis=1) + TINY
    return to_planes(to_complex(weights) * (passed * turn / np.abs(turn))[:, None]), passed


def _real_product(first: Planes, second: Planes) -> Floats:
    return np.asarray(np.einsum("kmpf,kmpf->kf", first, second))
