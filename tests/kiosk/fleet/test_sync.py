import json
import math
import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from kiosk.privacy.forgetting import forget
from kiosk.settings import save_settings
from logs_db import health
from logs_db.board import Board
from logs_db.central import Central
from logs_db.erasures import Erasure
from logs_db.fleet import read_members, retire
from logs_db.health import Fault, beat, save_fault
from logs_db.inputs import find_input
from logs_db.labels import Label, add_labels, last_label, merged, undo
from logs_db.orders import note_delivery
from logs_db.records import now
from logs_db.sync import parcel, roll_call, up
from tests.kiosk.fleet.rig import UNBROKEN, Kiosk, make_first_schema, rows
from tests.logged import log

HOUR = timedelta(hours=1)


def label_of(database, input_id):
    with database.reading() as connection:
        return last_label(connection, input_id)


def test_the_command_sends_everything_once_and_later_changes_follow(fleet, kiosk):
    hall = fleet.kiosk("hall")
    order = hall.order()
    done = kiosk("sync", "--data", hall.folder)
    assert done.stdout == "Sent 1 input, 2 recordings, 1 order; received nothing new.\n"
    board = Board(hall.log)
    board.set_status(order, "ready")
    board.clear_alert(board.alerts()[0].id)
    note_delivery(hall.log, order, None)
    assert json.loads(kiosk("sync", "--data", hall.folder, "--json").stdout)["inputs"] == 0
    assert rows(fleet.central, "orders", "status") == ["ready"]
    fleet.assert_agrees(hall)


def test_the_traffic_does_not_grow_with_what_is_stored(fleet):
    hall, costs = fleet.kiosk("hall", lambda: UNBROKEN), []
    for count in (1, 450):
        log(hall.log, *[{"audio": None}] * count)
        assert hall.sync()["inputs"] == count
        before = hall.proxy.passed
        assert not hall.sync()
        costs.append(hall.proxy.passed - before)
    assert costs[1] < 1.05 * costs[0]


def test_a_batch_holds_only_so_much_audio(fleet, monkeypatch):
    monkeypatch.setattr(parcel, "MOST_BYTES", 10_000)
    hall = fleet.kiosk("hall")
    for _ in range(6):
        hall.hear()
    assert len(parcel.pack(hall.log, 0).rows[parcel.inputs]) < 3
    hall.sync()
    fleet.assert_agrees(hall)


def test_labels_made_on_both_sides_are_joined_and_can_still_be_undone(fleet):
    hall = fleet.kiosk("hall")
    heard = hall.hear()
    hall.sync()
    add_labels(fleet.central, [heard], {"category": "child", "answer": "toilets"}, "office")
    action = add_labels(hall.log, [heard], {"transcript": "the loo", "answer": "exit"}, "hall")
    hall.sync()
    label = label_of(hall.log, heard)
    assert (label.category, label.transcript, label.answer, label.revision) == ("child", "the loo", "exit", 2)
    undo(hall.log, action, "hall")
    hall.sync()
    label = label_of(fleet.central, heard)
    assert (label.category, label.transcript, label.answer) == ("child", None, "toilets")
    fleet.assert_agrees(hall)


EDITS = st.lists(st.dictionaries(st.sampled_from(["category", "transcript"]), st.sampled_from([None, "a", "b"])))


@given(EDITS, EDITS, EDITS)
def test_merging_keeps_every_label_once_and_settles(shared, central, local):
    def edited(history, edits):
        history = list(history)
        for edit in edits:
            last = history[-1] if history else Label(input_id="i")
            history.append(replace(last, id=Label(input_id="i").id, revision=last.revision + 1, **edit))
        return history

    common = edited([], shared)
    settled, own = edited(common, central), edited(common, local)
    both = merged(settled, own)
    assert [label.revision for label in both] == list(range(1, len(shared + central + local) + 1))
    assert both[: len(settled)] == settled
    assert merged(both, own) == merged(settled, both) == both


def test_what_was_erased_while_a_kiosk_was_offline_never_arrives(fleet):
    hall, cafe = fleet.kiosk("hall"), fleet.kiosk("cafe")
    sent = hall.hear("secret")
    hall.sync()
    hall.order()
    add_labels(hall.log, [sent], {"transcript": "secret"}, "clerk")
    kept = cafe.hear(logged_at=now() - 2 * HOUR)
    forget(fleet.central, Erasure(since=now() - HOUR, until=now()))
    assert hall.sync()["inputs"] == 0
    cafe.sync()
    assert rows(fleet.central, "inputs", "id") == [kept]
    assert rows(fleet.central, "orders", "allergies") == [["ask the guest"]]
    assert not any(b"secret" in path.read_bytes() for path in hall.folder.glob("log.sqlite*"))
    fleet.assert_agrees(hall, cafe)


def test_an_erasure_in_the_middle_of_a_batch_turns_it_back(fleet, monkeypatch):
    hall, send_audio = fleet.kiosk("hall"), up._send_audio
    hall.hear()

    def erasing(*arguments):
        monkeypatch.undo()
        forget(fleet.central, Erasure(until=now()))
        return send_audio(*arguments)

    monkeypatch.setattr(up, "_send_audio", erasing)
    hall.sync()
    assert rows(fleet.central, "inputs") == rows(fleet.central, "recordings") == rows(hall.log, "inputs") == []


def test_a_kiosks_own_erasure_goes_up_and_spares_the_others(fleet):
    hall, cafe = fleet.kiosk("hall"), fleet.kiosk("cafe")
    hall.hear()
    kept = cafe.hear()
    for kiosk in (hall, cafe):
        kiosk.sync()
    hall.forget(None, now())
    assert hall.sync()["erasures up"] == 1
    cafe.sync()
    assert rows(fleet.central, "inputs", "id") == [kept]
    fleet.assert_agrees(hall, cafe)


def test_a_restored_kiosk_reuses_numbers_and_undoes_nothing(fleet):
    hall = fleet.kiosk("hall")
    erased, labelled, order = hall.hear(logged_at=now() - 2 * HOUR), hall.hear(), hall.order()
    backup = hall.copy_to(fleet.folder / "backup")
    Board(hall.log).set_status(order, "collected")
    note_delivery(hall.log, order, None)
    add_labels(hall.log, [labelled], {"category": "child"}, "clerk")
    hall.order()
    hall.forget(None, now() - HOUR)
    with hall.log.writing() as connection:
        save_fault(connection, Fault(kiosk_id=hall.log.kiosk_id, topic="disk", message="The disk is filling."))
    hall.sync()
    hall.restore(backup)
    hall.order()
    assert hall.sync()["inputs"] == 1
    assert rows(fleet.central, "orders", "number") == [1, 2, 2]
    assert rows(fleet.central, "orders", "status") == ["collected", "placed", "placed"]
    assert rows(fleet.central, "orders", "delivery") == ["delivered", "pending", "pending"]
    assert erased not in rows(fleet.central, "inputs", "id") + rows(hall.log, "inputs", "id")
    assert label_of(hall.log, labelled).category == "child"
    assert read_members(fleet.central)[0].warnings == ()


def test_a_restored_central_database_is_filled_again(fleet):
    hall = fleet.kiosk("hall")
    hall.hear(logged_at=now() - 2 * HOUR)
    hall.sync()
    fleet.central.close()
    backup = fleet.server.create(like=fleet.name)
    heard = hall.hear()
    hall.sync()
    add_labels(fleet.central, [heard], {"category": "child"}, "office")
    forget(fleet.central, Erasure(until=now() - HOUR))
    hall.sync()
    hall.sync()
    fleet.central.close()
    fleet.name, fleet.central = backup, Central(fleet.office, fleet.server.url(backup))
    cafe = fleet.kiosk("cafe")
    for _ in range(8):  # takes the numbers that the hall has seen
        add_labels(cafe.log, [cafe.hear()], {"category": "adult"}, "clerk")
    cafe.sync()
    fleet.kiosk("hall").sync()
    assert label_of(fleet.central, heard).category == "child"
    fleet.assert_agrees(hall, cafe)


def test_a_cloned_data_folder_loses_nothing_and_is_reported(fleet):
    hall = fleet.kiosk("hall")
    shared = hall.hear()
    hall.sync()
    clone = Kiosk(hall.copy_to(fleet.folder / "clone"))
    heard = [shared, hall.hear(), clone.hear()]
    clone.sync()
    assert read_members(fleet.central)[0].warnings == ()  # so far it may have moved
    add_labels(fleet.central, [shared], {"category": "child"}, "office")
    for kiosk in (hall, clone):
        kiosk.sync()
        assert label_of(kiosk.log, shared).category == "child"
    assert rows(fleet.central, "inputs", "id") == sorted(heard)
    assert "Two machines" in read_members(fleet.central)[0].warnings[0]


def test_what_postgresql_refuses_does_not_stop_the_sync(fleet):
    hall, long = fleet.kiosk("hall"), random.Random(0).randbytes(4_000).hex()
    odd = hall.hear("a\0b", scores={"adult": -math.inf, "child": math.nan}, hypotheses=[{"text": "\0\ud800"}])
    add_labels(hall.log, [odd], {"transcript": "c\0d"}, "clerk")
    wordy, lost = hall.hear(long), hall.hear()
    (hall.folder / find_input(hall.log, lost).audio).unlink()
    moved = hall.sync()
    assert (moved["inputs"], moved["unreadable"]) == (3, 1)
    entry = find_input(fleet.central, odd)
    assert (entry.text, entry.scores["adult"], entry.hypotheses) == ("a\ufffdb", -1e308, [{"text": "\0\ud800"}])
    assert find_input(fleet.central, wordy).text == long
    assert label_of(hall.log, odd) == label_of(fleet.central, odd)
    hall.sync()
    assert not hall.sync()


def test_a_clock_that_jumps_skips_nothing_and_makes_no_kiosk_look_quiet(fleet, monkeypatch):
    hall = fleet.kiosk("hall")
    for years in (1, -30):
        wrong = now() + timedelta(365 * years)
        for module in (health, roll_call):
            monkeypatch.setattr(module, "now", lambda wrong=wrong: wrong)
        hall.hear(logged_at=wrong)
        with hall.log.writing() as connection:
            beat(connection, hall.log.kiosk_id, "awake")
        hall.sync()
        monkeypatch.undo()
        assert [member.state for member in read_members(fleet.central)] == ["Running"]
    fleet.assert_agrees(hall)


def test_a_quiet_kiosk_is_named_until_it_is_retired(fleet):
    for name, silence in (("hall", 0), ("cafe", 600)):
        kiosk = fleet.kiosk(name)
        with kiosk.log.writing() as connection:
            beat(connection, kiosk.log.kiosk_id, "awake")
            connection.execute(health.heartbeats.update().values(beat_at=now() - timedelta(seconds=silence)))
        kiosk.sync()
    assert [(m.name, m.state) for m in read_members(fleet.central)] == [("cafe", "Gone quiet"), ("hall", "Running")]
    retire(fleet.central, kiosk.log.kiosk_id)
    assert [member.warnings for member in read_members(fleet.central)] == [(), ()]


def test_a_log_from_before_syncing_existed_goes_up_whole(fleet):
    hall = fleet.kiosk("hall")
    hall.order()
    add_labels(hall.log, [hall.hear()], {"category": "child"}, "clerk")
    later = hall.copy_to(fleet.folder / "later") / "log.sqlite"
    hall.log.path.unlink()
    make_first_schema(f"sqlite:///{hall.log.path}")
    with closing(sqlite3.connect(hall.log.path)) as old, old:
        old.execute("ATTACH ? AS later", [str(later)])
        for (table,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if table != "alembic_version":
                columns = ", ".join(f'"{column[1]}"' for column in old.execute(f"PRAGMA main.table_info({table})"))
                old.execute(f"INSERT INTO main.{table} SELECT {columns} FROM later.{table}")
    hall = Kiosk(hall.folder)
    assert hall.sync()["inputs"] == 2
    fleet.assert_agrees(hall)


def test_without_the_setting_the_command_says_what_to_add(fleet, kiosk):
    save_settings(fleet.office, central=None)
    refused = kiosk("sync", "--data", fleet.office)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "names no central database" in refused.stderr
