"""The whole way from microphones to `Heard`, for one stream. Synchronous, so a replay is deterministic."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from audition import tape
from audition.heard import Event
from audition.hearing import Hearing
from audition.listener import Attention, Listener
from audition.talkers import FrontEnd, TalkerBlock
from audition.units import HOP, RATE, Channels, Signal

if TYPE_CHECKING:
    from audition.echo import EchoCanceller


class Ear:
    def __init__(self, hearing: Hearing, front_end: FrontEnd) -> None:
        self._attention, self._front_end = Attention(hearing), front_end
        self._listeners: dict[int, Listener] = {}
        self._waiting: Channels | None = None  # less than a hop; the playback is its last channel
        self._canceller: EchoCanceller | None = None
        self._lagging = 0  # samples of the canceller's output that precede the stream, or were taken early
        self._pending: list[Event] = []
        self._echo = np.zeros(tape.LENGTH, bool)
        self._frames = 0

    def use(self, hearing: Hearing) -> None:
        """New content or models, from the next input on."""
        self._attention.hearing = hearing

    def expect(self, phrases: Iterable[str]) -> None:
        """Favour these whole utterances, such as the answers to a question just asked."""
        self._attention.expected = [tuple(phrase.split()) for phrase in phrases]

    def hold(self, held: bool) -> None:
        """Hold-to-talk: while held, an input stays open, and the rejector has no say on it."""
        self._pending += self._hand_on(self._front_end.hold(held))
        self._attention.held = held

    def push(self, microphones: Channels, playback: Signal | None = None) -> list[Event]:
        """Blocks of any length. `playback` is what the loudspeaker was given meanwhile, in every call or in none."""
        if playback is not None and self._waiting is None:
            from audition.echo import LAG, EchoCanceller

            self._canceller, self._lagging = EchoCanceller(microphones.shape[1]), LAG
        block = np.column_stack([microphones, np.zeros(len(microphones)) if playback is None else playback])
        block = np.vstack([block[:0] if self._waiting is None else self._waiting, block], dtype=np.float32)
        whole = len(block) // HOP * HOP
        self._waiting = block[whole:]
        events, self._pending = self._pending, []
        for start in range(0, whole, RATE):
            events += self._hear(block[start : min(start + RATE, whole)])
        return events

    def finish(self) -> list[Event]:
        """The stream is over: close what is open."""
        events, self._pending = self._pending + self._hand_on(self._front_end.finish()), []
        while self._listeners:
            events += self._listeners.popitem()[1].finish()
        return events

    def _hear(self, block: Channels) -> list[Event]:
        microphones, echo = block[:, :-1], np.zeros(len(block) // HOP, bool)
        if self._canceller:
            microphones, echo = self._canceller.push(microphones, block[:, -1])
            early = min(self._lagging, len(microphones))
            microphones, echo, self._lagging = microphones[early:], echo[early // HOP :], self._lagging - early
            if (untouched := self._canceller.untouched) is not None:  # a reply need not wait for these
                microphones, self._lagging = np.vstack([microphones, untouched[self._lagging :]]), len(untouched)
                echo = np.append(echo, np.zeros(len(microphones) // HOP - len(echo), bool))
        self._echo[np.arange(self._frames, self._frames + len(echo)) % tape.LENGTH] = echo
        self._frames += len(echo)
        return self._hand_on(self._front_end.push(microphones)) if len(echo) else []

    def _hand_on(self, blocks: Iterable[TalkerBlock]) -> list[Event]:
        events = []
        for block in blocks:
            if block.talker not in self._listeners:
                self._listeners[block.talker] = Listener(self._attention, block)
            frames = np.arange(len(block.signal) // HOP) + block.start // HOP
            events += self._listeners[block.talker].push(block, self._echo[frames % tape.LENGTH])
            if block.last:
                events += self._listeners.pop(block.talker).finish()
        return events
