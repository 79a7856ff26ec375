"""The running kiosk: an `Engine` on its own thread, fed by the sound process and steered through `Controls`."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from threading import Thread

import numpy as np

from audition.units import Channels
from dialogue.turn import Kitchen
from kiosk.engine.announcer import Announcer
from kiosk.engine.content import Content
from kiosk.engine.core import Engine, Outlets
from kiosk.events import Availability, Event, Levels, Notice, SiteChanged, Stopped
from kiosk.microphones import Stream
from kiosk.output import warn
from kiosk.sound.link import SoundLink
from kiosk.sound.messages import Block, Clear, Clip, Pause, Play, Ready
from kiosk.voice.voice import Voice, sentences
from kiosk.webhook import Courier
from logs_db.board import Board
from logs_db.database import Database
from logs_db.errors import LogError
from logs_db.records import Input

# All in blocks of 20 ms.
MOST_BACKLOG = 1000
MOST_UNSETTLED = 50
BLOCKS_A_LEVEL = 2
BLOCKS_AN_IDLE_LEVEL = 5
BLOCKS_A_BOARD_POLL = 25


@dataclass(frozen=True)
class Parts:
    database: Database
    sound: SoundLink
    voice: Voice
    announcer: Announcer
    logged: Callable[[Input], None]
    recording: Iterator[Channels] | None = None  # heard instead of the microphone, a block at a time


class LiveKiosk:
    def __init__(self, content: Content, stream: Stream, parts: Parts) -> None:
        self._parts = parts
        self._emit = parts.announcer.emit
        self._board = Board(parts.database)
        self._courier = Courier(parts.database, content.site.settings.webhook, warn)
        outlets = Outlets(parts.database, self, self._emit, self._logged, self._not_logged)
        self._engine = Engine(content, stream, outlets)
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = Thread(target=self._work, name="engine", daemon=True)
        self._recording = parts.recording
        self._blocks = 0
        self._dropping = False
        self._leaving = False
        self._failure: Exception | None = None
        self._emit(SiteChanged(content.site))
        self.subscribe(self._follow_site)

    def start(self, ready: Ready) -> None:
        self._sound_ready(ready)
        self._thread.start()
        self._parts.sound.start(ready, self._deliver)

    def stop(self) -> None:
        """Safe in a signal handler."""
        self._jobs.put(None)

    def stop_when_done(self) -> None:
        """Once the recording has ended and the last reply has been spoken."""
        self._jobs.put(partial(setattr, self, "_leaving", True))

    def wait(self) -> None:
        """Until the engine has ended. Raises whatever ended it."""
        self._thread.join()
        if self._failure:
            raise self._failure

    def use(self, content: Content) -> None:
        self._jobs.put(partial(self._engine.use, content))

    # Controls

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        self._parts.announcer.subscribe(listener)

    def type_text(self, text: str) -> None:
        if text.strip():
            self._jobs.put(partial(self._engine.enter, text.strip(), "typed"))

    def tap(self, text: str, talker: int = 0) -> None:
        self._jobs.put(partial(self._engine.enter, text, "tap", talker))

    def touch(self) -> None:
        self._jobs.put(self._engine.touch)

    def hold_to_talk(self, held: bool) -> None:
        self._jobs.put(partial(self._engine.hold_to_talk, held))

    def end_visit(self) -> None:
        self._jobs.put(self._engine.end_visit)

    # Loudspeaker

    def render(self, speech: str, speed: float) -> list[Future[Clip | None]]:
        clips = [self._parts.voice.render(sentence, speed) for sentence in sentences(speech)]
        for clip in clips:
            clip.add_done_callback(lambda _: self._jobs.put(lambda: None))  # the engine need not wait for a block
        return clips

    def send(self, command: Play | Pause | Clear) -> None:
        self._parts.sound.send(command)

    # On the engine's thread

    def _work(self) -> None:
        try:
            self._run_jobs()
            if self._recording or not self._parts.recording:  # a recording that has ended was finished then
                self._engine.finish()
        except Exception as error:
            self._failure = error
        self._courier.close()
        self._emit(Stopped())

    def _run_jobs(self) -> None:
        unsettled = 0
        while job := self._jobs.get():
            job()
            unsettled += 1
            # Sound that queued up during recognition comes first: the visitor may have gone on talking.
            if self._jobs.empty() or unsettled >= MOST_UNSETTLED:
                unsettled = 0
                self._engine.settle()
                if self._leaving and not (self._recording or self._engine.busy) and self._jobs.empty():
                    return

    def _deliver(self, message: Block | Ready) -> None:
        """The one method that runs on the sound link's thread."""
        if isinstance(message, Ready):
            self._jobs.put(partial(self._sound_ready, message))
            return
        behind = self._jobs.qsize() > (MOST_BACKLOG // 2 if self._dropping else MOST_BACKLOG)
        if behind and not self._dropping:
            warn("hearing has fallen 20 s behind, so sound is dropped until it has caught up")
        self._dropping = behind
        if not behind:
            self._jobs.put(partial(self._hear, message))

    def _hear(self, block: Block) -> None:
        captured = block.captured
        self._engine.mouth.played_up_to(block.finished)
        if captured is not None:
            self._engine.hear(captured, block.playback)
        elif self._recording and (captured := next(self._recording, None)) is not None:
            self._engine.hear(captured)
        else:
            if self._recording:
                self._recording = None
                self._engine.finish()
            self._engine.pass_time(len(block.playback), [])
        if self._blocks % (BLOCKS_A_LEVEL if self._engine.busy else BLOCKS_AN_IDLE_LEVEL) == 0:
            microphone = 0.0 if captured is None else _meter(captured, -60, -15)
            self._emit(Levels(microphone, _meter(block.playback, -40, -14)))
        if self._blocks % BLOCKS_A_BOARD_POLL == 0:
            with suppress(LogError):  # the next commit reports it
                self._engine.kitchen = kitchen = Kitchen(self._board.sold_out(), self._board.paused())
                self._emit(Availability(kitchen.sold_out, kitchen.paused))
        self._blocks += 1

    def _sound_ready(self, ready: Ready) -> None:
        self._engine.mouth.forget_playback()
        deaf, mute = ready.microphone_problem, ready.speaker_problem
        self._emit(Notice("microphone", deaf and f"I cannot hear: {deaf}. Please type or tap."))
        self._emit(Notice("loudspeaker", mute and f"I cannot speak: {mute}. Please read my answers."))

    def _logged(self, entry: Input) -> None:
        self._emit(Notice("log", None))
        self._courier.wake()
        self._parts.logged(entry)

    def _not_logged(self, error: LogError) -> None:
        warn(str(error))
        self._emit(Notice("log", "I cannot take orders or questions just now. Please ask the staff."))

    def _follow_site(self, event: Event) -> None:
        if isinstance(event, SiteChanged):
            self._parts.voice.use(event.site)
            self._parts.voice.render_ahead(self._engine.content.dialogue.stock_speech)
            self._courier.url = event.site.settings.webhook
            self._courier.wake()


def _meter(sound: Channels, empty: float, full: float) -> float:
    """From 0 to 1, between two levels in decibels."""
    level = 10 * np.log10(np.mean(np.square(sound)) + 1e-12)
    return round(min(max(float(level - empty) / (full - empty), 0.0), 1.0), 2)
