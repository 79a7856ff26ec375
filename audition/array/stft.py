"""Streaming short-time spectra. Frame t ends at sample (t + 1) * hop, so the first frames begin before the stream."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from audition.units import RATE, Channels, Floats, Samples, Signal

Complex: TypeAlias = NDArray[np.complexfloating[Any, Any]]
Spectra: TypeAlias = Complex  # (frame, bin) or (frame, bin, channel)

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

    def band(self, low_hertz: float, high_hertz: float) -> slice:
        return slice(round(low_hertz * self.size / RATE), round(high_hertz * self.size / RATE))

    def analyse(self, samples: Signal | Channels) -> Spectra:
        """Every whole frame of the samples."""
        frames = sliding_window_view(samples, self.size, axis=0)[:: self.hop]
        return np.moveaxis(np.asarray(fft.rfft(frames * self.window)), -1, 1)

    def synthesise(self, spectra: Spectra) -> Signal:
        """One hop for each frame, from where the first frame begins. The first `overlap` samples are incomplete."""
        pieces = -(-self.size // self.hop)
        padding = (0, pieces * self.hop - self.size)
        gain = (np.pad(self.window, padding).reshape(pieces, self.hop) ** 2).sum(axis=0)
        frames = np.pad(fft.irfft(spectra, self.size) * self.window, ((0, 0), padding)).reshape(-1, pieces, self.hop)
        hops = np.zeros((len(spectra) + pieces, self.hop), np.float32)
        for piece in range(pieces):
            hops[piece : piece + len(spectra)] += frames[:, piece]
        signal: Signal = (hops[: len(spectra)] / gain).ravel()
        return signal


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
        self._tail: Spectra = np.zeros((framing.size // framing.hop, len(framing.frequencies)), np.complex64)

    def push(self, spectra: Spectra) -> Signal:
        """One hop for each frame: the one that the frame begins with."""
        frames = np.concatenate([self._tail, spectra], dtype=np.complex64)
        self._tail = frames[len(spectra) :]
        return self._framing.synthesise(frames)[len(self._tail) * self._framing.hop :]


def power(spectra: Complex) -> Floats:
    return spectra.real**2 + spectra.imag**2
