"""All that one input adds to the log, in one transaction."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import sqlalchemy as sa

from logs_db.audio import add_capture
from logs_db.inputs import add_alert, add_input
from logs_db.orders import add_order, next_number
from logs_db.records import Input, Order


class Capture(NamedTuple):
    start: int  # in samples, as is the end
    end: int
    audio: str


@dataclass(frozen=True)
class Commit:
    entry: Input
    captures: tuple[Capture, ...] = ()
    orders: tuple[Order, ...] = ()  # they get their numbers as they are stored
    alerts: tuple[str, ...] = ()

    @property
    def urgent(self) -> bool:
        """Whether the visitor will be told that the staff have it."""
        return bool(self.orders or self.alerts)

    @property
    def files(self) -> list[str]:
        return [file for file in (self.entry.audio, *(capture.audio for capture in self.captures)) if file]

    def without_audio(self) -> Commit:
        return replace(self, entry=replace(self.entry, audio=None, audio_start=None), captures=())


def numbered(text: str | None, number: int | None) -> str | None:
    return text if text is None or number is None else text.replace("{number}", str(number))


def store(connection: sa.Connection, commit: Commit) -> tuple[Input, int | None]:
    """The input as it was stored, and the number of the order that it placed."""
    entry = commit.entry
    for start, end, audio in commit.captures:
        add_capture(connection, entry.stream_id, range(start, end), audio)
    number = next_number(connection, entry.origin) if commit.orders else None
    entry = add_input(connection, replace(entry, reply=numbered(entry.reply, number)))
    for own_number, order in enumerate(commit.orders, number or 0):
        add_order(connection, replace(order, number=own_number), entry)
    for message in commit.alerts:
        add_alert(connection, message, entry)
    return entry, number
