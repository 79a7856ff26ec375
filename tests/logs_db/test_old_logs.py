"""A data folder of every schema there has been must open whole."""

import sqlite3
import tarfile
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from logs_db import migrations, schema
from logs_db.audio import read_audio, read_capture
from logs_db.board import Board
from logs_db.database import Database
from logs_db.inputs import read_inputs
from logs_db.labels import history, read_labelled
from tests.logs_db.old_logs.make import LATTE, MOMENT, TONE

REVISIONS = sorted(file.name[:4] for file in Path(migrations.__file__).parent.glob("versions/[0-9]*.py"))


def query(folder, statement):
    with closing(sqlite3.connect(folder / "log.sqlite")) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(statement)]


@pytest.fixture(params=REVISIONS)
def old(request, tmp_path):
    with tarfile.open(Path(__file__).with_name("old_logs") / f"{request.param}.tar.xz") as tar:
        tar.extractall(tmp_path / "old", filter="data")
    assert query(tmp_path / "old", "SELECT * FROM alembic_version") == [{"version_num": request.param}]
    return tmp_path / "old"


def test_every_value_of_every_table_survives(old):
    tables = query(old, "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'alembic_version'")
    names = [table["name"] for table in tables if not table["name"].startswith("sqlite_")]
    before = {name: query(old, f"SELECT * FROM {name}") for name in names}
    Database(old).close()
    for name, rows in before.items():
        after = query(old, f"SELECT * FROM {name}")
        assert rows, f"the fixture leaves {name} empty"
        assert all(any(row.items() <= kept.items() for kept in after) for row in rows), name
    assert query(old, "PRAGMA foreign_key_check") == []


def test_it_ends_with_todays_schema(old, tmp_path):
    with closing(Database(old)) as database, database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    Database(tmp_path / "new").close()
    triggers = "SELECT sql FROM sqlite_master WHERE type = 'trigger' ORDER BY name"  # which Alembic does not compare
    assert query(old, triggers) == query(tmp_path / "new", triggers)


def test_its_audio_labels_and_orders_are_read(old):
    with closing(Database(old)) as database:
        (spoken, typed), (labelled,) = read_inputs(database), read_labelled(database)
        assert (spoken.logged_at, spoken.order, typed.text) == (MOMENT, LATTE, "help me in the café")
        np.testing.assert_array_equal(read_audio(database, spoken.audio)[0], TONE)
        np.testing.assert_array_equal(read_capture(database, spoken)[0], np.column_stack([TONE, -TONE]))
        assert (labelled.input, labelled.trains, labelled.label.transcript) == (spoken, "child", "Two large lattes.")
        with database.reading() as connection:
            assert [label.category for label in history(connection, spoken.id)] == ["adult", "child"]
        (order,) = Board(database).orders()
        assert (order.total, order.status, order.lines[0].without) == (Decimal("7.20"), "ready", ("sugar",))
