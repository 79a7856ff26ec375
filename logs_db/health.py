"""How each kiosk is doing: its faults, from beginning to end, and its last sign of life."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.records import local_minute, new_id, now
from logs_db.schema import faults, heartbeats, inputs

type State = Literal["awake", "asleep", "stopped"]
type Told = Literal["nothing", "began", "ended"]  # what the alert webhook has been told

BEAT_SECONDS = 60
QUIET_AFTER = timedelta(minutes=5)


@dataclass(frozen=True, kw_only=True)
class Fault:
    """One episode. A passing event ends as it begins."""

    id: str = field(default_factory=new_id)
    kiosk_id: str
    topic: str
    message: str
    began_at: datetime = field(default_factory=now)
    ended_at: datetime | None = None
    told: Told = "nothing"


class Beat(NamedTuple):
    beat_at: datetime
    state: State
    opens_at: datetime | None


def save_fault(connection: sa.Connection, fault: Fault) -> None:
    if not connection.execute(faults.update().where(faults.c.id == fault.id).values(vars(fault))).rowcount:
        connection.execute(faults.insert(), vars(fault))


def beat(connection: sa.Connection, kiosk_id: str, state: State, opens_at: datetime | None = None) -> None:
    row = {"kiosk_id": kiosk_id, **Beat(now(), state, opens_at)._asdict()}
    if not connection.execute(heartbeats.update().where(heartbeats.c.kiosk_id == kiosk_id).values(row)).rowcount:
        connection.execute(heartbeats.insert(), row)


def last_beat(database: Database) -> Beat | None:
    with database.reading() as connection:
        row = connection.execute(heartbeats.select().where(heartbeats.c.kiosk_id == database.kiosk_id)).first()
    return Beat(row.beat_at, row.state, row.opens_at) if row else None


def recent_faults(database: Database, most: int = 200) -> list[Fault]:
    """Newest first."""
    return _read(database, faults.select().order_by(faults.c.began_at.desc()).limit(most))


def unfinished_faults(database: Database) -> list[Fault]:
    """Those that stand, and those whose end the webhook has yet to hear of."""
    return _read(database, faults.select().where(faults.c.ended_at.is_(None) | (faults.c.told == "began")))


def standing_warnings(database: Database, quiet_after: timedelta = QUIET_AFTER) -> list[Fault]:
    """For a banner, oldest first: faults that have not ended, and kiosks that are quiet but should be running."""
    standing = _read(database, faults.select().where(faults.c.ended_at.is_(None)))
    overdue = sa.func.coalesce(heartbeats.c.opens_at, heartbeats.c.beat_at) < now() - quiet_after
    quiet = heartbeats.select().where(heartbeats.c.state != "stopped", overdue)
    with database.reading() as connection:
        for kiosk_id, beat_at, *_ in connection.execute(quiet):
            message = f"The kiosk has given no sign of life since {local_minute(beat_at)}."
            standing.append(Fault(kiosk_id=kiosk_id, topic="quiet", message=message, began_at=beat_at))
    return sorted(standing, key=lambda fault: fault.began_at)


def count_spoken(database: Database, start: datetime, end: datetime) -> int:
    """Live speech that reached the dialogue."""
    spoken = inputs.c.logged_at.between(start, end), inputs.c.accepted, inputs.c.origin == "live"
    with database.reading() as connection:
        return connection.scalar(sa.select(sa.func.count()).where(*spoken, inputs.c.source == "voice")) or 0


def _read(database: Database, query: sa.Select) -> list[Fault]:  # type: ignore[type-arg]
    with database.reading() as connection:
        return [Fault(**row) for row in connection.execute(query).mappings()]
