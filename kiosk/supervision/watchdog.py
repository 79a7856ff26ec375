"""Tells systemd that the kiosk is ready, and then that it is alive, for as long as it is. See sd_notify(3)."""

import os
import socket
from contextlib import suppress


def under_systemd() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def notify(message: str) -> None:
    """Does nothing unless systemd has asked for it."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.setblocking(False)
            sender.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)


class Watchdog:
    """Fed only when every part that has ever shown life has done so again since the last time."""

    def __init__(self) -> None:
        self._alive: dict[str, bool] = {"hearing": False}

    def pulse(self, part: str) -> None:
        self._alive[part] = True

    def feed(self) -> None:
        if all(self._alive.copy().values()):
            for part in list(self._alive):
                self._alive[part] = False
            notify("WATCHDOG=1")
