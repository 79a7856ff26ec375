"""Localisation by votes: each bin in which sound has just begun votes for a direction, and each frame has one winner.

Only the winner's margin counts. A wall's reflection gathers many votes, but always beside its talker's, so it never
wins; a real second talker wins the frames in which the first is quiet.
"""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from audition.array.geometry import Geometry, turn
from audition.array.kernels import add_covariances, each_frame, factorise, quadratic_forms
from audition.array.planes import Planes, kernel, mean_diagonal, no_triangles, to_planes, total_power
from audition.array.stft import TINY, Analyser, Framing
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
MEMORY = np.array([0.4, 0.6, 0.8, 1, 1, 1], np.float32) / 4.8  # weights of the last six frames' votes, oldest first
RIVAL_WEIGHT = 1.5
SETTLING: Samples = 8 * HOP


@lru_cache(maxsize=4)
def _templates(geometry: Geometry) -> tuple[Floats, Floats]:
    """What whitens a diffuse field (bin, M, M), and the unit steering vectors after it (bin, 2, M, direction)."""
    frequencies = FRAMING.frequencies[BAND]
    values, vectors = np.linalg.eigh(geometry.diffuse(frequencies) + LOADING * np.eye(len(geometry), dtype=np.float32))
    whitener = (vectors / np.sqrt(values)[:, None]) @ vectors.mT
    steering = geometry.steering(frequencies, geometry.azimuths, np.array(geometry.elevations)[:, None]) @ whitener
    steering /= np.linalg.norm(steering, axis=-1, keepdims=True)
    return np.ascontiguousarray(whitener), np.ascontiguousarray(np.stack([steering.real.mT, steering.imag.mT], axis=1))


class Onsets:
    """Finds the bins that rise above their recent past and above the steady noise, a fan's direction included."""

    def __init__(self, microphones: int) -> None:
        bins = BAND.stop - BAND.start
        self._recent = np.zeros(bins, np.float32)
        self._mcra = Mcra(bins)
        self._noise = no_triangles(1, microphones, bins)

    def push(self, spectra: Planes) -> NDArray[np.bool_]:
        """(frame, bin)."""
        level, rows = total_power(spectra) / spectra.shape[1], each_frame(spectra)
        recent = np.empty_like(level)
        for frame, now in enumerate(level):
            recent[frame], self._recent = self._recent, 0.8 * self._recent + 0.2 * now
        floor = self._mcra.push(level) + TINY
        # The covariance gives only the noise's shape; its power is MCRA's, which follows changes faster.
        self._noise *= 1 - len(spectra) / NOISE_FRAMES
        add_covariances(self._noise, spectra, rows, ((level < ABOVE_NOISE * floor) / floor)[:, None])
        size = mean_diagonal(self._noise) + TINY
        whitened = quadratic_forms(spectra, rows, factorise(self._noise, LOADING * size))[:, 0] * size / rows.shape[1]
        return np.asarray((level > RISE * recent) & (np.minimum(whitened, level) > ABOVE_NOISE * floor))


class VoteLocaliser:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._analyser = Analyser(FRAMING, len(geometry))
        self._onsets = Onsets(len(geometry))
        self._least_fit = 1 - CHANCE ** (1 / (len(geometry) - 1))
        self._azimuths = geometry.azimuths
        apart = np.abs(turn(self._azimuths[:, None], self._azimuths))
        width = geometry.spread(3200)
        self._blur = (np.exp(-0.5 * (apart / width) ** 2) * (apart < 6 * width)).astype(np.float32)
        self._rivals = apart > 10 + 2.5 * width
        self._elevations = np.array(geometry.elevations)
        # The votes of the last frames, as sums of weight, weight * frequency and weight * elevation.
        self._past: Floats = np.zeros((len(MEMORY) - 1, 3, len(self._azimuths)), np.float32)
        self._heard = 0

    def push(self, block: Channels, start: Samples) -> list[Bearing]:
        spectra = to_planes(self._analyser.push(block)[:, BAND].mT)
        votes = np.concatenate([self._past, self._vote(spectra)])
        self._past = votes[len(spectra) :]
        self._heard += len(block)
        if self._heard <= SETTLING:
            self._past[:] = 0
            return []
        remembered = sliding_window_view(votes, len(MEMORY), axis=0) @ MEMORY
        blurred = (remembered.reshape(-1, len(self._blur)) @ self._blur).reshape(remembered.shape)
        winners = blurred[:, 0].argmax(axis=1)
        rivals = (blurred[:, 0] * self._rivals[winners]).max(axis=1).tolist()
        bearings = []
        for frame, winner in enumerate(winners):
            weight, hertz, elevation = blurred[frame, :, winner].tolist()
            if (margin := weight - RIVAL_WEIGHT * rivals[frame]) > 0.02:
                # Many votes that agree fix a direction as a higher frequency would.
                spread = self._geometry.spread(hertz / weight * (1 + margin) ** 0.5)
                azimuth = float(self._azimuths[winner])
                bearings.append(Bearing(start + frame * HOP, azimuth, spread, margin, elevation / weight))
        return bearings

    def _vote(self, spectra: Planes) -> Floats:
        # Bin by bin, so that a bin's templates are fetched once.
        bins, frames = np.nonzero(self._onsets.push(spectra).T)
        directions, fits = best_matches(spectra, frames, bins, *_templates(self._geometry))
        weights = np.maximum(0, (fits - self._least_fit) / (1 - self._least_fit)) ** 2
        rows, columns = np.divmod(directions, len(self._azimuths))
        votes = np.zeros((len(spectra), 3, len(self._azimuths)), np.float32)
        for kind, value in enumerate([1, FRAMING.frequencies[BAND][bins], self._elevations[rows]]):
            np.add.at(votes[:, kind], (frames, columns), (weights * value).astype(np.float32))
        return votes


@kernel("Tuple((i8[::1], A1))(A4, i8[:], i8[:], A3, A4)")
def best_matches(
    spectra: Planes, frames: Integers, bins: Integers, whiteners: Floats, templates: Floats
) -> tuple[Integers, Floats]:
    """For each frame and bin, the template with the largest |a^H x|^2 for the whitened unit vector, and that value."""
    best, fits = np.empty(len(bins), np.int64), np.empty(len(bins), np.float32)
    microphones, directions = templates.shape[2:]
    real, imag = np.empty(directions, np.float32), np.empty(directions, np.float32)
    for i in range(len(bins)):
        t, f, norm = frames[i], bins[i], np.float32(0)
        real[:], imag[:] = 0, 0
        for m in range(microphones):
            x = y = np.float32(0)
            for n in range(microphones):
                x += whiteners[f, n, m] * spectra[t, n, 0, f]
                y += whiteners[f, n, m] * spectra[t, n, 1, f]
            norm += x * x + y * y
            for d in range(directions):
                real[d] += templates[f, 0, m, d] * x + templates[f, 1, m, d] * y
                imag[d] += templates[f, 0, m, d] * y - templates[f, 1, m, d] * x
        for d in range(directions):
            real[d] = real[d] * real[d] + imag[d] * imag[d]
        best[i] = real.argmax()
        fits[i] = real[best[i]] / norm
    return best, fits
