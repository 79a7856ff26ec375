"""The staff's PIN: its hash, and the limit on guesses."""

import getpass
import hashlib
import hmac
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kiosk.errors import KioskError

SHORTEST, LONGEST = 6, 12  # digits
FREE_ATTEMPTS = 5
FIRST_WAIT, LONGEST_WAIT = 60, 3600  # seconds; it doubles with each further miss
_MISSES = "pin-misses"


def read_pin() -> str:
    """Unseen and twice from a person, or one line from a script."""
    if not sys.stdin.isatty():
        return input().removeprefix("\ufeff").strip()  # as Notepad may save a file
    pin = getpass.getpass(f"New PIN, {SHORTEST} to {LONGEST} digits: ")
    if pin != getpass.getpass("The same again: "):
        raise KioskError("the two PINs differ")
    return pin


def hash_pin(pin: str) -> str:
    if not re.fullmatch(f"[0-9]{{{SHORTEST},{LONGEST}}}", pin):
        raise KioskError(f"a PIN is {SHORTEST} to {LONGEST} digits")
    if len(set(pin)) == 1 or pin in "01234567890" * 2 or pin in "09876543210" * 2:
        raise KioskError("that PIN is the first that a child would try; choose another")
    return _hashed(pin, os.urandom(16))


def matches(pin: str, pin_hash: str) -> bool:
    return hmac.compare_digest(_hashed(pin, bytes.fromhex(pin_hash.split(":")[1])), pin_hash)


def forget_misses(data: Path) -> None:
    (data / _MISSES).unlink(missing_ok=True)


def _hashed(pin: str, salt: bytes) -> str:
    key = hashlib.scrypt(pin.encode(), salt=salt, n=2**15, r=8, p=1, maxmem=2**26, dklen=32)
    return f"scrypt:{salt.hex()}:{key.hex()}"


class Attempts:
    """A restart keeps the count and begins the wait again, so neither the plug nor the clock shortens it.

    The count is the length of an empty, sparse file: that needs no room on a full disk, and cannot be half written.
    """

    def __init__(self, data: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._data, self._clock = data, clock
        self._last = clock()
        self._unsaved = 0  # misses that the disk would not take

    def seconds_to_wait(self) -> float:
        beyond = self._misses() - FREE_ATTEMPTS
        wait = min(FIRST_WAIT << min(beyond, 16), LONGEST_WAIT) if beyond >= 0 else 0
        return max(0.0, self._last + wait - self._clock())

    def attempt(self, pin: str, pin_hash: str) -> bool:
        if self.seconds_to_wait():
            return False
        self._count_miss()  # first, or pulling the plug would take a guess back
        if not matches(pin, pin_hash):
            return False
        self._unsaved = 0
        with suppress(OSError):
            forget_misses(self._data)
        return True

    def _misses(self) -> int:
        try:
            return (self._data / _MISSES).stat().st_size + self._unsaved
        except OSError:
            return self._unsaved

    def _count_miss(self) -> None:
        self._last = self._clock()
        try:
            (self._data / _MISSES).touch(mode=0o600)
            with (self._data / _MISSES).open("ab") as file:
                file.truncate(file.tell() + 1)
                os.fsync(file.fileno())
        except OSError:
            self._unsaved += 1
