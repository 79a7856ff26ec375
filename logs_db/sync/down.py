"""From the central database to a kiosk: erasures, and the labels of the inputs that it holds."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.erasing import apply_erasure
from logs_db.erasures import add_erasure, read_erasures, unfinished
from logs_db.labels import Label, histories, merged, store_labels
from logs_db.schema import changes, erasures, inputs, labels
from logs_db.sync.bookmark import BATCH, Bookmark, changes_after, move_bookmark, read_bookmark


def receive(log: Database, central: Database, tally: Counter[str], applied: set[str]) -> None:
    """All that is new. Afterwards the log holds no input that a known erasure covers."""
    while _receive_batch(log, central, tally):
        pass
    for erasure in unfinished(log):
        if erasure.concerns(log) and erasure.id not in applied:
            apply_erasure(log, erasure)
            applied.add(erasure.id)


def present(connection: sa.Connection, column: sa.Column[str], keys: Collection[str]) -> set[str]:
    return set(connection.scalars(sa.select(column).where(column.in_(keys)))) if keys else set()


def _receive_batch(log: Database, central: Database, tally: Counter[str]) -> bool:
    """Returns whether more may follow."""
    stored = read_bookmark(log)
    with central.reading() as remote:
        bookmark = stored if stored.holds(remote) else Bookmark()
        news = remote.execute(changes_after(bookmark.received)).all()
        if not news and bookmark == stored:
            return False
        with log.reading() as local:
            held = present(local, inputs.c.id, {key for _, kind, key in news if kind == labels.name})
            erased = {key for _, kind, key in news if kind == erasures.name}
            erased -= present(local, erasures.c.id, erased)
        settled = histories(remote, held)
        arrived = read_erasures(remote, erasures.c.id.in_(erased)) if erased else []
        if news:
            bookmark = _past(remote, bookmark, news[-1].number)
    with log.writing() as local:
        for erasure in arrived:  # other kiosks' too, since an approved model has learnt from their inputs
            add_erasure(local, erasure)
        tally["erasures down"] += len(arrived)
        tally["labels down"] += _adopt(local, settled)
        move_bookmark(local, bookmark)
    return len(news) == BATCH


def _past(remote: sa.Connection, bookmark: Bookmark, number: int) -> Bookmark:
    if number <= bookmark.witnessed:
        return replace(bookmark, received=number)
    token = remote.scalar(sa.select(changes.c.token).where(changes.c.number == number))
    return replace(bookmark, received=number, witnessed=number, token=token)


def _adopt(local: sa.Connection, settled: dict[str, list[Label]]) -> int:
    """The central order counts; labels that have yet to go up move behind it. Returns how many are new."""
    own = histories(local, present(local, inputs.c.id, settled))
    wanted = {input_id: merged(settled[input_id], history) for input_id, history in own.items()}
    changed = [input_id for input_id in own if wanted[input_id] != own[input_id]]
    local.execute(labels.delete().where(labels.c.input_id.in_(changed)))
    store_labels(local, [label for input_id in changed for label in wanted[input_id]])
    return sum(len(wanted[input_id]) - len(own[input_id]) for input_id in changed)
