"""Erasures: spans of time whose inputs are to be gone. They are only appended, and hold nothing that anybody said."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.records import new_id, now
from logs_db.schema import erasures, inputs


@dataclass(frozen=True, kw_only=True)
class Erasure:
    id: str = field(default_factory=new_id)
    kiosk_id: str | None = None  # None: every kiosk
    since: datetime | None = None  # None: from the beginning
    until: datetime  # not included
    last_sequence: int | None = None  # so that one made under a wrong clock cannot reach what is logged after it
    reason: Literal["forget", "retention"] = "forget"
    author: str = ""
    made_at: datetime = field(default_factory=now)

    def covers(self, kiosk_id: str, logged_at: datetime, sequence: int) -> bool:
        numbered = self.last_sequence is None or sequence <= self.last_sequence
        return self.kiosk_id in (None, kiosk_id) and self.spans(logged_at) and numbered

    def spans(self, moment: datetime) -> bool:
        return (self.since is None or self.since <= moment) and moment < self.until

    def covered_inputs(self) -> sa.ColumnElement[bool]:
        """`covers`, as a condition on the table of inputs."""
        conditions = [inputs.c.logged_at < self.until]
        conditions += [inputs.c.logged_at >= self.since] if self.since else []
        conditions += [inputs.c.kiosk_id == self.kiosk_id] if self.kiosk_id else []
        conditions += [inputs.c.sequence <= self.last_sequence] if self.last_sequence is not None else []
        return sa.and_(*conditions)


def is_erased(known: Iterable[Erasure], kiosk_id: str, logged_at: datetime, sequence: int) -> bool:
    return any(erasure.covers(kiosk_id, logged_at, sequence) for erasure in known)


def add_erasure(connection: sa.Connection, erasure: Erasure) -> None:
    """It is unfinished from now on, unless it is known already."""
    if connection.scalar(sa.select(erasures.c.id).where(erasures.c.id == erasure.id)) is None:
        connection.execute(erasures.insert(), vars(erasure))


def read_erasures(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Erasure]:
    """Oldest first."""
    query = sa.select(*(erasures.c[column.name] for column in fields(Erasure))).where(*conditions)
    return [Erasure(**row) for row in connection.execute(query.order_by(erasures.c.made_at)).mappings()]


def unfinished(database: Database) -> list[Erasure]:
    """Those that have just arrived, or whose work a kill or an error cut short."""
    with database.reading() as connection:
        return read_erasures(connection, erasures.c.finished_at.is_(None))


def mark_finished(database: Database, finished: Sequence[Erasure]) -> None:
    with database.writing() as connection:
        for erasure in finished:
            connection.execute(erasures.update().where(erasures.c.id == erasure.id).values(finished_at=now()))
