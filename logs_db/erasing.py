"""Takes what an erasure covers out of the log: rows first, then files, so that no row ever names a missing one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from logs_db.audio import remove_audio, stored_for, stray_audio
from logs_db.database import Database
from logs_db.erasures import Erasure, add_erasure
from logs_db.schema import alerts, captures, current_labels, inputs, orders
from logs_db.spool import Spool

# An order may still be in the kitchen, and a call for help unanswered, so each keeps its warning without the words.
ERASED_ALLERGIES = ["ask the guest"]
ERASED_ALERT = "A visitor asked for help."

SETTLING = timedelta(seconds=5)  # an input's files are written this soon after its time

_BATCH = 200  # inputs in one transaction, so that a running kiosk waits for milliseconds
_CAPTURE_RATE = 16_000
_LONGEST_INPUT = timedelta(minutes=2)  # with room to spare


@dataclass(frozen=True)
class Extent:
    inputs: int
    recordings: int
    labelled: int
    orders: int  # these stay


def measure(database: Database, erasure: Erasure) -> Extent:
    """What `apply_erasure` would reach."""
    with database.reading() as connection:
        covered = erasure.covered_inputs() | inputs.c.id.in_(_afterthoughts(connection, erasure))
        found, recordings = connection.execute(
            sa.select(sa.func.count(), sa.func.count(inputs.c.audio)).where(covered)
        ).one()
        ids = sa.select(inputs.c.id).where(covered)
        labelled, ordered = (
            connection.scalar(sa.select(sa.func.count()).where(table.c.input_id.in_(ids))) or 0
            for table in (current_labels, orders)
        )
    return Extent(found, recordings, labelled, ordered)


def apply_erasure(database: Database, erasure: Erasure) -> int:
    """Record it, and remove its inputs with their labels and audio. Returns how many. It may be repeated.

    Copies stay in the database's free space until `logs_db.scrubbing.scrub`.
    """
    with database.writing() as connection:
        add_erasure(connection, erasure)
        later = _afterthoughts(connection, erasure)
    Spool(database).erase(erasure)
    removed = 0
    for ids in _batches(database, erasure, later):
        with database.writing() as connection:
            files = erase_inputs(connection, ids)
        remove_audio(database, files)
        removed += len(ids)
    if erasure.concerns(database):
        remove_audio(database, stray_audio(database, erasure.since, erasure.until + SETTLING))
    return removed


def erase_inputs(connection: sa.Connection, ids: Sequence[str]) -> list[str]:
    """Their labels go with them. Returns the audio files that are to be removed once this is committed."""
    columns = inputs.c.id, inputs.c.stream_id, inputs.c.start, inputs.c.end, inputs.c.audio, inputs.c.audio_start
    rows = connection.execute(sa.select(*columns).where(inputs.c.id.in_(ids))).all()
    streams = defaultdict(list)
    for row in rows:
        streams[row.stream_id].append(row)
    files = [row.audio for row in rows if row.audio]
    for stream_id, spoken in streams.items():
        files += _erase_captures(connection, stream_id, spoken)
    placed = connection.execute(sa.select(orders.c.id, orders.c.allergies).where(orders.c.input_id.in_(ids)))
    if allergic := [order_id for order_id, allergies in placed if allergies]:
        connection.execute(orders.update().where(orders.c.id.in_(allergic)).values(allergies=ERASED_ALLERGIES))
    connection.execute(alerts.update().where(alerts.c.input_id.in_(ids)).values(message=ERASED_ALERT))
    connection.execute(inputs.delete().where(inputs.c.id.in_(ids)))
    return files


def _batches(database: Database, erasure: Erasure, afterthoughts: list[str]) -> Iterator[Sequence[str]]:
    """Each is to be erased before the next is asked for. Afterthoughts come first: only their causes lead to them."""
    if afterthoughts:
        yield afterthoughts
    query = sa.select(inputs.c.id).where(erasure.covered_inputs()).order_by(inputs.c.logged_at).limit(_BATCH)
    while True:
        with database.reading() as connection:
            ids = connection.scalars(query).all()
        if not ids:
            return
        yield ids


def _afterthoughts(connection: sa.Connection, erasure: Erasure) -> list[str]:
    """Inputs just after the span that continue one within it, and so repeat its sound and words."""
    soon = inputs.c.logged_at.between(erasure.until, erasure.until + _LONGEST_INPUT) & inputs.c.replaces.is_not(None)
    later = connection.execute(sa.select(inputs.c.id, inputs.c.replaces).where(soon).order_by(inputs.c.logged_at)).all()
    continued = inputs.c.id.in_([earlier for _, earlier in later])
    erased = set(connection.scalars(sa.select(inputs.c.id).where(continued, erasure.covered_inputs())))
    for input_id, earlier in later:
        if earlier in erased:
            erased.add(input_id)
    return [input_id for input_id, _ in later if input_id in erased]


def _erase_captures(connection: sa.Connection, stream_id: str, rows: Sequence[Any]) -> list[str]:
    """Every stretch in which one of these inputs can be heard, even where another talker shares it."""
    spans = [(row.audio_start * _CAPTURE_RATE, row.end * _CAPTURE_RATE) for row in rows if row.audio_start is not None]
    if not spans:
        return []
    margin = _LONGEST_INPUT.total_seconds() * _CAPTURE_RATE
    first, last = min(start for start, _ in spans) - margin, max(end for _, end in spans) + margin
    of_stream = captures.c.stream_id == stream_id
    nearby = connection.execute(
        captures.select().where(of_stream, captures.c.start_sample.between(int(first), int(last)))
    )
    ids = {row.id for row in rows}
    doomed = {
        stretch.start_sample: stretch.audio
        for stretch in nearby
        if stored_for(stretch.audio) in ids
        or any(stretch.start_sample < end and stretch.end_sample > start for start, end in spans)
    }
    connection.execute(captures.delete().where(of_stream, captures.c.start_sample.in_(doomed)))
    return list(doomed.values())
