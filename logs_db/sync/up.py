"""From a kiosk to the central database. A kiosk that was restored from a backup sends old states again, so a row that
is there already can only move forward."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from logs_db.central import Central
from logs_db.database import Database
from logs_db.erasing import apply_erasure
from logs_db.erasures import Erasure, add_erasure, mark_finished
from logs_db.labels import histories, merged, store_labels
from logs_db.schema import alerts, captures, changes, erasures, faults, inputs, order_statuses, orders, recordings
from logs_db.sync.bookmark import Bookmark, move_bookmark, read_bookmark
from logs_db.sync.down import present
from logs_db.sync.parcel import Parcel, Row, of_stretches, pack

type Unlearn = Callable[[Database], None]  # takes erased words out of the approved models


def send_batch(log: Database, central: Central, tally: Counter[str], unlearn: Unlearn) -> bool:
    """Returns whether more is to be sent. Call `receive` before each."""
    bookmark = read_bookmark(log)
    if (parcel := pack(log, bookmark.sent)) is None:
        return False
    if parcel.erasure:
        tally["erasures up"] += _erase(central, parcel.erasure, unlearn)
    with central.preparing() as remote:
        new = _new_inputs(remote, parcel)
        sent = _send_audio(log, remote, [*new, *parcel.rows[captures]])
        central.lock(remote)
        if not bookmark.holds(remote) or _erased_since(remote, bookmark, parcel) or new != _new_inputs(remote, parcel):
            remote.rollback()
            return True
        sent += _store(remote, parcel, new)
        receipt = changes.insert().values(kind="receipt", key=log.kiosk_id).returning(changes.c.number, changes.c.token)
        witnessed, token = remote.execute(receipt).one()
    with log.writing() as local:
        move_bookmark(local, replace(bookmark, sent=parcel.last, witnessed=witnessed, token=token))
    tally.update(sent)
    return parcel.more


def store_faults(remote: sa.Connection, rows: Sequence[Row]) -> None:
    told = insert(faults).excluded
    _upsert(remote, faults, rows, message=told.message, ended_at=told.ended_at)


def _erase(central: Central, erasure: Erasure, unlearn: Unlearn) -> bool:
    """Returns whether it was news."""
    with central.writing() as remote:
        if remote.scalar(sa.select(erasures.c.finished_at).where(erasures.c.id == erasure.id)):
            return False
        add_erasure(remote, erasure)
    # All that has come from this kiosk was logged before it, also what the kiosk has lost by being restored.
    apply_erasure(central, replace(erasure, last_sequence=None))
    unlearn(central)
    mark_finished(central, [erasure])
    return True


def _erased_since(remote: sa.Connection, bookmark: Bookmark, parcel: Parcel) -> bool:
    """Only a kiosk that has applied every erasure may send, so nothing erased comes back."""
    unseen = sa.select(changes.c.key).where(changes.c.number > bookmark.received, changes.c.kind == erasures.name)
    return bool(set(remote.scalars(unseen)) - {parcel.erasure and parcel.erasure.id})


def _new_inputs(remote: sa.Connection, parcel: Parcel) -> list[Row]:
    known = present(remote, inputs.c.id, [row["id"] for row in parcel.rows[inputs]])
    return [row for row in parcel.rows[inputs] if row["id"] not in known]


def _send_audio(log: Database, remote: sa.Connection, rows: Sequence[Row]) -> Counter[str]:
    paths, files, sent = {row["audio"] for row in rows if row["audio"]}, [], Counter[str]()
    for path in sorted(paths - present(remote, recordings.c.path, paths)):
        try:
            files.append({"path": path, "content": (log.folder / path).read_bytes()})
        except OSError:  # one lost file must not hold back all that follows
            sent["unreadable"] += 1
    _upsert(remote, recordings, files)
    return sent + Counter({"recordings": len(files)})


def _store(remote: sa.Connection, parcel: Parcel, new: Sequence[Row]) -> Counter[str]:
    rows = parcel.rows
    _upsert(remote, inputs, new)
    _upsert(remote, captures, rows[captures])
    if parcel.dropped:  # they may have held the voice of an input that was erased before it could go up
        remote.execute(captures.delete().where(of_stretches(parcel.dropped)))
    store_faults(remote, rows[faults])

    causes = {row["input_id"] for row in (*rows[orders], *rows[alerts]) if row["input_id"]}
    held = present(remote, inputs.c.id, causes.union(parcel.labels))
    placed, raised = (
        [row if row["input_id"] in held else row | {"input_id": None} for row in rows[table]]
        for table in (orders, alerts)
    )
    known = present(remote, orders.c.id, [row["id"] for row in rows[orders]])
    told = insert(orders).excluded
    pending = orders.c.delivery != "delivered"
    _upsert(remote, orders, placed, pending, delivery=told.delivery, delivery_error=told.delivery_error)
    _upsert(remote, alerts, raised, alerts.c.cleared_at.is_(None), cleared_at=insert(alerts).excluded.cleared_at)
    _store_statuses(remote, rows[order_statuses])

    settled = histories(remote, held.intersection(parcel.labels))
    added = [label for key, old in settled.items() for label in merged(old, parcel.labels[key])[len(old) :]]
    store_labels(remote, added)
    return Counter({"inputs": len(new), "orders": len(placed) - len(known), "labels up": len(added)})


def _store_statuses(remote: sa.Connection, rows: Sequence[Row]) -> None:
    known = present(remote, order_statuses.c.id, [row["id"] for row in rows])
    if new := [row for row in rows if row["id"] not in known]:
        _upsert(remote, order_statuses, new)
        setting = orders.update().where(orders.c.id == sa.bindparam("order"))
        remote.execute(setting, [{"order": row["order_id"], "status": row["status"]} for row in new])


def _upsert(
    remote: sa.Connection,
    table: sa.Table,
    rows: Sequence[Row],
    changeable: sa.ColumnElement[bool] | None = None,
    **updates: object,
) -> None:
    if not rows:
        return
    statement = insert(table)
    if updates:
        remote.execute(statement.on_conflict_do_update(table.primary_key, set_=updates, where=changeable), rows)
    else:
        remote.execute(statement.on_conflict_do_nothing(), rows)
