"""Localisation by MUSIC (Schmidt 1986; Takahashi et al. 2010, section 3.1).

A talker's steering vector lies in the span of the largest eigenvectors of the correlation matrix, so the reciprocal of
its distance from that span peaks at their direction.
"""

import numpy as np

from audition.array.geometry import Geometry
from audition.array.stft import TINY, Analyser, Complex, Framing, Spectra, power
from audition.array.tracker import Bearing
from audition.features.mcra import Mcra
from audition.units import HOP, Channels, Floats, Samples

FRAMING = Framing(512, HOP)
BAND = slice(FRAMING.band(800, 5000).start, FRAMING.band(800, 5000).stop, 2)
FRAMES = 16  # in a correlation matrix
MOST_SOURCES = 3
LEAST_EIGENVALUE = 0.1  # of the largest, for an eigenvector to count as a source's
ABOVE_NOISE = 3.0
FEWEST_BINS = 6
THRESHOLD = 1.2  # decibels by which a peak must stand out from its surroundings


def music_spectrum(spectra: Spectra, steering: Complex) -> Floats:
    """Decibels for each direction of `steering` (bin, direction, microphone), as the mean over the bins."""
    microphones = spectra.shape[2]
    values, vectors = np.linalg.eigh(spectra.transpose(1, 2, 0) @ spectra.transpose(1, 0, 2).conj())
    sources = min(MOST_SOURCES, microphones - 1)
    signal = vectors[..., -sources:] * (values[:, None, -sources:] > LEAST_EIGENVALUE * values[:, None, -1:])
    distance = 1 - power(steering.conj() @ signal).sum(axis=2) / microphones
    return np.asarray(10 * np.log10(np.mean(1 / (distance.clip(0) + 0.01), axis=0)))


class MusicLocaliser:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry, self._azimuths = geometry, geometry.azimuths
        self._analyser = Analyser(FRAMING, len(geometry))
        self._steering = geometry.steering(FRAMING.frequencies[BAND], self._azimuths)
        self._mcra = Mcra(len(self._steering))
        self._recent: Spectra = np.zeros((FRAMES, len(self._steering), len(geometry)), np.complex64)

    def push(self, block: Channels, start: Samples) -> list[Bearing]:
        spectra = self._analyser.push(block)[:, BAND]
        noise = self._mcra.push(power(spectra).mean(axis=2))[-1]
        self._recent = np.concatenate([self._recent, spectra])[-FRAMES:]
        loud = power(self._recent).mean(axis=(0, 2)) > ABOVE_NOISE * noise + TINY
        if loud.sum() < FEWEST_BINS:
            return []
        spectrum = music_spectrum(self._recent[:, loud], self._steering[loud])
        around = np.pad(spectrum, 1, "wrap" if self._geometry.broadside is None else "reflect")
        heights = spectrum - np.median(spectrum) - THRESHOLD
        peaks = np.flatnonzero((spectrum > around[:-2]) & (spectrum >= around[2:]) & (heights > 0))
        spread = self._geometry.spread(2500)
        return [
            Bearing(start, self._azimuths[peak], spread, float(heights[peak] * loud.mean()))
            for peak in sorted(peaks, key=lambda peak: -heights[peak])[:MOST_SOURCES]
        ]
