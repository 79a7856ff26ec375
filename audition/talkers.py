"""The seam between a front end, which turns microphones into talkers, and the listener of each talker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from audition.units import Channels, Degrees, Frames, Samples, Signal


@dataclass(frozen=True)
class TalkerBlock:
    """The next stretch of one talker's stream: contiguous with the last, and a whole number of hops long."""

    talker: int
    start: Samples
    signal: Signal
    azimuth: Degrees | None = None
    reliability: Frames | None = None  # (hop, 257) in [0, 1]; None takes it from the local SNR
    last: bool = False  # the stream ends here; the same talker may begin a new one later
    # (hop,): whether this talker is making sound. It stands in for the trigger's level, which leakage would fool.
    sounding: NDArray[np.bool_] | None = None
    # Samples `start` to `end` of the stream, separated again with all that has been learnt since they were sent.
    refine: Callable[[Samples, Samples], Signal] | None = None
    crowded: bool = False  # more people are talking than the array can tell apart


class FrontEnd(Protocol):
    def push(self, microphones: Channels) -> list[TalkerBlock]:
        """Take a whole number of hops. Output may lag, and a new talker may come with a backlog."""

    def hold(self, held: bool) -> list[TalkerBlock]:
        """Hold-to-talk was pressed or released. What is sent now belongs to the press."""

    def finish(self) -> list[TalkerBlock]:
        """End every stream."""


class OneMicrophone:
    """One talker, who is whatever the microphone hears."""

    def __init__(self) -> None:
        self._clock = 0

    def push(self, microphones: Channels) -> list[TalkerBlock]:
        start, self._clock = self._clock, self._clock + len(microphones)
        return [TalkerBlock(0, start, microphones[:, 0])]

    def hold(self, held: bool) -> list[TalkerBlock]:
        return []

    def finish(self) -> list[TalkerBlock]:
        return []
