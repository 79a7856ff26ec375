"""A loopback proxy that breaks each connection after a number of bytes."""

import select
import socket
from contextlib import suppress
from threading import Event, Thread


class Proxy:
    def __init__(self, port, fate):
        """`fate()` gives a connection's bytes, both ways together, and whether it then hangs rather than closes."""
        self._target, self.fate = port, fate
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port, self.breaks, self.passed = self._listener.getsockname()[1], 0, 0
        self._closed = Event()
        Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._closed.set()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                Thread(target=self._relay, args=(self._listener.accept()[0], *self.fate()), daemon=True).start()

    def _relay(self, near, left, hangs):
        with near, socket.create_connection(("127.0.0.1", self._target)) as far, suppress(OSError):
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while left:
                source = select.select([near, far], [], [])[0][0]
                if not (chunk := source.recv(min(left, 65_536))):
                    return
                (far if source is near else near).sendall(chunk)
                left -= len(chunk)
                self.passed += len(chunk)
            self.breaks += 1
            if hangs:
                self._closed.wait()
