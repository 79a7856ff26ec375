"""Follows one talker's stream: opens an input when the trigger fires, and closes it when the turn is over."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from audition.closing import close
from audition.features.analysis import Analyser
from audition.heard import Event, Guessed, Heard, Opened, Speaking
from audition.hearing import Hearing
from audition.mft.network import STRIDE
from audition.open_input import ENOUGH_SPEECH, OpenInput
from audition.recognition import Words
from audition.talkers import TalkerBlock
from audition.tape import Tape
from audition.trigger import Habituation, above_floor, level
from audition.units import HOP

PRE_ROLL = 35  # frames
_SETTLING = 90  # frames
_OPENING = 4  # active frames among the last eight
# Frames scored at a time. Large batches are cheaper; small ones notice the start of speech and its end sooner.
_BATCH, _WATCHFUL_BATCH = 6 * STRIDE, 2 * STRIDE
# An input is recognised during its last pause: once that is this long, and the turn's end at most this far off.
_GUESSING_PAUSE, _GUESSING_LEAD = 12, 21
_AFTER_VOICE = 8  # frames that a guess must have heard past the voice's end


@dataclass
class Attention:
    """What the engine sets, for all talkers."""

    hearing: Hearing
    expected: list[Words] = field(default_factory=list)
    held: bool = False


@dataclass(frozen=True)
class _Guess:
    """What the open input comes to, unless the voice returns."""

    heard: Heard
    until: int


class Listener:
    def __init__(self, attention: Attention, block: TalkerBlock) -> None:
        """`block` is the first of the stream, still to be pushed."""
        self._attention, self._block = attention, block
        self._analyser, self._tape, self._habituation = Analyser(), Tape(), Habituation()
        self._now = self._earliest = self._last_active = block.start // HOP
        self._recent = 0  # one bit a frame: was it active?
        self._open: OpenInput | None = None
        self._closed: OpenInput | None = None  # the last accepted input, for an afterthought
        self._guess: _Guess | None = None
        self._announced = self._held = False
        self._first_blocks: list[tuple[TalkerBlock, NDArray[np.bool_]]] | None = []

    def push(self, block: TalkerBlock, echo: NDArray[np.bool_]) -> list[Event]:
        """`echo` marks the block's frames that hold nothing but the kiosk's own voice."""
        if self._first_blocks is None or block.sounding is not None:
            return self._hear(block, echo)
        self._first_blocks.append((block, echo))
        return self._settle() if block.start + len(block.signal) >= (self._now + _SETTLING) * HOP else []

    def _settle(self) -> list[Event]:
        """A stream may begin in mid-word, so the noise floor starts from the quietest moment of its beginning."""
        waiting, self._first_blocks = self._first_blocks, None
        if not waiting:
            return []
        self._analyser.start_from(np.concatenate([block.signal for block, _ in waiting])[: _SETTLING * HOP])
        return [event for block, echo in waiting for event in self._hear(block, echo)]

    def _hear(self, block: TalkerBlock, echo: NDArray[np.bool_]) -> list[Event]:
        self._block, events = block, []
        frames = self._analyser.push(block.signal, block.reliability)
        self._tape.record(self._now, block.signal, frames)
        sounding = above_floor(frames) if block.sounding is None else block.sounding
        own = ~echo if block.sounding is None else ~echo & sounding
        for frame_level, is_sounding, is_own in zip(
            level(frames).tolist(), sounding.tolist(), own.tolist(), strict=True
        ):
            is_own &= self._habituation.stands_out(frame_level, is_sounding)
            self._tape.mark(self._now, is_own or self._attention.held)
            self._now += 1
            self._recent = (self._recent << 1 | (is_own and is_sounding)) & 0xFF
            if self._recent.bit_count() >= _OPENING:
                self._last_active = self._now
            if self._open:
                if is_own and is_sounding:
                    self._open.note_sound(self._now - 1, frame_level)
                events += self._follow(self._open)
            elif self._last_active == self._now or self._attention.held:
                events.append(self._begin())
        return events

    def finish(self) -> list[Event]:
        events = self._settle()
        if self._open:
            self._open.feed(self._now, last=True)
            events.append(self._end(self._open))
        return events

    def _begin(self) -> Opened:
        onset, earlier = max(self._now - self._recent.bit_length(), self._earliest), self._closed
        if earlier and earlier.hearing is self._attention.hearing and earlier.can_be_continued(onset):
            self._open, earlier.onset = earlier, onset
        else:
            self._open = OpenInput(self._attention.hearing, self._tape, max(onset - PRE_ROLL, self._earliest), onset)
        self._announced = self._held = False
        return Opened(self._block.talker, onset * HOP)

    def _follow(self, opened: OpenInput) -> list[Event]:
        self._held |= self._attention.held
        opened.crowded |= self._block.crowded
        due = (self._now - opened.fed_until) // STRIDE * STRIDE
        events = self._feed(opened, due) if due and due >= self._batch(opened) else []
        if opened is not self._open or self._going_on():
            return events
        if opened.over(self._now, self._last_active):
            events.append(self._end(opened))
        elif self._time_to_guess(opened):
            self._guess = _Guess(self._close(opened), opened.heard_until)
            events.append(Guessed(self._guess.heard))
        return events

    def _batch(self, opened: OpenInput) -> int:
        if not self._announced and self._now - opened.onset < 50:
            return _WATCHFUL_BATCH
        if not (endpoint := opened.endpoint):
            return _BATCH if self._now - self._last_active < 10 else 2 * _WATCHFUL_BATCH
        if pause := opened.pause(self._now):
            return _WATCHFUL_BATCH if endpoint.pause - pause < 2 * _GUESSING_LEAD else _BATCH
        if self._now - opened.loud_until < _GUESSING_PAUSE:
            return _BATCH
        return STRIDE if endpoint.plain else _WATCHFUL_BATCH  # the voice's end is about to be scored

    def _feed(self, opened: OpenInput, due: int) -> list[Event]:
        opened.feed(opened.fed_until + due)
        if opened.revises and not len(opened.speech()) and not opened.can_be_continued(opened.scored_until - 10):
            first = max(opened.onset - PRE_ROLL, self._earliest)  # too late for an afterthought: it stands alone
            self._open, self._closed = OpenInput(opened.hearing, self._tape, first, opened.onset), None
            return []
        events: list[Event] = []
        if not self._announced and opened.surely_speech():
            self._announced = True
            events.append(Speaking(self._block.talker, self._now * HOP))
        if opened.endless():
            if not self._held:
                self._habituation.get_used_to(level(self._tape.frames(opened.first, self._now)))
            events.append(self._end(opened, endless=True))
        return events

    def _time_to_guess(self, opened: OpenInput) -> bool:
        """Short inputs are quick to recognise, and the rejector needs all there is of them."""
        if not opened.endpoint or self._held or self._standing_guess(opened):
            return False
        ripe = opened.pause(self._now) >= max(_GUESSING_PAUSE, opened.endpoint.pause - _GUESSING_LEAD)
        heard_enough = opened.heard_until >= opened.endpoint.voice_end + _AFTER_VOICE
        return ripe and heard_enough and bool(np.diff(opened.speech()).sum() >= ENOUGH_SPEECH)

    def _standing_guess(self, opened: OpenInput) -> Heard | None:
        guess, endpoint = self._guess, opened.endpoint
        return guess.heard if guess and endpoint and guess.until >= endpoint.voice_end + _AFTER_VOICE else None

    def _close(self, opened: OpenInput, endless: bool = False) -> Heard:
        return close(opened, self._block, self._attention.expected, self._held, endless)

    def _going_on(self) -> bool:
        """An array knows better than the first pass whether its talker is still making sound."""
        return self._attention.held or (self._block.sounding is not None and self._now - self._last_active < 15)

    def _end(self, opened: OpenInput, endless: bool = False) -> Event:
        guess = self._standing_guess(opened)
        if guess and not (guess.rejection or endless or self._held):
            heard = replace(guess, crowded=opened.crowded)
        else:
            heard = self._close(opened, endless)
        speech = opened.speech()
        self._earliest = int(speech[-1, 1]) if len(speech) else max(self._earliest, opened.scored_until - PRE_ROLL)
        self._open, self._closed, self._guess, self._recent = None, None, None, 0
        if not heard.rejection:
            self._closed, opened.revises, opened.part_first = opened, heard.id, opened.scored_until
            opened.endpoint = None
            opened.timings.clear()
        return heard
