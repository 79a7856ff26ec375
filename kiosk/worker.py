"""A fresh process at the end of a pipe, for what can hang: it can be killed and started again.

Not a fork, which pyttsx3 and PortAudio do not survive, nor multiprocessing's spawn, which would import the whole
command line again and add a process of its own.
"""

import os
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

FROZEN_SECONDS = 3
_MAIN = "import sys; sys.path[:] = sys.argv[3:]; from kiosk.worker import work; work(int(sys.argv[2]))"


class Worker:
    """Runs `serve(pipe, *arguments)`, which ends when this process does."""

    def __init__(self, serve: Callable[..., None], *arguments: object) -> None:
        near_end, far_end = socket.socketpair()
        with near_end, far_end:
            near_end.setblocking(True)
            far_end.setblocking(True)
            self._process = subprocess.Popen(
                [sys.executable, "-c", _MAIN, serve.__module__, str(far_end.fileno()), *sys.path],  # named for `ps`
                pass_fds=[far_end.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,  # pyttsx3 prints
                process_group=0,  # Ctrl-C is the parent's to handle
            )
            self._pipe = Connection(near_end.detach())
        self._patience = 0.0
        self._limit(socket.SO_SNDTIMEO, FROZEN_SECONDS)
        self.send((serve, arguments))

    def send(self, message: object) -> None:
        try:
            self._pipe.send(message)
        except OSError:  # half a message may have gone; `receive` notices that the worker is dead
            self._process.kill()

    def receive(self, seconds: float) -> Any:
        """The next message, or None if the worker has died or said nothing for this long. Kill it then."""
        if seconds != self._patience:
            self._limit(socket.SO_RCVTIMEO, seconds)
            self._patience = seconds
        try:
            return self._pipe.recv()
        except EOFError, OSError:
            return None

    def kill(self) -> None:
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):  # one that is stuck in a driver does not even die
            self._process.wait(FROZEN_SECONDS)

    def _limit(self, option: int, seconds: float) -> None:
        """On the socket itself, because a worker can freeze in the middle of a message."""
        with socket.socket(fileno=os.dup(self._pipe.fileno())) as end:
            end.setblocking(True)
            end.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", *divmod(round(seconds * 10**6), 10**6)))


def work(descriptor: int) -> None:
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # it is in the terminal's background, and may still write errors
    pipe = Connection(descriptor)
    with suppress(EOFError, ConnectionError):
        serve, arguments = pipe.recv()
        serve(pipe, *arguments)
    os._exit(0)  # closing a device that has gone can hang
