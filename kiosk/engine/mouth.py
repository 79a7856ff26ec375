"""The one queue that owns the loudspeaker. A reply is shown as its turn comes, so the captions follow the voice."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from dialogue.turn import EndVisit
from kiosk.events import Event, Replied, VisitEnded
from kiosk.sound.messages import Clear, Clip, Pause, Play

SENTENCE_GAP = 0.25  # seconds


class Loudspeaker(Protocol):
    def render(self, speech: str, speed: float) -> list[Future[Clip | None]]:
        """One clip a sentence."""

    def prepare(self, speech: str, speed: float) -> None:
        """This will probably be rendered next."""

    def send(self, command: Play | Pause | Clear) -> None: ...


class NoLoudspeaker:
    """For a replay: every reply is over as soon as it begins."""

    def render(self, speech: str, speed: float) -> list[Future[Clip | None]]:
        return []

    def prepare(self, speech: str, speed: float) -> None:
        pass

    def send(self, command: Play | Pause | Clear) -> None:
        pass


@dataclass(eq=False)
class Utterance:
    shown: Replied
    clips: deque[Future[Clip | None]] = field(default_factory=deque)  # those not yet sent to the loudspeaker
    volume: float = 1.0
    input_id: str | None = None
    talker: int | None = None  # None is everybody
    azimuth: float | None = None
    begun: bool = False
    last_sent: int = 0  # the number of the clip


class Mouth:
    def __init__(self, loudspeaker: Loudspeaker, emit: Callable[[Event], None], on_done: Callable[[], None]) -> None:
        self.loudspeaker = loudspeaker
        self._emit = emit
        self._on_done = on_done
        self._queue: list[Utterance] = []
        self._paused = False
        self._sent = 0
        self._finished = 0

    @property
    def current(self) -> Utterance | None:
        return self._queue[0] if self._queue else None

    @property
    def waiting(self) -> int:
        return len(self._queue[1:])

    def owes_reply(self, talker: int) -> bool:
        """Whether a reply to this talker still waits behind another's."""
        return any(utterance.talker == talker for utterance in self._queue[1:])

    def say(self, utterance: Utterance) -> None:
        self._queue.append(utterance)

    def cancel(self, which: Callable[[Utterance], bool]) -> None:
        for utterance in [utterance for utterance in self._queue if which(utterance)]:
            if utterance.last_sent:
                self.loudspeaker.send(Clear())
            for clip in utterance.clips:
                clip.cancel()
            self._remove(utterance)

    def pause(self, paused: bool) -> None:
        if paused != self._paused:
            self._paused = paused
            self.loudspeaker.send(Pause(paused))

    def played_up_to(self, number: int) -> None:
        self._finished = max(self._finished, number)

    def advance(self) -> None:
        """Send each sentence on as soon as it is ready."""
        while utterance := self.current:
            if not utterance.begun:
                utterance.begun = True
                self._emit(utterance.shown)
            while utterance.clips and utterance.clips[0].done():
                if clip := utterance.clips.popleft().result():
                    self._play(utterance, clip)
            if utterance.clips or utterance.last_sent > self._finished:
                return
            self._remove(utterance)

    def _play(self, utterance: Utterance, clip: Clip) -> None:
        gap = round(SENTENCE_GAP * clip.rate) if utterance.last_sent else 0
        utterance.last_sent = self._sent = self._sent + 1
        self.loudspeaker.send(Play(self._sent, Clip(np.pad(clip.signal * utterance.volume, (gap, 0)), clip.rate)))

    def _remove(self, utterance: Utterance) -> None:
        self._queue.remove(utterance)
        self._on_done()
        if EndVisit() in utterance.shown.reply.effects:
            self._emit(VisitEnded())
