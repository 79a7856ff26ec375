"""Rebuilds the content whenever the site folder or the current models change, on a thread of its own."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from kiosk.engine.content import Content
from kiosk.output import warn
from kiosk.paths import models_folder
from kiosk.supervision.chores import explain
from logs_db.board import Board
from logs_db.errors import LogError

POLL_SECONDS = 0.5
# Pages are read with the tables. Pictures are read as they are shown, and the data folder may lie in the site's.
WATCHED = (".toml", ".csv", ".xlsx", ".md")


def fingerprint(folder: Path | str) -> dict[str, tuple[int, int]]:
    files: dict[str, tuple[int, int]] = {}
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):  # an editor may be replacing it this moment
                if entry.name.startswith((".", "~")):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    files |= {} if entry.name == "audio" else fingerprint(entry.path)
                elif entry.name.lower().endswith(WATCHED):
                    status = entry.stat()
                    files[entry.path] = status.st_mtime_ns, status.st_size
    return files


class SiteWatcher:
    def __init__(self, folder: Path, data: Path) -> None:
        """Make it before the site is first read, so that no edit falls in between."""
        self._folder, self._data = folder, data
        self._built = self._look()
        self._closed = Event()
        self._alert: str | None = None

    def start(self, build: Callable[[], Content], deliver: Callable[[Content], None], board: Board) -> None:
        Thread(target=self._watch, args=(build, deliver, board), name="site", daemon=True).start()

    def try_again(self) -> None:
        """The site as it stands is not in use. Building it once more tells the staff why."""
        self._built = {"": (0, 0)}, self._built[1]

    def close(self) -> None:
        self._closed.set()

    def _look(self) -> tuple[dict[str, tuple[int, int]], Path]:
        return fingerprint(self._folder), models_folder(self._data)

    def _watch(self, build: Callable[[], Content], deliver: Callable[[Content], None], board: Board) -> None:
        while not self._closed.wait(POLL_SECONDS):
            seen = self._look()
            if seen == self._built or self._closed.wait(0.1) or seen != self._look():
                continue  # unchanged, or still being saved
            change = "edit" if seen[1] == self._built[1] else "change of models"
            self._built, problem = seen, None
            try:
                deliver(build())
            except Exception as error:
                problem = f"The last {change} is not in use. {explain(error)}"
                warn(problem)
            with suppress(LogError):  # the engine reports a log that cannot be written
                if self._alert:
                    board.clear_alert(self._alert)
                self._alert = problem and board.raise_alert(problem)
