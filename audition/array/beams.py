"""The default separator: spatial masks, then one beam for each talker, fitted to a stretch of sound."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audition.array.cacgmm import SpatialMixture, fit_mixture, geometric_priors
from audition.array.geometry import Geometry
from audition.array.kernels import weighted_covariances
from audition.array.mvdr import mvdr_weights
from audition.array.stft import TINY, Complex, Framing, Spectra, power
from audition.array.tracker import Track
from audition.units import HOP, Floats

FRAMING = Framing(8 * HOP, 2 * HOP)
SPEECH_BAND = FRAMING.band(200, 6000)
EMPHASIS = 1 / (FRAMING.frequencies[SPEECH_BAND].astype(np.float32) + 500)  # roughly equal weight for each mel
LEAST_SHARE = 0.35  # of a beam's sound that is its talker's own
LEAST_CONTRAST = 1.2  # against the beam's usual residue
LEAST_GAIN = 0.4
RANGE = 2e-3  # below a talker's loudest, sound is the room's tail


@dataclass(frozen=True)
class Beams:
    talkers: tuple[int, ...]
    mixture: SpatialMixture
    weights: Complex  # (bin, talker, microphone)
    residue: Floats  # (bin, talker): the mean power in a beam that is not its talker's
    loudest: Floats  # (talker,) contrast

    def apply(self, spectra: Spectra) -> tuple[Spectra, Floats]:
        """The outputs (frame, bin, talker), and a clarity (frame, talker) that is above 1 where one surely sounds."""
        outputs, masks = _steer(self.weights, spectra), self.mixture.masks(spectra)
        own, total = _contrasts(outputs, masks, self.residue)
        least = np.maximum(LEAST_CONTRAST, RANGE * self.loudest)[:, None]
        return _without_others(outputs, masks), np.asarray(own / np.maximum(LEAST_SHARE * total, least)).T


def fit_beams(spectra: Spectra, geometry: Geometry, tracks: Sequence[Track]) -> Beams:
    """Quickly, for sound that is still to come."""
    mixture, masks, weights = _fit(spectra, geometry, tracks, iterations=1)
    outputs, foreign = _steer(weights, spectra), 1 - masks[:, :-1]
    residue = (power(outputs) * foreign).sum(axis=2) / (foreign.sum(axis=2) + 1) + np.float32(TINY)
    loudest = _contrasts(outputs, masks, residue)[0].max(axis=1)
    return Beams(tuple(track.talker for track in tracks), mixture, weights, residue, loudest)


def separate_whole(spectra: Spectra, geometry: Geometry, tracks: Sequence[Track]) -> Spectra:
    """Thoroughly, for sound that is all there: (frame, bin, talker)."""
    _, masks, weights = _fit(spectra, geometry, tracks, iterations=3)
    return _without_others(_steer(weights, spectra), masks)


def _fit(
    spectra: Spectra, geometry: Geometry, tracks: Sequence[Track], iterations: int
) -> tuple[SpatialMixture, Floats, Complex]:
    steering = geometry.steering(FRAMING.frequencies, [t.azimuth for t in tracks], [t.elevation for t in tracks])
    priors = geometric_priors(steering, geometry.diffuse(FRAMING.frequencies))
    mixture, masks = fit_mixture(spectra, priors, iterations)
    return mixture, masks, mvdr_weights(weighted_covariances(spectra, masks), steering)


def _steer(weights: Complex, spectra: Spectra) -> Complex:
    return np.asarray(weights.conj() @ spectra.transpose(1, 2, 0))


def _without_others(outputs: Complex, masks: Floats) -> Spectra:
    """Turns down the bins that other talkers own, but not the room's: that would only distort a lone talker."""
    return (np.sqrt(np.maximum(masks[:, :-1] + masks[:, -1:], LEAST_GAIN**2)) * outputs).transpose(2, 0, 1)


def _contrasts(outputs: Complex, masks: Floats, residue: Floats) -> tuple[Floats, Floats]:
    """(talker, frame): the power of each beam over its residue; the talker's own part, and the whole."""
    contrast = power(outputs[SPEECH_BAND]) * (EMPHASIS[:, None] / EMPHASIS.sum() / residue[SPEECH_BAND])[..., None]
    return (contrast * masks[SPEECH_BAND, :-1]).sum(axis=0), contrast.sum(axis=0)
