"""The recent past of the microphones."""

import numpy as np

from audition.array.stft import Framing, Spectra
from audition.units import RATE, Channels, Samples

LENGTH: Samples = 32 * RATE


class History:
    def __init__(self, channels: int, start: Samples) -> None:
        self.channels, self.start, self.now = channels, start, start
        self._ring = np.zeros((LENGTH, channels), np.float32)

    def push(self, block: Channels) -> None:
        at = self.now % LENGTH
        fitting = min(len(block), LENGTH - at)
        self._ring[at : at + fitting], self._ring[: len(block) - fitting] = block[:fitting], block[fitting:]
        self.now += len(block)

    def between(self, start: Samples, end: Samples) -> Channels:
        """Silence stands for what is forgotten or still to come."""
        samples = self._ring.take(np.arange(start, end), axis=0, mode="wrap")
        samples[: max(0, self.now - LENGTH - start, self.start - start)] = 0
        samples[max(0, self.now - start) :] = 0
        return samples

    def spectra(self, framing: Framing, start: Samples, end: Samples) -> Spectra:
        """The frames that begin at each hop from `start` up to `end`."""
        return framing.analyse(self.between(start, end + framing.overlap))
