"""Erasures: spans of time whose inputs are to be gone. They are only appended, and hold nothing that anybody said."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.records import Input, new_id, now
from logs_db.schema import erasures, inputs, kiosks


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
        spanned = (self.since is None or self.since <= logged_at) and logged_at < self.until
        return self.kiosk_id in (None, kiosk_id) and spanned and numbered

    def concerns(self, database: Database) -> bool:
        """Another kiosk's erasure reaches only what this one's models have learnt."""
        return database.central or self.kiosk_id in (None, database.kiosk_id)

    def covered_inputs(self) -> sa.ColumnElement[bool]:
        """`covers`, as a condition on the table of inputs."""
        conditions = [inputs.c.logged_at < self.until]
        conditions += [inputs.c.logged_at >= self.since] if self.since else []
        conditions += [inputs.c.kiosk_id == self.kiosk_id] if self.kiosk_id else []
        conditions += [inputs.c.sequence <= self.last_sequence] if self.last_sequence is not None else []
        return sa.and_(*conditions)


def add_erasure(connection: sa.Connection, erasure: Erasure) -> None:
    """It is unfinished from now on, unless it is known already."""
    if connection.scalar(sa.select(erasures.c.id).where(erasures.c.id == erasure.id)) is None:
        connection.execute(erasures.insert(), vars(erasure))


def read_erasures(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Erasure]:
    """Oldest first."""
    query = sa.select(*(erasures.c[column.name] for column in fields(Erasure))).where(*conditions)
    return [Erasure(**row) for row in connection.execute(query.order_by(erasures.c.made_at)).mappings()]


def is_forgotten(connection: sa.Connection, entry: Input) -> bool:
    """Of a kiosk's own input that has had to wait, and has no number yet."""
    own = erasures.c.kiosk_id.is_(None) | erasures.c.kiosk_id.in_(sa.select(kiosks.c.id))
    spanning = erasures.c.until > entry.logged_at, erasures.c.since.is_(None) | (erasures.c.since <= entry.logged_at)
    return bool(read_erasures(connection, own, erasures.c.reason == "forget", *spanning))


def unfinished(database: Database) -> list[Erasure]:
    """Those that have just arrived, or whose work a kill or an error cut short."""
    with database.reading() as connection:
        return read_erasures(connection, erasures.c.finished_at.is_(None))


def mark_finished(database: Database, finished: Sequence[Erasure]) -> None:
    with database.writing() as connection:
        for erasure in finished:
            connection.execute(erasures.update().where(erasures.c.id == erasure.id).values(finished_at=now()))
