"""The engine's end of the sound process, which it starts again whenever that dies or stalls."""

import math
import time
from collections.abc import Callable
from threading import Event, Thread

from kiosk.sound.messages import Block, Clear, Devices, Pause, Play, Ready, Start
from kiosk.sound.process import STALL_SECONDS, serve
from kiosk.worker import Worker

OPENING_SECONDS = 30
RETRY_SECONDS = 1
RESCAN_SECONDS = 4


class SoundLink:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._worker = Worker(serve, devices)
        self._closed = Event()

    def wait_until_ready(self) -> Ready:
        ready: Ready | None = self._worker.receive(OPENING_SECONDS)
        if ready:
            return ready
        # PortAudio has hung or aborted. A process that leaves it alone still keeps the engine's clock running.
        self._worker.kill()
        self._worker = Worker(serve, Devices(channels=0, plays=False))
        self._worker.receive(OPENING_SECONDS)
        problem = "the sound system does not work"
        return Ready(problem if self._devices.channels else None, problem)

    def start(self, first: Ready, deliver: Callable[[Block | Ready], None]) -> None:
        """`deliver` is called on another thread. A `Ready` means that whatever was queued for playing is lost."""
        Thread(target=self._read, args=(first, deliver), name="sound", daemon=True).start()

    def send(self, command: Play | Pause | Clear) -> None:
        self._worker.send(command)

    def close(self) -> None:
        self._closed.set()
        self._worker.kill()

    def _read(self, first: Ready, deliver: Callable[[Block | Ready], None]) -> None:
        ready = first
        self._worker.send(Start())
        while True:
            # A device that has gone may come back, and PortAudio looks for devices only as it starts.
            rescan = time.monotonic() + RESCAN_SECONDS if _lost_device(first, ready) else math.inf
            while (block := self._worker.receive(STALL_SECONDS)) and time.monotonic() < rescan:
                deliver(block)
            self._worker.kill()
            if self._closed.wait(RETRY_SECONDS):
                return
            self._worker = Worker(serve, self._devices)
            ready = self.wait_until_ready()
            self._worker.send(Start())
            deliver(ready)


def _lost_device(first: Ready, now: Ready) -> bool:
    microphone = now.microphone_problem and not first.microphone_problem
    return bool(microphone or (now.speaker_problem and not first.speaker_problem))
