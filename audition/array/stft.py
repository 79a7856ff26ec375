"""Streaming short-time spectra. Frame t ends at sample (t + 1) * hop, so the first frames begin before the stream."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from audition.units import RATE, Channels, Floats, Samples, Signal

type Complex = NDArray[np.complexfloating[Any, Any]]
type Spectra = Complex  # (frame, bin) or (frame, bin, channel)

TINY = 1e-12  # far below the power of any real recording


@dataclass(frozen=True)
class Framing:
    size: Samples
    hop: Samples

    @property
    def overlap(self) -> Samples:
        return self.size - self.hop

    @cached_property
    def frequencies(self) -> Floats:
        return np.fft.rfftfreq(self.size, 1 / RATE)

    @cached_property
    def window(self) -> Floats:
        return np.hanning(self.size + 1)[:-1].astype(np.float32)

    def floor(self, time: Samples) -> Samples:
        return time // self.hop * self.hop

    def band(self, low_hertz: float, high_hertz: float) -> slice:
        return slice(round(low_hertz * self.size / RATE), round(high_hertz * self.size / RATE))

    def analyse(self, samples: Signal | Channels) -> Spectra:
        """Every whole frame of the samples."""
        frames = sliding_window_view(np.ascontiguousarray(samples.T), self.size, axis=-1)[..., :: self.hop, :]
        spectra = np.asarray(fft.rfft(frames * self.window))
        return spectra if samples.ndim == 1 else spectra.transpose(1, 2, 0)

    def synthesise(self, spectra: Spectra) -> Signal:
        """One hop for each frame, from where the first frame begins. The first `overlap` samples are incomplete."""
        return Synthesiser(self).push(spectra)

    def frames(self, spectra: Spectra) -> Floats:
        """(frame, sample), ready to be added up. Bins left off at the top count as silent."""
        return np.asarray(fft.irfft(spectra, self.size) * self._synthesis_window)

    @cached_property
    def _synthesis_window(self) -> Floats:
        places = np.arange(self.size) % self.hop
        return (self.window / np.bincount(places, self.window**2)[places]).astype(np.float32)


class Analyser:
    def __init__(self, framing: Framing, channels: int) -> None:
        self._framing = framing
        self._tail: Channels = np.zeros((framing.overlap, channels), np.float32)

    def push(self, block: Channels) -> Spectra:
        """Take a whole number of the framing's hops; give one frame for each."""
        samples = np.concatenate([self._tail, block], dtype=np.float32)
        self._tail = samples[len(block) :]
        return self._framing.analyse(samples)


class Synthesiser:
    def __init__(self, framing: Framing) -> None:
        self._framing = framing
        self._tail: Signal = np.zeros(framing.overlap, np.float32)

    def push(self, spectra: Spectra) -> Signal:
        """One hop for each frame: the one that the frame begins with."""
        frames, hop = self._framing.frames(spectra), self._framing.hop
        signal = np.concatenate([self._tail, np.zeros(len(frames) * hop, np.float32)])
        for index, frame in enumerate(frames):
            signal[index * hop :][: len(frame)] += frame
        signal, self._tail = np.split(signal, [len(frames) * hop])
        return signal


def power(spectra: Complex) -> Floats:
    return spectra.real**2 + spectra.imag**2
