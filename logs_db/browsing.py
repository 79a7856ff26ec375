"""The console's questions to the log. Each finds ids in a narrow index, and reads only those rows in full."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.labels import WITH_LABELS, Label, split_row
from logs_db.records import Input, new_id
from logs_db.schema import current_labels, inputs, labels

type View = Literal["all", "unlabelled", "labelled", "ignored", "misunderstood", "doubtful"]
type Item = tuple[Input, Label]

PAGE = 100
_DOUBTFUL, _NEWEST, _RANDOM = 100, 100, 40  # the queue's pool; the first on each side of the threshold
_LABELLED = sa.exists().where(current_labels.c.input_id == inputs.c.id)
_VIEWS: dict[View, sa.ColumnElement[bool]] = {
    "all": sa.true(),
    "unlabelled": ~_LABELLED,
    "ignored": ~inputs.c.accepted,
    "misunderstood": inputs.c.understood == "no",
    "doubtful": inputs.c.understood == "doubtful",
}


@dataclass(frozen=True)
class Filter:
    view: View = "all"
    kind: str | None = None  # the label's category among labelled inputs, and elsewhere the kiosk's verdict
    words: str = ""  # a part of what was heard, or of the transcript
    since: datetime | None = None
    until: datetime | None = None
    kiosk_id: str | None = None


def find_items(database: Database, wanted: Filter) -> list[Item]:
    """The newest page. The next one is found with `until` set to the time of the last item, which it repeats."""
    newest, newest_labelled = _newest(inputs.c.id, wanted), _newest(current_labels.c.input_id, wanted)
    if wanted.view == "labelled":
        of_kind = current_labels.c.category == wanted.kind if wanted.kind else sa.true()
        heard, written = newest.where(_LABELLED.where(of_kind)), newest_labelled.where(of_kind)
    else:
        fitting = sa.and_(_VIEWS[wanted.view], inputs.c.sound == wanted.kind if wanted.kind else sa.true())
        heard, written = newest.where(fitting), newest_labelled
        if wanted.kind or wanted.view != "all":
            written = written.where(sa.exists().where(inputs.c.id == current_labels.c.input_id, fitting))
    if wanted.kiosk_id:
        there = inputs.c.kiosk_id == wanted.kiosk_id
        heard = heard.where(there)
        written = written.where(sa.exists().where(inputs.c.id == current_labels.c.input_id, there))
    with database.reading() as connection:
        queries = [written if wanted.view == "labelled" else heard]
        if wanted.words:
            queries = [heard.where(_holds(connection, inputs.c.text, wanted.words))]
        if wanted.words and wanted.view != "unlabelled":
            said = sa.select(labels.c.input_id, labels.c.revision)
            said = said.where(_holds(connection, labels.c.transcript, wanted.words))
            queries.append(written.where(sa.tuple_(current_labels.c.input_id, current_labels.c.revision).in_(said)))
        ids = {found for query in queries for found in connection.scalars(query)}
        return sorted(_read(connection, list(ids)), key=lambda item: item[0].logged_at, reverse=True)[:PAGE]


def read_items(database: Database, input_ids: Sequence[str]) -> list[Item]:
    with database.reading() as connection:
        return _read(connection, input_ids)


def queue_pool(database: Database) -> tuple[list[Input], list[Input]]:
    """Unlabelled spoken inputs: those nearest the rejector's threshold and the newest; and a random sample."""
    score, unlabelled = inputs.c.speech_score, sa.select(inputs.c.id).where(~_LABELLED)
    candidates = (
        unlabelled.where(score >= 0).order_by(score).limit(_DOUBTFUL),
        unlabelled.where(score < 0).order_by(score.desc()).limit(_DOUBTFUL),
        unlabelled.where(inputs.c.sound.is_not(None)).order_by(inputs.c.logged_at.desc()).limit(_NEWEST),
    )
    # Ids are random, so those that follow any point, round the end, are a fair draw.
    judgeable = inputs.c.audio.is_not(None) | (inputs.c.sound.is_not(None) & inputs.c.text.is_not(None))
    point, spoken = new_id(), unlabelled.where(judgeable).order_by(inputs.c.id).limit(_RANDOM)
    with database.reading() as connection:
        chosen = {found for query in candidates for found in connection.scalars(query)}
        drawn = list(connection.scalars(spoken.where(inputs.c.id >= point)))
        if len(drawn) < _RANDOM:
            drawn += list(connection.scalars(spoken.where(inputs.c.id < point)))[: _RANDOM - len(drawn)]
        entries = {
            entry.id: entry for entry, _ in _read(connection, [*chosen.union(drawn)]) if entry.audio or entry.text
        }
    return [entries[found] for found in sorted(chosen & entries.keys())], [entries[found] for found in drawn]


def count_labels(database: Database) -> dict[str, int]:
    """Inputs by their current category."""
    category = current_labels.c.category
    query = sa.select(category, sa.func.count()).where(category.is_not(None)).group_by(category)
    with database.reading() as connection:
        return {row[0]: row[1] for row in connection.execute(query)}


def _newest(ids: sa.ColumnElement[str], wanted: Filter) -> sa.Select[Any]:
    logged_at = ids.table.c.logged_at
    query = sa.select(ids).order_by(logged_at.desc()).limit(PAGE)
    query = query.where(logged_at >= wanted.since) if wanted.since else query
    return query.where(logged_at <= wanted.until) if wanted.until else query


def _holds(connection: sa.Connection, column: sa.ColumnElement[str], words: str) -> sa.ColumnElement[bool]:
    """SQLite's LIKE ignores case by itself, and is several times faster with no call to lower()."""
    pattern = "%" + words.replace("/", "//").replace("%", "/%").replace("_", "/_") + "%"
    return (column.like if connection.dialect.name == "sqlite" else column.ilike)(pattern, escape="/")


def _read(connection: sa.Connection, input_ids: Sequence[str]) -> list[Item]:
    query = sa.select(inputs, labels).select_from(WITH_LABELS).where(inputs.c.id.in_(input_ids))
    return [split_row(row) for row in connection.execute(query)]
