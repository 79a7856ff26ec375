"""The engine's end of the sound process, which it starts again whenever that dies or stalls."""

from collections.abc import Callable
from threading import Event, Thread

from kiosk.sound.messages import Block, Clear, Devices, Pause, Play, Ready, Start
from kiosk.sound.process import serve
from kiosk.worker import Worker

OPENING_SECONDS = 30
STALL_SECONDS = 4
RETRY_SECONDS = 1


class SoundLink:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._worker = Worker(serve, devices)
        self._closed = Event()

    def wait_until_ready(self) -> Ready:
        ready: Ready | None = self._worker.receive(OPENING_SECONDS)
        return ready or Ready("the sound system does not answer", "the sound system does not answer")

    def start(self, deliver: Callable[[Block | Ready], None]) -> None:
        """`deliver` is called on another thread. A `Ready` means that whatever was queued for playing is lost."""
        Thread(target=self._read, args=(deliver,), name="sound", daemon=True).start()

    def send(self, command: Play | Pause | Clear) -> None:
        self._worker.send(command)

    def close(self) -> None:
        self._closed.set()
        self._worker.kill()

    def _read(self, deliver: Callable[[Block | Ready], None]) -> None:
        self._worker.send(Start())
        while True:
            while block := self._worker.receive(STALL_SECONDS):
                deliver(block)
            self._worker.kill()
            if self._closed.wait(RETRY_SECONDS):
                return
            self._worker = Worker(serve, self._devices)
            ready = self.wait_until_ready()
            self._worker.send(Start())
            deliver(ready)
