import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import numpy as np
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st

from logs_db import schema
from logs_db.audio import add_capture, read_capture, write_audio
from logs_db.board import Board
from logs_db.database import Database
from logs_db.errors import LogError
from logs_db.inputs import add_alert, add_input, read_inputs
from logs_db.orders import add_order, next_number
from logs_db.records import Input, Line, Order, new_id, now


@pytest.fixture
def database(tmp_path):
    return Database(tmp_path / "data")


def an_input(**fields):
    usual = {"start": 0.0, "end": 1.0, "accepted": True, "source": "voice", "origin": "live"}
    ids = {"id": new_id(), "visit_id": new_id(), "stream_id": "s", "model_version": "m", "content_version": "c"}
    return Input(**usual | ids | fields)


def place(database, origin="live", price=Decimal("3.50"), **fields):
    lines = (Line("latte", 1, {"size": "large"}, price, ("sugar",)),)
    with database.writing() as connection:
        order = Order(number=next_number(connection, origin), lines=lines, total=price, currency="GBP", **fields)
        add_order(connection, order, add_input(connection, an_input(origin=origin)))
    return order


def test_migrations_lead_to_the_schema(database):
    with database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_an_up_to_date_log_opens_without_alembic(database):
    code = "import sys, pathlib, logs_db.database as d; d.Database(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, database.folder], text=True).split()
    assert "sqlalchemy" in modules
    assert "alembic" not in modules


def test_the_data_folder_is_private(database):
    assert stat.S_IMODE(database.folder.stat().st_mode) == 0o700
    assert stat.S_IMODE(database.path.stat().st_mode) == 0o600


def test_a_newer_log_is_refused(database):
    with database.writing() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(LogError, match="newer version"):
        Database(database.folder)


def test_a_damaged_log_is_named_and_left_alone(tmp_path):
    (tmp_path / "log.sqlite").write_text("not a database " * 100)
    with pytest.raises(LogError, match=r"log\.sqlite: file is not a database"):
        Database(tmp_path)
    assert (tmp_path / "log.sqlite").read_text() == "not a database " * 100


def test_inputs_come_back_as_they_went_in(database):
    entry = an_input(
        text="'; DROP TABLE inputs; -- ☕",
        scores={"adult": -1.5},
        hypotheses=[{"text": "tea", "confidence": 0.9, "source": "mft"}],
        order=[{"item": "tea", "quantity": 2, "options": {}}],
    )
    with database.writing() as connection:
        add_input(connection, entry)
    assert list(read_inputs(database)) == [replace(entry, kiosk_id=database.kiosk_id, sequence=1)]


def test_a_failed_commit_leaves_nothing(database):
    with pytest.raises(LogError, match="UNIQUE"), database.writing() as connection:
        add_input(connection, add_input(connection, an_input()))
    assert list(read_inputs(database)) == []


def test_two_writers_never_share_a_number(database):
    with ThreadPoolExecutor(2) as pool:
        placed = list(pool.map(place, [database, Database(database.folder)] * 10))
    assert sorted(order.number for order in placed) == list(range(1, 21))
    assert [entry.sequence for entry in read_inputs(database)] == list(range(1, 21))


def test_prices_stay_exact(tmp_path_factory):
    database = Database(tmp_path_factory.mktemp("prices"))

    @given(st.none() | st.decimals(0, 10**12, places=2))
    def check(price):
        order = place(database, price=price, allergies=("nuts",))
        assert repr(Board(database).orders()[-1]) == repr(order)

    check()


def test_numbers_start_again_each_day_unless_one_is_still_open(database):
    yesterday = now() - timedelta(days=1)
    place(database, placed_at=yesterday, status="collected")
    assert place(database, placed_at=yesterday - timedelta(days=1)).number == 1
    assert place(database).number == 2


def test_only_live_orders_and_alerts_reach_the_staff(database):
    place(database, origin="replay")
    live = place(database)
    with database.writing() as connection:
        for origin in ("replay", "live"):
            add_alert(connection, origin, add_input(connection, an_input(origin=origin)))
    board = Board(database)
    assert board.orders() == [live]
    assert live.number == 1
    [alert] = board.alerts()
    assert alert.message == "live"
    board.clear_alert(alert.id)
    assert board.alerts() == []


def test_an_order_keeps_its_history(database):
    order = place(database)
    for status in ("ready", "collected"):
        Board(database).set_status(order.id, status)
    history = sqlite3.connect(database.path).execute("SELECT status FROM order_statuses ORDER BY set_at").fetchall()
    assert history == [("placed",), ("ready",), ("collected",)]


def test_sold_out_and_pause_reach_another_process(database):
    staff, kiosk = Board(database), Board(Database(database.folder))
    for name, gone in [("latte", True), ("latte", True), ("soy", True), ("soy", False)]:
        staff.set_sold_out(name, gone)
    staff.set_paused(True)
    assert (kiosk.sold_out(), kiosk.paused()) == ({"latte"}, True)


@pytest.mark.parametrize("channels", [2, 8, 12])
def test_a_capture_is_joined_from_its_stretches_without_loss(database, channels):
    raw = np.random.default_rng(0).integers(-(2**23), 2**23, (3000, channels)).astype(np.float32) / 2**23
    with database.writing() as connection:
        for span in (range(1000), range(1000, 3000)):
            add_capture(connection, "s", span, write_audio(database, new_id(), raw[span], 16000))
    entry = an_input(audio=write_audio(database, "talker", np.zeros(1200), 16000), audio_start=800 / 16000)
    np.testing.assert_array_equal(read_capture(database, entry)[0], raw[800:2000])
