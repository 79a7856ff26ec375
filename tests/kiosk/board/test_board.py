from datetime import timedelta
from decimal import Decimal

import numpy as np
import pytest

from benchmarks import finger
from benchmarks.finger import buttons, settle
from dialogue.site import load_site
from kiosk.board.cards import OrderCard
from kiosk.board.chime import ALERT, NEW_ORDER, bell, chime
from kiosk.board.window import BoardWindow
from kiosk.window.text import Label, Paragraph
from logs_db.board import Board
from logs_db.database import Database
from logs_db.errors import LogError
from logs_db.inputs import add_input
from logs_db.orders import add_order, next_number
from logs_db.records import Input, Line, Order, new_id, now

LATTES = Line("latte", 2, {"size": "large"}, Decimal("7.00"), without=("sugar",))


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path / "data")
    yield database
    database.close()


@pytest.fixture
def chimes():
    return []


@pytest.fixture
def window(qtbot, tmp_path, database, chimes):
    (tmp_path / "site.toml").write_text('name = "Cafe"')
    (tmp_path / "menu.csv").write_text("group,name,price\nitem,latte,3\nmilk,oat milk,0.5\n")
    window = BoardWindow(load_site(tmp_path), Board(database), chimes.append)
    qtbot.addWidget(window)
    window.resize(960, 540)
    window.show()
    yield window
    window.deleteLater()
    settle()


def press(within, label):
    window = within.window()
    finger.press(within, label)
    while window.writes.pending:
        settle()
    settle()


def place(database, **details):
    versions = dict.fromkeys(("visit_id", "stream_id", "model_version", "content_version"), new_id())
    with database.writing() as connection:
        yes = add_input(
            connection, Input(id=new_id(), start=0, end=1, accepted=True, source="tap", origin="live", **versions)
        )
        order = Order(
            number=next_number(connection, "live"), lines=(LATTES,), total=LATTES.price, currency="GBP", **details
        )
        add_order(connection, order, yes)


def words(window):
    window.poll()
    settle()
    return {part.text() for kind in (Label, Paragraph) for part in window.findChildren(kind) if part.isVisible()}


def statuses(database):
    return [order.status for order in Board(database).orders()]


def test_a_new_order_appears_by_itself_and_chimes_once(qtbot, window, database, chimes):
    place(database, allergies=("nuts",), placed_at=now() - timedelta(minutes=7))
    qtbot.waitUntil(lambda: bool(chimes))
    assert {
        "#1",
        "2\N{MULTIPLICATION SIGN}",
        "Latte",
        "large, no sugar",
        "ALLERGY: NUTS",
        "7 min ago",
        "£7.00",
    } <= words(window)
    press(window, "Ready")
    assert chimes == [NEW_ORDER]


def test_an_order_goes_from_ready_to_collected_and_can_be_reopened(window, database, chimes):
    place(database)
    words(window)
    press(window, "Ready")
    press(window, "Collected")
    assert statuses(database) == ["collected"]
    assert "No orders are waiting" in words(window)
    press(window, "Finished")
    press(window, "Reopen")
    assert statuses(database) == ["ready"]
    assert chimes == [NEW_ORDER]


def test_voiding_touches_one_order_and_can_be_undone(window, database):
    place(database)
    place(database)
    words(window)
    press(window.findChildren(OrderCard)[1], "Void")
    assert statuses(database) == ["placed", "void"]
    press(window, "Undo")
    assert statuses(database) == ["placed", "placed"]


def test_a_busy_board_keeps_its_place(window, database):
    for _ in range(12):
        place(database)
    words(window)
    for _ in range(3):
        press(window, "Down")
    press(window.findChildren(OrderCard)[-1], "Ready")
    press(window.findChildren(OrderCard)[-1], "Collected")
    assert statuses(database) == ["placed"] * 11 + ["collected"]


def test_sold_out_and_pause(window, database):
    board = Board(database)
    for label in ("Sold out", "Oat milk", "Latte", "Pause"):
        press(window, label)
    assert (board.sold_out(), board.paused()) == ({"latte", "oat milk"}, True)
    for label in ("Latte", "Paused"):
        press(window, label)
    assert (board.sold_out(), board.paused()) == ({"oat milk"}, False)


def test_a_call_for_help_stays_and_reminds_until_acknowledged(window, database, chimes, monkeypatch):
    Board(database).raise_alert("A child is <b>lost</b>")
    press(window, "Sold out")
    assert "Just now: A child is <b>lost</b>" in words(window)
    assert chimes == [ALERT]
    monkeypatch.setattr("kiosk.board.window.REMINDER", -1)
    window.poll()
    settle()
    press(window, "Acknowledge")
    assert chimes == [ALERT, ALERT]
    assert not Board(database).alerts()
    assert not buttons(window, "Acknowledge")


def test_a_failing_log_is_shown_and_the_orders_stay(window, database, monkeypatch):
    def fail():
        raise LogError("disk I/O error")

    place(database)
    words(window)
    monkeypatch.setattr(database, "writing", fail)
    monkeypatch.setattr(database, "reading", fail)
    press(window, "Ready")
    assert {"That was not saved. disk I/O error", "The board is out of date. disk I/O error", "Latte"} <= words(window)


def test_a_locked_log_does_not_freeze_the_board(qtbot, window, database):
    place(database)
    words(window)
    with database.writing():
        finger.press(window, "Ready")
        assert "Waiting for the log to take the last tap…" in words(window)
    qtbot.waitUntil(lambda: bool(buttons(window, "Collected")))
    assert statuses(database) == ["ready"]


def test_the_chime_rings_its_notes_without_clipping():
    sound = bell(NEW_ORDER, 48_000)
    first = sound[:9600]
    assert np.abs(np.fft.rfft(first)).argmax() * 48_000 / len(first) == pytest.approx(NEW_ORDER[0], abs=5)
    assert 0.2 < np.abs(bell(ALERT, 44_100)).max() < 1


@pytest.mark.parametrize("device", [True, False])
def test_the_chime_plays_at_the_devices_rate_or_not_at_all(monkeypatch, device):
    import sounddevice

    def query(kind):
        if not device:
            raise sounddevice.PortAudioError("Error querying device -1")
        return {"default_samplerate": 44_100.0}

    rates = []
    monkeypatch.setattr(sounddevice, "query_devices", query)
    monkeypatch.setattr(sounddevice, "play", lambda sound, rate, **_: rates.append(rate))
    chime(NEW_ORDER)
    assert rates == [44_100] * device


def test_a_mistyped_data_folder_is_refused(kiosk, tmp_path):
    result = kiosk("board", "--data", tmp_path / "dta")
    assert result.returncode == 1
    assert "dta: no such data folder" in result.stderr
