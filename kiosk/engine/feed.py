"""Feeds the engine from the sound process, across gaps: a device gone, sound dropped, sleep, or a stage that failed."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from audition.units import RATE, Channels
from kiosk.engine.backlog import Backlog
from kiosk.engine.core import Engine
from kiosk.engine.mishaps import Mishaps
from kiosk.events import Event, Levels
from kiosk.microphones import Stream
from kiosk.sound.messages import Block
from kiosk.supervision.supervisor import Supervisor

A_LEVEL, AN_IDLE_LEVEL = RATE // 25, RATE // 5  # samples between two
RETRY_SECONDS = 1  # after hearing has failed
MISSED = "Sorry, I missed some of that. Please say it again, one at a time."


class Feed:
    """Belongs to the engine's thread, but for `backlog.admit`."""

    def __init__(
        self,
        engine: Engine,
        new_stream: Callable[[], Stream],
        supervisor: Supervisor,
        mishaps: Mishaps,
        emit: Callable[[Event], None],
    ) -> None:
        self.backlog = Backlog()
        self.recording: Iterator[Channels] | None = None  # heard instead of the microphone, a block at a time
        self.resting = False
        self._engine, self._new_stream, self._supervisor = engine, new_stream, supervisor
        self._mishaps, self._emit = mishaps, emit
        self._hearing = True  # false once the stream has ended, so that the next sound begins another
        self._retry_at = 0.0
        self._metered = 0

    def take(self, block: Block) -> None:
        self._engine.mouth.played_up_to(block.finished)
        if not self.backlog.take(len(block.playback)):
            return
        captured = None
        try:
            captured = self._hear(block)
        except Exception as error:
            self._abandon()
            self._retry_at = time.monotonic() + RETRY_SECONDS
            self._mishaps.failed("hearing", error)
        # Without a microphone the kiosk still counts as alive: a restart would find none either, and take touch away.
        if not self._mishaps.keeps_failing("hearing"):
            self._supervisor.watchdog.pulse("hearing")
        if self._engine.clock >= self._metered + (A_LEVEL if self._engine.busy else AN_IDLE_LEVEL):
            self._metered = self._engine.clock
            microphone = 0.0 if captured is None else _meter(captured, -60, -15)
            self._emit(Levels(microphone, _meter(block.playback, -40, -14)))

    def finish(self) -> None:
        if self._hearing:
            self._hearing = False
            self._engine.finish()

    def _hear(self, block: Block) -> Channels | None:
        captured, played = block.captured, block.playback
        if (dropped := self.backlog.dropped()) and captured is not None:  # a recording only falls behind
            self._abandon()  # half a sentence may mean something else
            self._supervisor.faults.note(
                "overload", f"Hearing fell behind, and dropped {dropped / RATE:.0f} s of sound."
            )
            self._mishaps.apologise(MISSED)
        if self.resting or time.monotonic() < self._retry_at:
            captured = None
        elif self.recording:
            recording, self.recording = self.recording, None  # one that raises has ended too
            if (captured := next(recording, None)) is not None:
                self.recording = recording
        if captured is None:
            self.finish()
            self._engine.pass_time(len(played), [])
            return None
        if not self._hearing:
            self._engine.listen_afresh(self._new_stream())
            self._hearing = True
        self._engine.hear(captured, None if self.recording else played)
        return captured

    def _abandon(self) -> None:
        self._hearing = False
        self._engine.abandon_inputs()


def _meter(sound: Channels, empty: float, full: float) -> float:
    """From 0 to 1, between two levels in decibels."""
    level = 10 * np.log10(np.vdot(sound, sound) / sound.size + 1e-12)
    return round(min(max(float(level - empty) / (full - empty), 0.0), 1.0), 2)
