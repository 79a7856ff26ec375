"""A spawned process at the end of a pipe, for what can hang: it can be killed and started again."""

import multiprocessing
import os
import signal
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any

FROZEN_SECONDS = 3


class Worker:
    """Runs `serve(pipe, *arguments)`, which ends when this process does."""

    def __init__(self, serve: Callable[..., None], *arguments: object) -> None:
        context = multiprocessing.get_context("spawn")  # pyttsx3 and PortAudio do not survive a fork
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_run, args=(serve, far_end, *arguments), daemon=True)
        self._process.start()
        far_end.close()
        # A worker can freeze in the middle of a message, in either direction.
        with socket.socket(fileno=os.dup(self._pipe.fileno())) as end:
            end.setblocking(True)
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                end.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", FROZEN_SECONDS, 0))

    def send(self, message: object) -> None:
        try:
            self._pipe.send(message)
        except OSError:  # half a message may have gone; `receive` notices that the worker is dead
            self._process.kill()

    def receive(self, seconds: float) -> Any:
        """The next message, or None if the worker has died or said nothing for this long."""
        try:
            return self._pipe.recv() if self._pipe.poll(seconds) else None
        except (EOFError, OSError):
            return None

    def kill(self) -> None:
        self._process.kill()
        self._process.join(FROZEN_SECONDS)  # one that is stuck in a driver does not even die


def _run(serve: Callable[..., None], *arguments: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's to handle
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # pyttsx3 prints
    with suppress(EOFError, ConnectionError):
        serve(*arguments)
    os._exit(0)  # closing a device that has gone can hang
