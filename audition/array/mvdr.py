"""Mask-driven MVDR beams, steered at the principal generalised eigenvector of each talker's covariance.

Souden's form keeps the talker's whole covariance, and with it their reverberation; the rank-one form sheds that.
"""

import numpy as np

from audition.array.kernels import invert
from audition.array.stft import TINY, Complex, power

LOADING = 1e-6
HISS = 1e-8  # of all the sound, assumed in each microphone, so that a silent room still has an inverse
POWER_STEPS = 3


def mvdr_weights(covariances: Complex, steering: Complex) -> Complex:
    """(bin, talker, microphone), to be applied as w^H x.

    `covariances` is (bin, class, microphone, microphone), talkers first; `steering` holds their direct paths, which
    fix each beam's phase.
    """
    bins, talkers, microphones = steering.shape
    sizes = np.einsum("fkmm->f", covariances).real + np.float32(TINY)
    covariances = covariances / sizes[:, None, None, None] + np.float32(HISS) * np.eye(microphones, dtype=np.float32)
    others = 1 - np.eye(talkers, covariances.shape[1], dtype=np.complex64)
    noise = (others @ covariances.reshape(bins, -1, microphones**2)).reshape(bins, talkers, microphones, microphones)
    inverse, _ = invert(noise, LOADING)
    path = steering
    for _ in range(POWER_STEPS):
        path = _times(covariances[:, :talkers], _times(inverse, path))
        path /= np.sqrt(power(path).mean(axis=-1, keepdims=True))
    path *= np.exp(-1j * np.angle(np.vecdot(steering, path)))[..., None]
    weights = _times(inverse, path)
    return np.asarray(weights / np.vecdot(path, weights).real[..., None])


def _times(matrices: Complex, vectors: Complex) -> Complex:
    return np.asarray(np.einsum("fkmn,fkn->fkm", matrices, vectors))
