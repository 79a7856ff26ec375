"""The last half minute of a talker's stream, addressed by the frame's number on the engine's clock."""

import numpy as np
from numpy.typing import NDArray

from audition.features.analysis import FRAME, Analysis
from audition.units import FRAME_RATE, HOP, Signal

LENGTH = 36 * FRAME_RATE
_OWN_SPREAD = 10  # frames; the quiet parts of a word lie this near its loud ones


class Tape:
    def __init__(self) -> None:
        self._samples = np.zeros((LENGTH, HOP), np.float32)
        self._frames = np.zeros(LENGTH, FRAME)
        self._own = np.zeros(LENGTH, bool)

    def record(self, first: int, signal: Signal, frames: Analysis) -> None:
        places = np.arange(first, first + len(frames)) % LENGTH
        self._samples[places], self._frames[places] = signal.reshape(-1, HOP), frames

    def mark(self, frame: int, own: bool) -> None:
        """Whether the frame may hold this talker, rather than echo, a neighbour or a television."""
        self._own[frame % LENGTH] = own

    def signal(self, first: int, end: int) -> Signal:
        return self._samples[np.arange(first, end) % LENGTH].ravel()

    def frames(self, first: int, end: int) -> Analysis:
        return self._frames[np.arange(first, end) % LENGTH]

    def own(self, first: int, end: int) -> NDArray[np.bool_]:
        marks = np.pad(self._own[np.arange(first, end) % LENGTH], _OWN_SPREAD)
        return np.convolve(marks, np.ones(2 * _OWN_SPREAD + 1), "valid") >= 3
