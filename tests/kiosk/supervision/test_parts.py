import json
import shutil
from dataclasses import replace
from datetime import timedelta
from threading import Timer

import pytest
import time_machine
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from audition.models import load_models
from kiosk.engine.backlog import MOST_WAITING, Backlog
from kiosk.engine.fallback import load_soundest
from kiosk.paths import SHIPPED_MODELS
from kiosk.supervision import keeper
from kiosk.supervision.clock import ClockWatch
from kiosk.supervision.disk import Disk
from kiosk.supervision.faults import Faults
from kiosk.supervision.silence import odd_silence
from kiosk.webhook import post
from logs_db.commits import Commit
from logs_db.database import Database
from logs_db.erasures import Erasure, add_erasure
from logs_db.errors import LogError
from logs_db.health import beat, standing_warnings
from logs_db.inputs import find_input
from logs_db.records import now
from tests.logged import log


@given(st.lists(st.sampled_from(["broken", "worse", None, "tell", "restart"]), max_size=30))
def test_the_webhook_hears_of_each_beginning_once_and_then_of_its_end(steps):
    faults, saved, told = Faults("k", [], lambda _: None), {}, []
    for step in (*steps, None, "tell"):
        if step == "tell":
            for fault in faults.untold(0):
                told.append((fault.id, bool(fault.ended_at)))
                faults.told(fault)
        elif step == "restart":
            faults.save(lambda changed: saved.update({fault.id: fault for fault in changed}))
            unfinished = [fault for fault in saved.values() if not fault.ended_at or fault.told == "began"]
            faults = Faults("k", unfinished, lambda _: None)
        else:
            faults.set("microphone", step)
    assert told == [(key, ended) for key in dict(told) for ended in (False, True)]


def test_a_brief_fault_is_logged_but_calls_nobody_out():
    faults, saved = Faults("k", [], lambda _: None), []
    faults.set("microphone", "gone")
    assert faults.untold(30) == []
    faults.set("microphone", None)
    for _ in range(500):
        faults.note("error", "oops")
    faults.save(saved.extend)
    assert [fault.message for fault in saved if fault.ended_at] == ["gone", "oops (500 times in a minute)"]


@given(st.lists(st.booleans(), max_size=200))
def test_sound_is_heard_or_counted_as_dropped_and_never_piles_up(arrivals):
    backlog, size, waiting, heard = Backlog(), MOST_WAITING // 5, 0, 0
    for arrives in arrivals:
        if arrives:
            waiting += backlog.admit(size)
        elif waiting:
            waiting, heard = waiting - 1, heard + backlog.take(size)
        assert waiting <= 5
    assert backlog.dropped() == size * (sum(arrivals) - heard - waiting)


def test_a_clock_is_doubted_until_it_is_put_back():
    watch = ClockWatch(now())
    assert watch.problem() is None
    with time_machine.travel(timedelta(days=400)):
        assert "jumped" in watch.problem()
    assert watch.problem() is None
    assert "jumped" in ClockWatch(now() + timedelta(days=1)).problem()


@pytest.mark.parametrize(
    ("days", "usual", "today", "warned", "odd"),
    [
        (3, 20, 0, False, True),
        (3, 20, 5, False, False),
        (2, 20, 0, False, False),
        (7, 3, 0, False, False),
        (3, 20, 3, True, True),
        (3, 20, 5, True, False),
    ],
)
def test_silence_is_odd_only_where_it_is_usually_busy(tmp_path, days, usual, today, warned, odd):
    database, earlier = Database(tmp_path), now() - timedelta(hours=1)
    moments = [earlier - timedelta(days=back + 1) for back in range(days)] * usual + [earlier] * today
    log(database, *({"logged_at": moment} for moment in moments))
    assert bool(odd_silence(database, now() - timedelta(hours=9), now(), warned)) == odd


def test_the_disk_is_judged_by_the_busiest_recent_day(tmp_path):
    assert Disk(tmp_path).problem(warned=False) is None
    (tmp_path / "audio/2031-01-01").mkdir(parents=True)
    with (tmp_path / "audio/2031-01-01/sparse.flac").open("wb") as file:
        file.truncate(shutil.disk_usage(tmp_path).free // 5)
    assert "is filling" in Disk(tmp_path).problem(warned=False)


def test_an_order_waits_for_the_rewriting_after_an_erasure_but_not_for_a_stranger(tmp_path, monkeypatch):
    monkeypatch.setattr(keeper, "URGENT_WAIT", 0.01)
    database, lock = Database(tmp_path), FileLock(tmp_path / "log.lock", thread_local=False)
    (earlier,) = log(database, {})
    call = Commit(replace(find_input(database, earlier), id="later"), alerts=("Help!",))
    scribe = keeper.Keeper(database, True, Faults("k", [], lambda _: None), lambda _: None)
    with lock, pytest.raises(LogError):
        scribe.write(call, None)
    with database.writing() as connection:
        add_erasure(connection, Erasure(until=now() - timedelta(days=1)))
    lock.acquire()
    Timer(0.3, lock.release).start()
    assert scribe.write(call, None)[0] == find_input(database, "later")


def test_only_a_kiosk_that_was_not_stopped_is_missed(tmp_path):
    database = Database(tmp_path)
    for state, missed in (("awake", ["quiet"]), ("stopped", [])):
        with database.writing() as connection:
            beat(connection, database.kiosk_id, state)
        assert standing_warnings(database) == []
        assert [fault.topic for fault in standing_warnings(database, timedelta(0))] == missed


@pytest.mark.parametrize("record", [True, False])
def test_damaged_models_give_way_to_the_previous_ones(tmp_path, record):
    previous = shutil.copytree(SHIPPED_MODELS, tmp_path / "models" / load_models(SHIPPED_MODELS).version)
    changed = shutil.copytree(SHIPPED_MODELS, tmp_path / "models" / ("0" * 16))  # it loads, but its hash is another
    (changed / "record.json").write_text(json.dumps({"previous": previous.name}) if record else "garbage")
    models, _, problem = load_soundest(tmp_path, changed)
    assert (models.version, f"previous ones ({previous.name})" in problem) == (previous.name, True)


def test_a_password_in_a_webhook_is_never_repeated():
    assert "secret" not in post("http://staff:secret@127.0.0.1:port/", {}, "key")
