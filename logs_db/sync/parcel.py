"""One batch of a kiosk's changes, as the rows stand now. What has been erased since is simply not in it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.erasures import Erasure, read_erasures
from logs_db.labels import Label, histories
from logs_db.schema import alerts, captures, erasures, faults, inputs, labels, order_statuses, orders
from logs_db.sync.bookmark import BATCH, changes_after

type Row = dict[str, Any]
type Stretch = tuple[str, int]  # the key of a capture

MOST_BYTES = 4_000_000  # of audio, past which no further file is added
STRETCH = sa.tuple_(captures.c.stream_id, captures.c.start_sample)


@dataclass(frozen=True)
class Parcel:
    last: int  # the number of its last change
    more: bool
    rows: dict[sa.Table, list[Row]]  # in the order of the changes
    labels: dict[str, list[Label]]  # whole histories
    dropped: list[Stretch]
    erasure: Erasure | None  # it comes first, and must not reach what was logged after it


def pack(log: Database, sent: int) -> Parcel | None:
    with log.reading() as local:
        news = local.execute(changes_after(sent)).all()
        if not news:
            return None
        found = {table.name: _read(local, table, news) for table in _TABLES}
        taken: list[sa.Row[int, str, str]] = []
        size = 0
        for change in news:
            if size > MOST_BYTES or (taken and change.kind == erasures.name):
                break
            taken.append(change)
            if audio := found.get(change.kind, {}).get(change.key, {}).get("audio"):
                with suppress(OSError):
                    size += (log.folder / audio).stat().st_size
        keys: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for _, kind, key in taken:
            keys[kind][key] = None
        return Parcel(
            last=taken[-1].number,
            more=len(taken) < len(news) or len(news) == BATCH,
            rows={t: [found[t.name][key] for key in keys[t.name] if key in found[t.name]] for t in _TABLES},
            labels=histories(local, keys[labels.name]),
            dropped=[_stretch(key) for key in keys[captures.name] if key not in found[captures.name]],
            erasure=next(iter(read_erasures(local, erasures.c.id.in_(keys[erasures.name]))), None),
        )


def of_stretches(stretches: Sequence[Stretch]) -> sa.ColumnElement[bool]:
    """SQLite uses no index for a list of pairs, so each half is asked for too."""
    streams, starts = {stream for stream, _ in stretches}, {start for _, start in stretches}
    return captures.c.stream_id.in_(streams) & captures.c.start_sample.in_(starts) & STRETCH.in_(stretches)


_TABLES = (inputs, captures, orders, order_statuses, alerts, faults)


def _read(local: sa.Connection, table: sa.Table, news: Sequence[sa.Row[int, str, str]]) -> dict[str, Row]:
    if not (keys := [key for _, kind, key in news if kind == table.name]):
        return {}
    if table is captures:
        rows = local.execute(table.select().where(of_stretches([*map(_stretch, keys)]))).mappings()
        return {f"{row.stream_id} {row.start_sample}": dict(row) for row in rows}
    return {row.id: dict(row) for row in local.execute(table.select().where(table.c.id.in_(keys))).mappings()}


def _stretch(key: str) -> Stretch:
    stream_id, _, start = key.rpartition(" ")
    return stream_id, int(start)
