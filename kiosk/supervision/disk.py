"""The data folder's disk: what is given up as it fills, how long it will last, and the room kept for orders."""

import os
import shutil
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

MB = 10**6
AUDIO_FLOOR = 500 * MB  # or a tenth of a small disk
ROW_FLOOR = 2 * MB
RESERVE = 16 * MB
RESERVE_STEP = MB // 2  # one at a time, since whatever filled the disk would take the rest
WARNING_DAYS = 14
_CLEARING_DAYS = 21
_HOUR = 3600


class Disk:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reserve = folder / "reserve"
        self._hourly: deque[tuple[float, int]] = deque(maxlen=25)  # when, and the bytes then free
        self._audio_a_day = 0

    def has_room_for_audio(self) -> bool:
        return self._spare() > 0

    def has_room_for_rows(self) -> bool:
        return shutil.disk_usage(self._folder).free > ROW_FLOOR

    def make_room(self) -> None:
        """For one urgent write, if the disk is full."""
        with suppress(OSError):
            if shutil.disk_usage(self._folder).free < RESERVE_STEP // 2:
                os.truncate(self._reserve, max(self._reserve.stat().st_size - RESERVE_STEP, 0))

    def fill_reserve(self) -> None:
        missing = RESERVE - (self._reserve.stat().st_size if self._reserve.exists() else 0)
        if 0 < missing < self._spare():
            self._reserve.touch(mode=0o600)
            with self._reserve.open("ab") as file:
                file.write(os.urandom(missing))  # zeros would take no room where the file system compresses

    def problem(self, warned: bool) -> str | None:
        if not self.has_room_for_rows():
            return f"The disk of {self._folder} is full. Only orders and calls for help are being stored."
        if not self.has_room_for_audio():
            return f"The disk of {self._folder} is nearly full, so inputs are logged without their audio."
        days = self._spare() / max(self._use_a_day(), 1)
        if days < (_CLEARING_DAYS if warned else WARNING_DAYS):
            return f"The disk of {self._folder} is filling: it has room for about {max(round(days), 1)} more day(s)."
        return None

    def _spare(self) -> int:
        usage = shutil.disk_usage(self._folder)
        return usage.free - min(AUDIO_FLOOR, max(usage.total // 10, 2 * ROW_FLOOR))

    def _use_a_day(self) -> int:
        """The last week's busiest day of audio, or all that anything has taken in the last day if that is more."""
        free = shutil.disk_usage(self._folder).free
        if not self._hourly or time.monotonic() - self._hourly[-1][0] >= _HOUR:
            self._hourly.append((time.monotonic(), free))
            self._audio_a_day = max(map(_size, sorted(self._folder.glob("audio/*"))[-7:]), default=0)
        return max(self._audio_a_day, self._hourly[0][1] - free)


def _size(folder: Path) -> int:
    total = 0
    for file in folder.glob("*"):
        with suppress(FileNotFoundError):  # being forgotten
            total += file.stat().st_size
    return total
