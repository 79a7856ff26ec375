"""Whose each bin is: a mixture of complex angular central Gaussians (Ito et al. 2016), guided by direction.

There is one class for each talker and a last one for the room. Each starts from what geometry predicts and keeps
that as a prior, so the classes never change places between frequencies.
"""

from dataclasses import dataclass

import numpy as np

from audition.array.kernels import invert, quadratic_forms, weighted_covariances
from audition.array.stft import TINY, Complex, Spectra, power
from audition.units import Floats

SCATTER = 0.7  # the diffuse share in a talker's prior
SENSOR_NOISE = 0.01
PRIOR_FRAMES = 20
LOADING = 1e-5


@dataclass(frozen=True)
class SpatialMixture:
    inverses: Complex  # (bin, class, microphone, microphone)
    log_determinants: Floats  # (bin, class)

    def masks(self, spectra: Spectra) -> Floats:
        """(bin, class, frame), summing to 1 over the classes."""
        return _posteriors(self._likelihoods(spectra, _norms(spectra))[0])

    def _likelihoods(self, spectra: Spectra, norms: Floats) -> tuple[Floats, Floats]:
        forms = np.maximum(quadratic_forms(spectra, self.inverses), np.float32(1e-3) * norms)
        scores = np.float32(-spectra.shape[2]) * np.log(forms) - self.log_determinants[..., None]
        scores -= scores.max(axis=1, keepdims=True)
        return np.exp(np.maximum(scores, -30, out=scores), out=scores), forms


def geometric_priors(steering: Complex, diffuse: Floats) -> Complex:
    """(bin, class, microphone, microphone) from steering vectors (bin, talker, microphone)."""
    room = diffuse[:, None] + SENSOR_NOISE * np.eye(steering.shape[2])
    talkers = steering[..., None] * steering[:, :, None].conj() + SCATTER * room
    return np.concatenate([talkers, room], axis=1).astype(np.complex64)


def fit_mixture(spectra: Spectra, priors: Complex, iterations: int) -> tuple[SpatialMixture, Floats]:
    """The mixture after so many EM steps, and its masks."""
    microphones, norms = spectra.shape[2], _norms(spectra)
    mixture = SpatialMixture(*invert(priors, LOADING))
    for _ in range(iterations):
        likelihoods, forms = mixture._likelihoods(spectra, norms)
        shapes = microphones * weighted_covariances(spectra, _posteriors(likelihoods) / forms) + PRIOR_FRAMES * priors
        shapes *= (microphones / np.einsum("fkmm->fk", shapes).real)[..., None, None]
        mixture = SpatialMixture(*invert(shapes, LOADING))
    return mixture, _posteriors(mixture._likelihoods(spectra, norms)[0])


def _norms(spectra: Spectra) -> Floats:
    return np.ascontiguousarray(np.einsum("tfm->ft", power(spectra))[:, None] + np.float32(TINY))


def _posteriors(likelihoods: Floats) -> Floats:
    """With class weights that vary in time and are shared by all frequencies, as a talker's pauses are."""
    sample = likelihoods[len(likelihoods) // 40 : len(likelihoods) * 5 // 8 : 2]
    weights = np.ones(likelihoods.shape[1:], np.float32)
    for _ in range(2):
        weighted = sample * weights
        weights = (weighted / weighted.sum(axis=1, keepdims=True)).mean(axis=0) + np.float32(1e-3)
    weighted = likelihoods * weights
    weighted /= weighted.sum(axis=1, keepdims=True)
    return weighted
