"""What people have said of inputs. Labels are only appended: a correction or an undo is one more row."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, TypedDict

import sqlalchemy as sa

from logs_db.categories import read_extra_classes, trained_class
from logs_db.database import Database
from logs_db.errors import LogError
from logs_db.records import Input, Requested, new_id, now
from logs_db.schema import current_labels, inputs, labels

type Way = Literal["single", "group", "import", "undo"]
NO_ANSWER = ""  # a person says that none of the site's answers is right


class Changes(TypedDict, total=False):
    category: str | None
    transcript: str | None
    answer: str | None
    order: Sequence[Requested] | None


PARTS = (*Changes.__annotations__, "sampled")


@dataclass(frozen=True, kw_only=True)
class Label:
    """All that people have said of one input up to this revision. None is "not said"."""

    id: str = field(default_factory=new_id)
    input_id: str
    revision: int = 0
    action_id: str = ""
    category: str | None = None
    transcript: str | None = None
    answer: str | None = None
    order: Sequence[Requested] | None = None
    sampled: bool = False  # the queue drew it at random, so it may be used to measure
    way: Way = "single"
    author: str = ""
    made_at: datetime = field(default_factory=now)

    @property
    def empty(self) -> bool:
        return all(said is None for said in (self.category, self.transcript, self.answer, self.order))


@dataclass(frozen=True)
class Labelled:
    input: Input
    label: Label
    trains: str | None  # see `trained_class`


# Joins `current_labels` to `labels`.
IS_CURRENT = (labels.c.input_id == current_labels.c.input_id) & (labels.c.revision == current_labels.c.revision)
WITH_LABELS = inputs.outerjoin(current_labels, current_labels.c.input_id == inputs.c.id).outerjoin(labels, IS_CURRENT)


def add_labels(
    database: Database, input_ids: Sequence[str], changes: Changes, author: str, sampled: Collection[str] = ()
) -> str:
    """Change these parts of each input's label, and keep the others. Returns the action, for `undo`."""
    action = new_id()
    way: Way = "single" if len(input_ids) == 1 else "group"
    with database.writing() as connection:
        for input_id in input_ids:
            if connection.scalar(sa.select(inputs.c.id).where(inputs.c.id == input_id)) is None:
                raise LogError("that input has been erased since it was listed")
            last = last_label(connection, input_id)
            label = replace(last, sampled=last.sampled or input_id in sampled, **changes)
            append_label(connection, label, action, way, author)
    return action


def undo(database: Database, action: str, author: str) -> list[str]:
    """Take back what an action changed, but not what was said since. Returns its inputs."""
    with database.writing() as connection:
        made = _select(connection, labels.c.action_id == action)
        for label in made:
            earlier = _select(connection, labels.c.input_id == label.input_id, labels.c.revision < label.revision)
            before = earlier[-1] if earlier else Label(input_id=label.input_id)
            last = last_label(connection, label.input_id)
            restored = {part: getattr(before, part) for part in PARTS if getattr(last, part) == getattr(label, part)}
            append_label(connection, replace(last, **restored), new_id(), "undo", author)
    return [label.input_id for label in made]


def last_label(connection: sa.Connection, input_id: str) -> Label:
    """An empty one where there is none."""
    return [Label(input_id=input_id), *history(connection, input_id)][-1]


def history(connection: sa.Connection, input_id: str) -> list[Label]:
    """Oldest first."""
    return _select(connection, labels.c.input_id == input_id)


def append_label(connection: sa.Connection, changed: Label, action: str, way: Way, author: str) -> None:
    """`changed` is the input's last label with the changes made."""
    label = replace(
        changed, id=new_id(), revision=changed.revision + 1, action_id=action, way=way, author=author, made_at=now()
    )
    store_labels(connection, [label])


def store_labels(connection: sa.Connection, added: Sequence[Label]) -> None:
    """Those of one input come oldest first, and the last becomes its current one."""
    if not added:
        return
    connection.execute(labels.insert(), [vars(label) for label in added])
    last = {label.input_id: label for label in added}
    connection.execute(current_labels.delete().where(current_labels.c.input_id.in_(last)))
    rows = sa.select(labels.c.input_id, labels.c.revision, labels.c.category, inputs.c.logged_at).join(inputs)
    rows = rows.where(labels.c.id.in_([label.id for label in last.values() if not label.empty]))
    connection.execute(current_labels.insert().from_select(rows.selected_columns.keys(), rows))


def histories(connection: sa.Connection, input_ids: Collection[str]) -> dict[str, list[Label]]:
    """Each oldest first."""
    found: dict[str, list[Label]] = {input_id: [] for input_id in input_ids}
    for label in _select(connection, labels.c.input_id.in_(input_ids)) if input_ids else ():
        found[label.input_id].append(label)
    return found


def merged(settled: Sequence[Label], other: Sequence[Label]) -> list[Label]:
    """Two histories of one input as one. Each label that only `other` has is made again after the settled ones, and
    changes just the parts that it changed, so a transcript from one side and a category from the other both count."""
    result, known = list(settled), {label.id for label in settled}
    for place, label in enumerate(other):
        if label.id not in known:
            blank = Label(input_id=label.input_id)
            before, last = other[place - 1] if place else blank, result[-1] if result else blank
            kept = {part: getattr(last, part) for part in PARTS if getattr(label, part) == getattr(before, part)}
            result.append(replace(label, revision=last.revision + 1, **kept))
    return result


def read_labelled(database: Database) -> Iterator[Labelled]:
    """Every labelled input with its current label, in the order of their ids, without holding them in memory."""
    extras = read_extra_classes(database)
    joined = current_labels.join(labels, IS_CURRENT).join(inputs, inputs.c.id == current_labels.c.input_id)
    query = sa.select(inputs, labels).select_from(joined).order_by(current_labels.c.input_id)
    with database.reading() as connection:
        for row in connection.execute(query.execution_options(yield_per=500)):
            entry, label = split_row(row)
            yield Labelled(entry, label, trained_class(label.category, extras))


def split_row(row: Sequence[object]) -> tuple[Input, Label]:
    """A row of `select(inputs, labels)`. The label is empty where an outer join found none."""
    entry = Input(**dict(zip(_INPUT_COLUMNS, row, strict=False)))  # type: ignore[arg-type]
    said = dict(zip(_LABEL_COLUMNS, row[len(_INPUT_COLUMNS) :], strict=True))
    return entry, Label(**said) if said["id"] else Label(input_id=entry.id)  # type: ignore[arg-type]


_INPUT_COLUMNS, _LABEL_COLUMNS = inputs.c.keys(), labels.c.keys()


def _select(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Label]:
    query = labels.select().where(*conditions).order_by(labels.c.revision)
    return [Label(**row) for row in connection.execute(query).mappings()]
