"""Localisation by votes: each bin in which sound has just begun votes for a direction, and each frame has one winner.

Only the winner's margin counts. A wall's reflection gathers many votes, but always beside its talker's, so it never
wins; a real second talker wins the frames in which the first is quiet.
"""

from functools import lru_cache

import numpy as np
from scipy.signal import lfilter

from audition.array.geometry import Geometry, turn
from audition.array.kernels import best_matches, invert, quadratic_forms, weighted_covariances
from audition.array.stft import TINY, Analyser, Framing, Spectra, power
from audition.array.tracker import Bearing
from audition.features.mcra import Mcra
from audition.units import HOP, Channels, Floats, Integers, Samples

FRAMING = Framing(512, HOP)
BAND = FRAMING.band(400, 7000)
RISE = 3.0  # times a bin's recent power: the direct sound arrives before the room answers
ABOVE_NOISE = 3.0
CHANCE = 0.028  # that noise fits a given direction well enough to vote for it
LOADING = 0.3
NOISE_FRAMES = 100
MEMORY = np.array([0.4, 0.6, 0.8, 1, 1, 1]) / 4.8  # weights of a frame's votes and those of the five before it
RIVAL_WEIGHT = 1.5
SETTLING: Samples = 8 * HOP


@lru_cache(maxsize=4)
def _templates(geometry: Geometry) -> tuple[Floats, Floats]:
    """What whitens a diffuse field (bin, M, M), and the unit steering vectors after it, for `best_matches`."""
    frequencies = FRAMING.frequencies[BAND]
    values, vectors = np.linalg.eigh(geometry.diffuse(frequencies) + LOADING * np.eye(len(geometry), dtype=np.float32))
    whitener = (vectors / np.sqrt(values)[:, None]) @ vectors.mT
    steering = geometry.steering(frequencies, geometry.azimuths, np.array(geometry.elevations)[:, None]) @ whitener
    steering /= np.linalg.norm(steering, axis=-1, keepdims=True)
    return whitener, np.ascontiguousarray(np.stack([steering.real.mT, steering.imag.mT], axis=1))


class Onsets:
    """Finds the bins that rise above their recent past and above the steady noise, a fan's direction included."""

    def __init__(self, microphones: int) -> None:
        bins = BAND.stop - BAND.start
        self._recent = np.zeros((1, bins))
        self._mcra = Mcra(bins)
        self._noise = np.zeros((bins, 1, microphones, microphones), np.complex64)

    def push(self, spectra: Spectra) -> tuple[Integers, Integers]:
        """The frame and the bin of each."""
        level = power(spectra).mean(axis=2)
        recent, self._recent = lfilter([0, 0.2], [1, -0.8], level, axis=0, zi=self._recent)
        floor = self._mcra.push(level) + TINY
        # The covariance gives only the noise's shape; its power is MCRA's, which follows changes faster.
        quiet = (level < ABOVE_NOISE * floor) / floor
        self._noise *= 1 - len(spectra) / NOISE_FRAMES
        self._noise += weighted_covariances(spectra, np.ascontiguousarray(quiet.T[:, None], np.float32))
        size = np.einsum("fkmm->fk", self._noise).real / spectra.shape[2] + TINY
        inverse, _ = invert(self._noise / size[..., None, None], LOADING)
        whitened = quadratic_forms(spectra, inverse)[:, 0].T / spectra.shape[2]
        frames, bins = np.nonzero((level > RISE * recent) & (np.minimum(whitened, level) > ABOVE_NOISE * floor))
        return frames, bins


class VoteLocaliser:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._analyser = Analyser(FRAMING, len(geometry))
        self._onsets = Onsets(len(geometry))
        self._least_fit = 1 - CHANCE ** (1 / (len(geometry) - 1))
        self._azimuths = geometry.azimuths
        apart = np.abs(turn(self._azimuths[:, None], self._azimuths))
        width = geometry.spread(3200)
        self._blur = np.exp(-0.5 * (apart / width) ** 2)
        self._rivals = apart > 10 + 2.5 * width
        # The votes of the last frames, as sums of weight, weight * frequency and weight * elevation.
        self._past: Floats = np.zeros((len(MEMORY) - 1, 3, len(self._azimuths)))
        self._heard = 0

    def push(self, block: Channels, start: Samples) -> list[Bearing]:
        spectra = np.ascontiguousarray(self._analyser.push(block)[:, BAND])
        votes = np.concatenate([self._past, self._vote(spectra)])
        self._past = votes[len(spectra) :]
        self._heard += len(block)
        if self._heard <= SETTLING:
            self._past[:] = 0
            return []
        remembered = sum(weight * votes[age : age + len(spectra)] for age, weight in enumerate(MEMORY))
        bearings = []
        for frame, (weights, hertz, elevations) in enumerate(remembered @ self._blur):
            winner = weights.argmax()
            margin = weights[winner] - RIVAL_WEIGHT * weights[self._rivals[winner]].max()
            if margin > 0.02:
                # Many votes that agree fix a direction as a higher frequency would.
                spread = self._geometry.spread(hertz[winner] / weights[winner] * np.sqrt(1 + margin))
                elevation = elevations[winner] / weights[winner]
                bearings.append(Bearing(start + frame * HOP, self._azimuths[winner], spread, margin, elevation))
        return bearings

    def _vote(self, spectra: Spectra) -> Floats:
        whitener, templates = _templates(self._geometry)
        frames, bins = self._onsets.push(spectra)
        vectors = np.einsum("im,imn->in", spectra[frames, bins], whitener[bins])
        directions, fits = best_matches(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), bins, templates)
        weights = np.maximum(0, (fits - self._least_fit) / (1 - self._least_fit)) ** 2
        rows, columns = np.divmod(directions, len(self._azimuths))
        votes = np.zeros((len(spectra), 3, len(self._azimuths)))
        for kind, value in enumerate([1, FRAMING.frequencies[BAND][bins], np.array(self._geometry.elevations)[rows]]):
            np.add.at(votes[:, kind], (frames, columns), weights * value)
        return votes
