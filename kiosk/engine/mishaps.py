"""What is made of an exception on the engine's thread: the staff get its place, and the visitor an apology."""

import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from kiosk.events import Event, Notice
from kiosk.supervision.faults import Faults

IN_A_ROW = 3
APOLOGY_SECONDS = 8
WENT_WRONG = "Sorry, something went wrong. Please try again, or type or tap."


class Mishaps:
    def __init__(self, faults: Faults, emit: Callable[[Event], None]) -> None:
        self._faults, self._emit = faults, emit
        self._in_a_row = {"hearing": 0, "dialogue": 0}
        self._apology_until: float | None = None

    def failed(self, part: str, error: Exception) -> None:
        """The exception's own message is left out, as it may quote the visitor."""
        frames = traceback.extract_tb(error.__traceback__)
        place = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}"
        message = f"The {part} failed with {type(error).__name__} in {place}."
        self._in_a_row[part] += 1
        if self._in_a_row[part] < IN_A_ROW:
            print("".join(frames.format()), end="", file=sys.stderr)
            self._faults.note("error", message)
        else:
            self._faults.set(part, f"{message} It keeps failing.")
        self.apologise(WENT_WRONG)

    def worked(self, part: str) -> None:
        self._in_a_row[part] = 0
        self._faults.set(part, None)

    def keeps_failing(self, part: str) -> bool:
        return self._in_a_row[part] >= IN_A_ROW

    def apologise(self, text: str) -> None:
        self._apology_until = time.monotonic() + APOLOGY_SECONDS
        self._emit(Notice("trouble", text))

    def tick(self) -> None:
        if self._apology_until and time.monotonic() > self._apology_until:
            self._apology_until = None
            self._emit(Notice("trouble", None))
