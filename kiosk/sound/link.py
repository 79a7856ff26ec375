"""The engine's end of the sound process, which it replaces whenever a device stops, comes back or falls silent.

Blocks keep coming whatever happens, since they are the engine's clock, and the screen needs it.
"""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from threading import Event, RLock, Thread

import numpy as np

from audition.units import HOP, RATE
from kiosk.sound.messages import SILENT, Block, Clear, Devices, Gather, Look, Pause, Play, Ready, Start
from kiosk.sound.process import FRAMES_A_BLOCK, STALL_SECONDS, serve
from kiosk.worker import Worker

# In seconds.
FIRST_OPENING = 20
OPENING = 10
LOOKING = 3  # between looks for a device
LOOKING_WHEN_MUTED = 60  # the open stream will bring sound by itself once there is any
ZEROS = 4  # a working microphone always hisses
LULL = 3  # since anything was played
REPLAYING = 3  # for how long speech waits for a loudspeaker
LONGEST_PATIENCE = 300

_BROKEN = "the sound system does not answer"


class SoundLink:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._worker: Worker | None = None
        # The next process. It looks for what is missing, while the one at work goes on with what there is.
        self._spare: Worker | None = Worker(serve)
        self._spare.send(devices)
        self._ready = Ready(None, None)  # as the devices were opened
        self._told: Ready | None = None
        self._unfinished: list[Play] = []
        self._pause = Pause(False)
        self._gather = Gather(False)
        self._zeros = 0  # samples in a row
        self._patience: float = 0  # with zeros, before the microphone is opened again on the off chance
        self._muted_at = -math.inf
        self._played_at = self._changed_at = time.monotonic()
        self._opened = self._resting = self._fresh = self._closed = False
        self._woken = Event()
        self._lock = RLock()

    def wait_until_ready(self) -> Ready:
        if not self._opened:
            self._ready, self._opened = self._answer(FIRST_OPENING) or self._failed(_BROKEN), True
        return self._ready

    def start(self, deliver: Callable[[Block | Ready], None]) -> None:
        """`deliver` is called on another thread: with each block, and with each change of the devices' state."""
        if self._spare and not self._resting:
            self._take_over(self._ready)
        self._woken.set()
        Thread(target=self._pump, args=(deliver,), name="sound", daemon=True).start()
        Thread(target=self._mend, name="sound mender", daemon=True).start()

    def rest(self, resting: bool) -> None:
        """Close both devices, or open them again."""
        if resting != self._resting:
            self._resting, self._fresh, self._changed_at = resting, not resting, time.monotonic()
            self._woken.set()

    def send(self, command: Play | Pause | Clear | Gather) -> None:
        with self._lock:
            match command:
                case Play():
                    self._unfinished.append(command)
                case Pause():
                    self._pause = command
                case Gather():
                    if command == self._gather:
                        return
                    self._gather = command
                case Clear():
                    self._unfinished.clear()
            worker = self._worker
        if worker:
            worker.send(command)

    def close(self) -> None:
        self._closed = True
        self._woken.set()
        self._drop_worker()
        self._drop_spare()

    # On the thread that delivers

    def _pump(self, deliver: Callable[[Block | Ready], None]) -> None:
        while not self._closed:
            worker = self._worker
            block = worker.receive(STALL_SECONDS) if worker else self._stand_in()
            if block:
                self._follow(block)
                deliver(block)
            elif worker is self._worker:
                self._ready = self._failed("a sound device has stopped")
                self._drop_worker()
                self._woken.set()
            state = self._state()
            if state != self._told and not (self._resting or self._fresh):
                self._told = state
                deliver(state)

    def _stand_in(self) -> Block:
        samples = RATE // 4 if self._resting or self._gather.allowed else FRAMES_A_BLOCK * HOP
        time.sleep(samples / RATE)
        with self._lock:
            given_up = self._unfinished and not self._worker and time.monotonic() - self._changed_at > REPLAYING
            return Block(None, np.zeros(samples, np.float32), self._unfinished[-1].number if given_up else 0)

    def _follow(self, block: Block) -> None:
        if self._unfinished:
            self._played_at = time.monotonic()
            with self._lock:
                self._unfinished = [play for play in self._unfinished if play.number > block.finished]
        if block.captured is not None and block.captured.any():
            self._zeros, self._patience, self._muted_at = 0, 0, -math.inf
        elif block.captured is not None:
            self._zeros += len(block.captured)

    def _state(self) -> Ready:
        silent = self._zeros > ZEROS * RATE and not self._ready.microphone_problem
        return replace(self._ready, microphone_problem=SILENT) if silent else self._ready

    # On the thread that mends

    def _mend(self) -> None:
        while not self._closed:
            self._woken.clear()
            try:
                self._mend_once()
            except OSError as error:  # no memory or no descriptors for a process; there may be next time
                self._ready = self._ready if self._worker else self._failed(str(error))
            self._woken.wait(LOOKING)
        self.close()

    def _mend_once(self) -> None:
        state, muted = self._state(), time.monotonic() - self._muted_at < LOOKING_WHEN_MUTED
        if self._resting:
            self._drop_worker()
            self._drop_spare()
        elif self._fresh:
            self._open(Ready(None, None))
            self._fresh = False
        elif state == Ready(None, None) or (state == Ready(SILENT, None) and muted):
            self._drop_spare()
        elif state.microphone_problem != SILENT or time.monotonic() - self._played_at > LULL:
            self._look(state)

    def _look(self, state: Ready) -> None:
        channels = self._devices.channels if state.microphone_problem else 0
        self._ask(Look(replace(self._devices, channels=channels, plays=bool(state.speaker_problem))))
        if not (seen := self._answer(OPENING)):
            return
        if seen.microphone_problem == SILENT:
            self._muted_at = time.monotonic()
        opened = self._ready
        missing = opened.microphone_problem and seen.microphone_problem != SILENT
        now = Ready(seen.microphone_problem if missing else None, seen.speaker_problem)
        microphone_is_back = opened.microphone_problem and not now.microphone_problem
        if microphone_is_back or (opened.speaker_problem and not now.speaker_problem) or self._worth_reopening(seen):
            self._open(now)
        elif opened is self._ready:
            self._ready = now

    def _worth_reopening(self, seen: Ready) -> bool:
        """A stream can deliver zeros for ever though its device works. But sound is lost while another is opened."""
        if self._state().microphone_problem != SILENT or self._unfinished:
            return False
        # A device that only one program can open tells nothing until this one lets go of it.
        patience = LONGEST_PATIENCE if seen.microphone_problem == SILENT else 0
        if seen.microphone_problem and self._zeros / RATE < max(self._patience, patience):
            return False
        self._patience = self._zeros / RATE + min(self._zeros / RATE, LONGEST_PATIENCE)
        return True

    def _open(self, known: Ready) -> None:
        """Without the devices that are known not to work."""
        channels = 0 if known.microphone_problem else self._devices.channels
        self._drop_worker()
        self._ask(replace(self._devices, channels=channels, plays=not known.speaker_problem))
        if ready := self._answer(OPENING):
            microphone = known.microphone_problem or ready.microphone_problem
            self._take_over(Ready(microphone, known.speaker_problem or ready.speaker_problem))
        else:
            self._ready = self._failed(_BROKEN)

    def _ask(self, message: Look | Devices) -> None:
        self._spare = spare = self._spare or Worker(serve)
        spare.send(message)

    def _answer(self, seconds: float) -> Ready | None:
        spare = self._spare
        ready: Ready | None = spare.receive(seconds) if spare else None
        if not ready:  # PortAudio has hung or aborted
            self._drop_spare()
        return ready

    def _take_over(self, ready: Ready) -> None:
        """A sentence that was cut short is said again."""
        with self._lock:
            self._worker, self._spare, self._ready = self._spare, None, ready
            if self._worker:
                self._worker.send(Start((self._pause, self._gather, *self._unfinished)))

    def _failed(self, problem: str) -> Ready:
        return Ready(problem if self._devices.channels else None, problem)

    def _drop_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            self._changed_at = time.monotonic()
            worker.kill()

    def _drop_spare(self) -> None:
        spare, self._spare = self._spare, None
        if spare:
            spare.kill()
