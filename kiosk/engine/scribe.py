"""Writes an input down: its audio, then one transaction with its row, orders and alerts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from audition.units import RATE, Channels, Samples, Signal
from logs_db.audio import write_audio
from logs_db.commits import Capture, Commit, store
from logs_db.database import Database
from logs_db.records import Input


@dataclass(frozen=True)
class Sounds:
    """Of one spoken input."""

    processed: Signal
    start: Samples
    raw: Sequence[tuple[Samples, Channels]]  # stretches of the capture that no earlier input has stored


class Scribe:
    """Raises `LogError` for whatever cannot be stored. The running kiosk has one that is harder to stop."""

    def __init__(self, database: Database, log_audio: bool = True) -> None:
        self.database = database
        self.log_audio = log_audio

    def write(self, commit: Commit, sounds: Sounds | None) -> tuple[Input, int | None]:
        """The input as it was stored, and the number of the order that it placed."""
        if sounds and self.log_audio:
            commit = self.with_audio(commit, sounds)
        with self.database.writing() as connection:
            return store(connection, commit)

    def with_audio(self, commit: Commit, sounds: Sounds) -> Commit:
        name = commit.entry.id
        captures = tuple(
            Capture(start, start + len(block), write_audio(self.database, f"{name}.raw{index}", block, RATE))
            for index, (start, block) in enumerate(sounds.raw)
        )
        audio = write_audio(self.database, name, sounds.processed, RATE)
        entry = replace(commit.entry, audio=audio, audio_start=sounds.start / RATE)
        return replace(commit, entry=entry, captures=captures)
