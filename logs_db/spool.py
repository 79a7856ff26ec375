"""The folder `pending`: inputs of the running kiosk that are on their way into the log.

An empty file, named by the input's id, stands there from before its audio is written until its row is stored, so that
what a kill leaves behind can be told from anybody else's files. It holds the row while the log cannot.
"""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from logs_db.commits import Capture, Commit, store
from logs_db.database import Database
from logs_db.erasures import Erasure, is_forgotten
from logs_db.files import flush
from logs_db.records import Input
from logs_db.schema import inputs

FOLDER_NAME = "pending"
_RECENT_DAYS = 3


class Spool:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.folder / FOLDER_NAME

    def ids(self) -> list[str]:
        """Oldest first."""
        return [file.name for file in sorted(self._folder.glob("*"), key=lambda file: file.stat().st_mtime_ns)]

    def mark(self, input_id: str) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        (self._folder / input_id).touch(mode=0o600)

    def unmark(self, input_id: str) -> None:
        with suppress(OSError):
            (self._folder / input_id).unlink()

    def hold(self, commit: Commit) -> None:
        """Never an urgent one: the staff would not see it."""
        self.mark(commit.entry.id)
        path = self._folder / commit.entry.id
        path.write_text(json.dumps([vars(commit.entry), commit.captures], default=str))
        flush(path)
        flush(self._folder)

    def settle(self, input_id: str, wait: float) -> None:
        """Store a row that is held. Without one the input was never answered, and its audio is removed."""
        commit = self._read(self._folder / input_id)
        with self._database.writing_within(wait) as connection:
            stored = connection.scalar(inputs.select().with_only_columns(inputs.c.id).where(inputs.c.id == input_id))
            if commit and is_forgotten(connection, commit.entry):
                commit = None
            if commit and not stored:
                store(connection, commit)
        if not commit and not stored:
            self.remove_audio(input_id)
        self.unmark(input_id)

    def erase(self, erasure: Erasure) -> None:
        for path in self._folder.glob("*"):
            if (commit := self._read(path)) and erasure.covers(self._database.kiosk_id, commit.entry.logged_at, 0):
                self.remove_audio(path.name)
                self.unmark(path.name)

    def remove_audio(self, input_id: str) -> None:
        for day in sorted(self._database.folder.glob("audio/*"), key=lambda day: day.stat().st_mtime)[-_RECENT_DAYS:]:
            for file in day.glob(f"{input_id}.*"):
                file.unlink(missing_ok=True)

    def _read(self, path: Path) -> Commit | None:
        try:
            fields, captures = json.loads(path.read_bytes())
            entry = Input(**fields | {"logged_at": datetime.fromisoformat(fields["logged_at"])})
        except FileNotFoundError, ValueError, TypeError:  # only marked, or cut short
            return None
        commit = Commit(entry, tuple(Capture(*capture) for capture in captures))
        whole = all((self._database.folder / file).exists() for file in commit.files)
        return commit if whole else commit.without_audio()
