"""The running kiosk: an `Engine` on its own thread, fed by the sound process and steered through `Controls`."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from threading import Thread

from audition.units import Channels
from dialogue.turn import Kitchen
from kiosk.engine.announcer import Announcer
from kiosk.engine.content import Content
from kiosk.engine.core import Engine, Outlets
from kiosk.engine.feed import Feed
from kiosk.engine.mishaps import Mishaps
from kiosk.events import Availability, Event, Notice, SiteChanged, Sleep, Stopped
from kiosk.microphones import Stream
from kiosk.sound.link import SoundLink
from kiosk.sound.messages import SILENT, Block, Clear, Clip, Gather, Pause, Play, Ready
from kiosk.supervision.memory import Trimmer
from kiosk.supervision.sleep import Bedtime
from kiosk.supervision.supervisor import Supervisor
from kiosk.voice.voice import Voice, sentences
from kiosk.webhook import Courier
from logs_db.board import Board
from logs_db.errors import LogError
from logs_db.records import Input

MOST_UNSETTLED = 50  # jobs, most of which are blocks of 20 ms
MOST_JOBS = 2000
TICK_SECONDS = 1
BOARD_SECONDS = 1
TRIM_SECONDS = 3
DEAF = "I cannot hear just now. Please type or tap."
MUTE = "I cannot speak just now. Please read my answers."


@dataclass(frozen=True)
class Parts:
    supervisor: Supervisor
    sound: SoundLink
    voice: Voice
    announcer: Announcer
    logged: Callable[[Input], None]
    changed: Callable[[Sleep, bool], None]  # told whether it sleeps, and whether a microphone is open
    recording: Iterator[Channels] | None = None  # heard instead of the microphone, a block at a time


class LiveKiosk:
    def __init__(self, content: Content, new_stream: Callable[[], Stream], parts: Parts) -> None:
        self._parts = parts
        self._emit, self._faults, keeper = parts.announcer.emit, parts.supervisor.faults, parts.supervisor.keeper
        self._board = Board(keeper.database)
        self._courier = Courier(keeper.database, content.site.settings.webhook, partial(self._faults.note, "delivery"))
        self._mishaps = Mishaps(self._faults, self._emit)
        self._engine = Engine(content, new_stream(), Outlets(keeper, self, self._emit, self._logged, self._failed))
        self._feed = Feed(self._engine, new_stream, parts.supervisor, self._mishaps, self._emit)
        self._feed.recording = parts.recording
        self._bedtime = Bedtime()
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = Thread(target=self._work, name="engine", daemon=True)
        self._devices = Ready(None, None)
        self._next_tick = 0.0
        self._state: tuple[Sleep, bool] | None = None
        self._leaving = self._paused = self._stumbled = False
        self._emit(SiteChanged(content.site))
        self.subscribe(self._follow_site)

    def start(self, ready: Ready) -> None:
        self._devices_changed(ready)
        self._thread.start()
        self._parts.sound.start(self._deliver)
        chores = self._parts.supervisor.chores
        chores.every(BOARD_SECONDS, "reading the order board", self._read_board)
        chores.every(TRIM_SECONDS, "freeing memory", Trimmer(lambda: self._engine.busy))

    def stop(self) -> None:
        """Safe in a signal handler."""
        self._jobs.put(None)

    def stop_when_done(self) -> None:
        """Once the recording has ended and the last reply has been spoken."""
        self._jobs.put(partial(setattr, self, "_leaving", True))

    def wait(self) -> None:
        """Until the engine has ended."""
        self._thread.join()

    def wait_for_room(self) -> None:
        """For a source of typed lines that can wait, such as a file."""
        while self._jobs.qsize() > MOST_UNSETTLED:
            time.sleep(0.01)

    def use(self, content: Content) -> None:
        self._jobs.put(partial(self._engine.use, content))

    # Controls

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        self._parts.announcer.subscribe(listener)

    def type_text(self, text: str) -> None:
        if text.strip():
            self._by_hand(partial(self._engine.enter, text.strip(), "typed"))

    def tap(self, text: str, talker: int = 0) -> None:
        self._by_hand(partial(self._engine.enter, text, "tap", talker))

    def touch(self) -> None:
        self._by_hand(self._engine.touch)

    def hold_to_talk(self, held: bool) -> None:
        self._by_hand(partial(self._engine.hold_to_talk, held))

    def end_visit(self) -> None:
        self._jobs.put(self._engine.end_visit)

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self._jobs.put(self._tick)

    def _by_hand(self, job: Callable[[], None]) -> None:
        if self._jobs.qsize() >= MOST_JOBS:
            self._faults.note("overload", "The kiosk fell behind, and dropped something typed or tapped.")
            return
        self._bedtime.rouse()
        self._jobs.put(self._wake)
        self._jobs.put(job)

    # Loudspeaker

    def render(self, speech: str, speed: float) -> list[Future[Clip | None]]:
        clips = [self._parts.voice.render(sentence, speed) for sentence in sentences(speech)]
        for clip in clips:
            clip.add_done_callback(lambda _: self._jobs.put(lambda: None))  # the engine need not wait for a block
        return clips

    def prepare(self, speech: str, speed: float) -> None:
        for sentence in sentences(speech)[:1]:
            self._parts.voice.render(sentence, speed)

    def send(self, command: Play | Pause | Clear) -> None:
        self._parts.sound.send(command)

    # On other threads

    def _deliver(self, message: Block | Ready) -> None:
        if isinstance(message, Ready):
            self._jobs.put(partial(self._devices_changed, message))
        elif self._feed.backlog.admit(len(message.playback)):
            self._jobs.put(partial(self._feed.take, message))

    def _read_board(self) -> None:
        with suppress(LogError):  # the keeper reports it
            self._engine.kitchen = kitchen = Kitchen(self._board.sold_out(), self._board.paused())
            self._emit(Availability(kitchen.sold_out, kitchen.paused))

    # On the engine's thread

    def _work(self) -> None:
        try:
            self._run_jobs()
            self._guarded(self._feed.finish)
        finally:
            self._courier.close()
            self._emit(Stopped())

    def _run_jobs(self) -> None:
        unsettled = 0
        while job := self._jobs.get():
            self._guarded(job)
            unsettled += 1
            # Sound that queued up during recognition comes first: the visitor may have gone on talking.
            if self._jobs.empty() or unsettled >= MOST_UNSETTLED:
                unsettled = 0
                self._guarded(self._settle)
                if self._leaving and not (self._feed.recording or self._engine.busy) and self._jobs.empty():
                    return

    def _guarded(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:
            self._failed(error)
            with suppress(Exception):
                self._engine.mouth.cancel(lambda _: True)  # the reply itself may be what fails, at every block

    def _failed(self, error: Exception) -> None:
        if isinstance(error, LogError):  # the keeper has reported it
            return
        self._stumbled = True
        self._mishaps.failed("dialogue", error)

    def _settle(self) -> None:
        if self._stumbled and self._mishaps.keeps_failing("dialogue"):
            self._engine.end_visit()  # the next visitor must not inherit whatever it is
        self._stumbled = False
        self._engine.settle()
        self._parts.sound.send(Gather(not (self._engine.busy or self._engine.in_visit or self._parts.recording)))
        if time.monotonic() >= self._next_tick:
            self._tick()

    def _wake(self) -> None:
        if self._bedtime.state.asleep:
            self._tick()

    def _tick(self) -> None:
        self._next_tick = time.monotonic() + TICK_SECONDS
        in_use = self._engine.in_visit or self._parts.recording is not None
        sleep = self._bedtime.update(self._engine.content.site, in_use)
        self._feed.resting = resting = sleep.asleep or self._paused
        self._parts.sound.rest(resting)
        self._emit(sleep)
        if self._state != (state := (sleep, self._devices.microphone_problem in (None, SILENT))):
            self._state = state
            self._parts.changed(*state)
        self._mishaps.tick()
        mute = self._parts.voice.problem
        self._faults.set("voice", mute and f"The kiosk cannot speak: {mute}.")
        self._emit(Notice("microphone", DEAF if self._devices.microphone_problem and not resting else None))
        self._emit(Notice("loudspeaker", MUTE if (mute or self._devices.speaker_problem) and not resting else None))

    def _devices_changed(self, devices: Ready) -> None:
        self._devices, deaf, mute = devices, devices.microphone_problem, devices.speaker_problem
        self._faults.set("microphone", deaf and f"The kiosk cannot hear: {deaf}.")
        self._faults.set("loudspeaker", mute and f"The kiosk cannot speak: {mute}.")
        self._tick()

    def _logged(self, entry: Input) -> None:
        if entry.hypotheses:
            self._mishaps.worked("hearing")
        if entry.accepted:
            self._mishaps.worked("dialogue")
        self._courier.wake()
        self._parts.logged(entry)

    def _follow_site(self, event: Event) -> None:
        if isinstance(event, SiteChanged):
            self._parts.voice.use(event.site)
            self._parts.voice.render_ahead(self._engine.content.dialogue.stock_speech)
            self._courier.url = event.site.settings.webhook
            self._courier.wake()
