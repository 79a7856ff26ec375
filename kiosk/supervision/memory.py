"""Gives freed memory back. One long utterance takes 100 MB, which glibc would keep for the rest of the year."""

import ctypes
import mmap
from collections.abc import Callable
from pathlib import Path

SLACK = 15 * 10**6  # bytes that may stay, so that ordinary inputs find theirs ready
BUSY_SLACK = 100 * 10**6  # a crowded hall may have no quiet moment for an hour
_STATM = Path("/proc/self/statm")


class Trimmer:
    def __init__(self, busy: Callable[[], bool]) -> None:
        self._busy = busy
        self._trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if _STATM.exists() else None
        self._settled = 0

    def __call__(self) -> None:
        if not self._trim:
            return
        busy, resident = self._busy(), _resident()
        self._settled = min(self._settled, resident)
        if resident > self._settled + (BUSY_SLACK if busy else SLACK):
            self._trim(0)
            if not (busy or self._busy()):  # or what an input holds just now would pass for settled
                self._settled = _resident()


def _resident() -> int:
    return int(_STATM.read_bytes().split()[1]) * mmap.PAGESIZE
