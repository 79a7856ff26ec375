"""Mask-driven MVDR beams, steered at the principal generalised eigenvector of each talker's covariance.

Souden's form keeps the talker's whole covariance, and with it their reverberation; the rank-one form sheds that.
"""

import numpy as np

from audition.array.kernels import factorise, multiply, solve
from audition.array.planes import Planes, Triangles, mean_diagonal, real_product, to_complex, to_planes, total_power
from audition.array.stft import TINY
from audition.units import Floats

LOADING = 1e-6
HISS = 1e-8  # of all the sound, assumed in each microphone, so that a silent room still has an inverse
POWER_STEPS = 3


class Mvdr:
    def __init__(self, steering: Planes) -> None:
        """`steering` (talker, microphone) holds the direct paths, which fix each beam's phase."""
        self._steering, self._path, self._steps = to_complex(steering), steering, POWER_STEPS

    def weights(self, covariances: Triangles) -> tuple[Planes, Floats]:
        """The weights (talker, microphone), applied as w^H x, and the other classes' power (talker, bin) they pass.

        The covariances have the talkers first. They change little between calls, so the search goes on where it was.
        """
        talkers, microphones = self._path.shape[:2]
        others = 1 - np.eye(talkers, len(covariances), dtype=np.float32)
        noise = (others @ covariances.reshape(len(covariances), -1)).reshape(talkers, *covariances.shape[1:])
        sizes = mean_diagonal(covariances)
        hiss = HISS * microphones * sizes.sum(axis=0) + TINY
        factors = factorise(noise, LOADING * (others @ sizes) + talkers * hiss)
        for _ in range(self._steps):
            weights = solve(factors, self._path)
            self._path = multiply(covariances, weights) + hiss * weights
            self._path *= np.sqrt(microphones / total_power(self._path))[:, None, None]
        self._steps, weights = 1, solve(factors, self._path)
        passed = 1 / real_product(self._path, weights)
        turn = (to_complex(self._path).conj() * self._steering).sum(axis=1) + TINY
        return to_planes(to_complex(weights) * (passed * turn / np.abs(turn))[:, None]), passed
