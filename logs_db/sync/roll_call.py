"""A kiosk tells the central database who it is and how it is doing, ahead of any backlog."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from logs_db.central import Central
from logs_db.database import Database
from logs_db.health import last_beat
from logs_db.records import now
from logs_db.schema import Moment, faults, heartbeats, kiosks, members
from logs_db.sync.up import store_faults


@dataclass(frozen=True)
class Caller:
    name: str
    models: str  # the version in use
    place: str  # differs between machines, between folders, and from one boot to the next


def report_in(log: Database, central: Central, caller: Caller) -> None:
    with log.reading() as local:
        standing = [dict(row) for row in local.execute(faults.select().where(faults.c.ended_at.is_(None))).mappings()]
    beat = last_beat(log)
    with central.writing() as remote:
        moment = remote.execute(
            sa.select(sa.func.timezone("UTC", sa.func.clock_timestamp(), type_=Moment))
        ).scalar_one()
        remote.execute(insert(kiosks).values(id=log.kiosk_id, last_sequence=0, paused=False).on_conflict_do_nothing())
        _enrol(remote, log.kiosk_id, caller, moment)
        if beat:  # its times are moved to the server's clock, since the kiosk's may be wrong
            beat_at = moment - max(now() - beat.beat_at, timedelta())
            opens_at = beat.opens_at and beat_at + (beat.opens_at - beat.beat_at)
            row = {"kiosk_id": log.kiosk_id, "beat_at": beat_at, "state": beat.state, "opens_at": opens_at}
            remote.execute(insert(heartbeats).values(row).on_conflict_do_update(heartbeats.primary_key, set_=row))
        # A kiosk that was restored from a backup would never end the faults that it has forgotten.
        over = faults.c.ended_at.is_(None), faults.c.id.not_in([row["id"] for row in standing])
        remote.execute(faults.update().where(faults.c.kiosk_id == log.kiosk_id, *over).values(ended_at=moment))
        store_faults(remote, standing)


def _enrol(remote: sa.Connection, kiosk_id: str, caller: Caller, moment: datetime) -> None:
    row = {"kiosk_id": kiosk_id, "synced_at": moment, "retired": False, **vars(caller)}
    known = remote.execute(members.select().where(members.c.kiosk_id == kiosk_id)).first()
    if known and known.place != caller.place:
        row["former_place"] = known.place
        if known.former_place == caller.place:  # a kiosk that restarts or moves never comes back to a place
            row["doubled_at"] = moment
    remote.execute(insert(members).values(row).on_conflict_do_update(members.primary_key, set_=row))
