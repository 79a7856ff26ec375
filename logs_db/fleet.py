"""The kiosks of a log by name, and how each is doing. A kiosk's own log is a fleet of one."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.health import State, standing_warnings
from logs_db.records import local_minute, now
from logs_db.schema import heartbeats, kiosks, members

_LONG = timedelta(days=1)
_DOUBLED = "Two machines sync copies of this kiosk's data folder. Give one of them a new, empty data folder."


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    state: str
    quiet: bool
    heard_at: datetime | None  # its last heartbeat
    synced_at: datetime | None
    models: str
    warnings: tuple[str, ...]
    retired: bool


def read_members(database: Database) -> list[Member]:
    """By name, with the retired ones last."""
    query = sa.select(kiosks.c.id, members, heartbeats.c.beat_at, heartbeats.c.state, heartbeats.c.opens_at)
    with database.reading() as connection:
        rows = connection.execute(query.select_from(kiosks.outerjoin(members).outerjoin(heartbeats))).all()
    standing, found = standing_warnings(database), []
    for row in rows:
        own = [fault for fault in standing if fault.kiosk_id == row.id]
        warnings, quiet = [fault.message for fault in own], any(fault.topic == "quiet" for fault in own)
        due = row.synced_at and max(row.synced_at, row.opens_at or row.synced_at)
        if not quiet and due and now() - due > _LONG:  # stopped, and never started again
            warnings.append(f"The kiosk has not synced since {local_minute(row.synced_at)}.")
            quiet = True
        if row.doubled_at and now() - row.doubled_at < _LONG:
            warnings.append(_DOUBLED)
        name = row.name or "This kiosk"
        if sum(other.name == row.name for other in rows) > 1:
            name = f"{name} ({row.id[:4]})"
        retired = bool(row.retired)
        found.append(
            Member(
                id=row.id,
                name=name,
                state="Retired" if retired else "Gone quiet" if quiet else _STATES[row.state],
                quiet=quiet and not retired,
                heard_at=row.beat_at,
                synced_at=row.synced_at,
                models=row.models or "",
                warnings=() if retired else tuple(warnings),
                retired=retired,
            )
        )
    return sorted(found, key=lambda member: (member.retired, member.name.casefold()))


def retire(database: Database, kiosk_id: str) -> None:
    """Nobody is warned of it until it syncs again. Its rows stay."""
    with database.writing() as connection:
        connection.execute(members.update().where(members.c.kiosk_id == kiosk_id).values(retired=True))


_STATES: dict[State | None, str] = {"awake": "Running", "asleep": "Asleep", "stopped": "Stopped", None: "Never started"}
