"""One triggered input while it lasts: feeds the first pass, and says when the turn is over."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from audition.endpoint import ending_pause
from audition.features.analysis import Analysis, analyse
from audition.hearing import Hearing
from audition.mft.first_pass import FirstPass
from audition.tape import Tape
from audition.units import FRAME_RATE, HOP, Integers, Samples, Signal

AFTERTHOUGHT = 150  # frames of pause within which speech still continues the input before
LONGEST_SPEECH = 15 * FRAME_RATE
_LONGEST_NOISE = 10 * FRAME_RATE
_QUIET = 40  # frames below the trigger that end an input without speech
_SURELY_SPEECH = 14  # frames


class OpenInput:
    """Frames are counted on the engine's clock. An afterthought reopens the input, as a further part of it."""

    def __init__(self, hearing: Hearing, tape: Tape, first: int, onset: int) -> None:
        self.hearing, self.tape, self.first_pass = hearing, tape, hearing.first_pass()
        self.first = self.part_first = first
        self.onset = onset  # of this part
        self.revises: str | None = None  # the id given to the parts before this one
        self.timings: dict[str, float] = defaultdict(float)
        self.crowded = False

    @property
    def fed_until(self) -> int:
        return self.first + self.first_pass.fed

    @property
    def scored_until(self) -> int:
        return self.first + self.first_pass.frames

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.timings[stage] += 1000 * (time.perf_counter() - began)

    def feed(self, end: int, last: bool = False) -> None:
        with self.timing("first_pass"):
            self.first_pass.push(self.tape.frames(self.fed_until, end), self.tape.own(self.first, end), last)

    def final(self, refine: Callable[[Samples, Samples], Signal] | None) -> tuple[Signal, Analysis, FirstPass]:
        """The input so far, with its first pass. An array separates it better in hindsight, which is heard afresh."""
        first, end = self.first, self.scored_until
        if refine is None or (end - self.onset < 2 * _QUIET and not len(self.speech())):
            return self.tape.signal(first, end), self.tape.frames(first, end), self.first_pass
        signal, again = refine(first * HOP, end * HOP), self.hearing.first_pass()
        frames = analyse(signal)
        again.push(frames, self.tape.own(first, end), last=True)
        return signal, frames, again

    def speech(self, whole: bool = False) -> Integers:
        """(stretch, 2) first and end frames of the speech in this part, or in all parts."""
        return self.first_pass.speech(0 if whole else self.part_first - self.first) + self.first

    def surely_speech(self) -> bool:
        return bool(np.diff(self.speech()).sum() >= _SURELY_SPEECH)

    def over(self, last_active: int) -> bool:
        """`last_active` is the end of the last frame that stood above the trigger's floor."""
        if not len(self.speech()):
            return self.fed_until - last_active >= _QUIET
        speech = self.speech(whole=True)
        longest_pause = int(np.max(speech[1:, 0] - speech[:-1, 1], initial=0))
        return bool(
            self.scored_until - speech[-1, 1] >= ending_pause(self.first_pass.decoder.finished(), longest_pause)
        )

    def endless(self) -> bool:
        speech = self.speech(whole=True)
        limit = speech[0, 0] + LONGEST_SPEECH if len(speech) else self.first + _LONGEST_NOISE
        return bool(self.fed_until > limit)

    def can_be_continued(self, frame: int) -> bool:
        """Whether speech that starts at this frame is an afterthought to the parts that are closed."""
        closed = self.speech(whole=True)
        closed = closed[closed[:, 0] < self.part_first]
        return bool(
            len(closed) and frame - closed[-1, 1] <= AFTERTHOUGHT and frame - closed[0, 0] < LONGEST_SPEECH - 400
        )
