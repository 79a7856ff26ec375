"""One triggered input while it lasts: feeds the first pass, and says when the turn is over."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from audition.endpoint import Endpoint, find_endpoint
from audition.features.analysis import Analysis, analyse
from audition.hearing import Hearing
from audition.mft.first_pass import FirstPass
from audition.tape import Tape
from audition.units import FRAME_RATE, HOP, Decibels, Integers, Samples, Signal

AFTERTHOUGHT = 150  # frames of pause within which speech still continues the input before
LONGEST_SPEECH = 15 * FRAME_RATE
_LONGEST_NOISE = 10 * FRAME_RATE
_QUIET = 40  # frames below the trigger that end an input without speech
_SURELY_SPEECH = 14  # frames
_BENEFIT_OF_DOUBT = 25  # frames
ENOUGH_SPEECH = 60  # frames, from which the speech alone is judged and not the sounds around it


class OpenInput:
    """Frames are counted on the engine's clock. An afterthought reopens the input, as a further part of it."""

    def __init__(self, hearing: Hearing, tape: Tape, first: int, onset: int) -> None:
        self.hearing, self.tape, self.first_pass = hearing, tape, hearing.first_pass()
        self.first = self.part_first = first
        self.onset = onset  # of this part
        self.revises: str | None = None  # the id given to the parts before this one
        self.timings: dict[str, float] = defaultdict(float)
        self.crowded = False
        self.endpoint: Endpoint | None = None  # once this part has speech
        self._loud_frames = (first, first)  # the last two that may be the voice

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
            self.endpoint = None
            if len(self.speech()):
                frames, finished = self.tape.frames(self.first, end), self.first_pass.decoder.finished()
                self.endpoint = find_endpoint(self.speech(whole=True), frames, self.first, finished)

    def note_sound(self, frame: int, level: Decibels) -> None:
        """For each frame of this talker that stands above the trigger's floor, long before it is scored."""
        if self.endpoint is None or level > self.endpoint.return_level:
            self._loud_frames = (self._loud_frames[1], frame)

    @property
    def loud_until(self) -> int:
        """One loud frame is only a click."""
        return self._loud_frames[0] + 1

    @property
    def quiet_ahead(self) -> bool:
        """Whether the frames that are not yet scored plainly hold no voice."""
        return bool(self.endpoint and self.endpoint.plain and self.loud_until <= self.scored_until)

    @property
    def heard_until(self) -> int:
        """The end of the input, if it were closed now."""
        return self.fed_until if self.quiet_ahead else self.scored_until

    def pause(self, now: int) -> int:
        """For how long the voice is known to have stopped."""
        if self.endpoint is None or self.endpoint.voice_end == self.scored_until:
            return 0
        scored = self.scored_until - self.endpoint.voice_end
        if not self.endpoint.plain:
            return scored
        # A loud sound that the first pass does not take for speech may be an "um", so it gains a little time.
        quiet = now - max(self.endpoint.voice_end, self.loud_until) if self.quiet_ahead else 0
        return max(quiet, scored - _BENEFIT_OF_DOUBT)

    def final(self, refine: Callable[[Samples, Samples], Signal] | None) -> tuple[Signal, Analysis, FirstPass]:
        """The input so far, with its first pass. An array separates it better in hindsight, which is heard afresh."""
        first, end = self.first, self.heard_until
        if refine is None or (end - self.onset < 2 * _QUIET and not len(self.speech())):
            behind = end > self.scored_until
            first_pass = self.first_pass.as_if_ended(self.tape.own(first, end)) if behind else self.first_pass
            return self.tape.signal(first, end), self.tape.frames(first, end), first_pass
        signal, again = refine(first * HOP, end * HOP), self.hearing.first_pass()
        frames = analyse(signal)
        again.push(frames, self.tape.own(first, end), last=True)
        return signal, frames, again

    def speech(self, whole: bool = False) -> Integers:
        """(stretch, 2) first and end frames of the speech in this part, or in all parts."""
        return self.first_pass.speech(0 if whole else self.part_first - self.first) + self.first

    def surely_speech(self) -> bool:
        return bool(np.diff(self.speech()).sum() >= _SURELY_SPEECH)

    def over(self, now: int, last_active: int) -> bool:
        """`last_active` is the end of the last frame that stood above the trigger's floor."""
        if self.endpoint is None:
            return self.fed_until - last_active >= _QUIET
        died_away = self.endpoint.plain or self.endpoint.speech_end < self.scored_until
        return died_away and self.pause(now) >= self.endpoint.pause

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
