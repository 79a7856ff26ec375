import random
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
import time_machine

from kiosk.privacy.forgetting import forget
from logs_db.audio import read_capture
from logs_db.database import Database
from logs_db.erasures import Erasure
from logs_db.inputs import read_inputs
from logs_db.records import now
from logs_db.salvage import is_damaged, salvage, set_aside_logs
from logs_db.sync.parcel import pack
from tests.kiosk.privacy.fixtures import cache  # noqa: F401
from tests.kiosk.privacy.visits import holding, recordings, visit
from tests.logged import log

PAGE, ROWS = 4096, 400


@pytest.fixture
def filled(tmp_path):
    with closing(Database(tmp_path)) as database:
        log(database, *({"text": f"question number {number}"} for number in range(ROWS)))
    return database


def overwrite(path, start, garbage):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(garbage)


DAMAGE = {
    "first page": (lambda path: overwrite(path, 0, b"x" * PAGE), ROWS),
    "page of rows": (
        lambda path: overwrite(path, path.read_bytes().index(b"number 200[]") // PAGE * PAGE, b"x" * PAGE),
        380,
    ),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[: -10 * PAGE]), 300),
    "all of it": (lambda path: path.write_bytes(random.Random(0).randbytes(50 * PAGE)), 0),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_what_can_be_read_is_carried_over_and_the_rest_is_kept_aside(filled, tmp_path, kind):
    damage, least = DAMAGE[kind]
    assert not is_damaged(filled)
    damage(filled.path)
    damaged = filled.path.read_bytes()
    assert is_damaged(filled)
    salvage(tmp_path, filled.kiosk_id)
    assert [(folder / "log.sqlite").read_bytes() for folder in set_aside_logs(tmp_path)] == [damaged]
    database = Database(tmp_path)
    log(database, {"text": "new"})
    *old, new = read_inputs(database)
    assert (len(old) >= least, new.sequence > ROWS, new.kiosk_id) == (True, True, filled.kiosk_id)
    with closing(sqlite3.connect(database.path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []


def test_what_a_lost_input_leaves_behind_can_still_be_forgotten(tmp_path):
    database = Database(tmp_path / "data")
    lost, kept = (visit(database, word, now()) for word in ("zebedee", "mabel"))
    with closing(sqlite3.connect(database.path)) as connection, connection:
        connection.execute("UPDATE inputs SET logged_at = 'garbled' WHERE id = ?", (lost.id,))
    salvage(database.folder)
    assert len(read_capture(database, kept)[0]) == 1600
    assert pack(database, 0).dropped == []  # the central database still has that input, and its capture
    with time_machine.travel(timedelta(hours=1)):
        forget(database, Erasure(until=now()))
    assert (holding("zebedee", database.folder), recordings(database.folder)) == ([], set())


def test_a_program_that_has_the_log_open_follows_to_the_new_one(filled, tmp_path):
    board = Database(tmp_path)
    log(board, {"text": "only in the write-ahead log"})
    salvage(tmp_path)
    log(board, {"text": "after"})
    assert [row.text for row in read_inputs(Database(tmp_path))][ROWS:] == ["only in the write-ahead log", "after"]
