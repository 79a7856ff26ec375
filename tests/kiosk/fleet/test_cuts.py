import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from threading import Event

import psycopg
import pytest

from kiosk.privacy.forgetting import forget
from logs_db.board import Board
from logs_db.central import Central
from logs_db.erasures import Erasure, read_erasures
from logs_db.errors import LogError
from logs_db.health import Fault, save_fault
from logs_db.inputs import read_inputs
from logs_db.labels import add_labels, append_label, last_label
from logs_db.orders import note_delivery
from logs_db.sync import bookmark, down, parcel
from tests.kiosk.fleet.rig import UNBROKEN, rows

SEED = int(os.environ.get("KIOSK_TEST_SEED", "1"))
START, STEPS = datetime(2026, 1, 1, tzinfo=UTC), 30


def minute(number):
    return START + timedelta(minutes=number)


class Day:
    """What visitors and staff do, with a note of it that no sync has touched."""

    def __init__(self, fleet):
        self.fleet, self.labelled, self.logged = fleet, [], {}

    def label(self, database, chance):
        if ids := sorted(rows(database, "inputs", "id")):
            input_id = chance.choice(ids[:6])  # few, so that both sides choose the same
            changes = chance.choice(
                [{"category": chance.choice(["adult", "child"])}, {"transcript": f"{chance.random()}"}]
            )
            try:
                self.labelled.append((input_id, add_labels(database, [input_id], changes, "clerk")))
            except LogError:
                assert input_id not in rows(database, "inputs", "id")  # it has just been erased

    def work(self, kiosk, chance, step):
        ids = {"id": f"{chance.getrandbits(128):032x}", "logged_at": minute(step)}
        self.logged[ids["id"]] = kiosk.log.kiosk_id, minute(step)
        if step % 5:
            kiosk.hear(**ids)
        else:
            note_delivery(kiosk.log, kiosk.order(**ids), chance.choice([None, "no till"]))
        Board(kiosk.log).set_status(chance.choice(rows(kiosk.log, "orders", "id")), chance.choice(["ready", "void"]))
        self.label(kiosk.log, chance)
        self.label(self.fleet.central, chance)
        if step % 9 == 0:
            with kiosk.log.writing() as connection:
                save_fault(connection, Fault(kiosk_id=kiosk.log.kiosk_id, topic="disk", message="full", ended_at=START))
        if step % 14 == 13:
            kiosk.forget(minute(since := chance.randrange(step - 3)), minute(since + 3))


def test_three_kiosks_agree_though_the_line_is_cut_at_random(fleet, monkeypatch):
    for module in (bookmark, down, parcel):
        monkeypatch.setattr(module, "BATCH", 25)
    cuts, day, closed = random.Random(SEED), Day(fleet), Event()
    kiosks = [fleet.kiosk(name, lambda: (int(2 ** cuts.uniform(12, 19.5)), False)) for name in ("hall", "cafe", "pool")]

    def keep_syncing(kiosk):
        while True:
            last = closed.wait(0.25)
            with suppress(LogError):
                kiosk.sync()
                if last:
                    return

    with ThreadPoolExecutor(3) as pool:
        syncs, chance = [pool.submit(keep_syncing, kiosk) for kiosk in kiosks], random.Random(SEED)
        try:
            for step in range(STEPS):
                for kiosk in kiosks:
                    day.work(kiosk, chance, step)
                if step % 15 == 14:
                    forget(fleet.central, Erasure(since=minute(step - 3), until=minute(step - 1)))
        finally:
            closed.set()
        for sync in syncs:
            sync.result()

    assert all(kiosk.proxy.breaks for kiosk in kiosks)
    fleet.assert_agrees(*kiosks)
    with fleet.central.reading() as connection:
        erasures = read_erasures(connection)
    assert len(erasures) == 8
    kept = {
        key
        for key, (kiosk_id, moment) in day.logged.items()
        if not any(e.covers(kiosk_id, moment, 0) for e in erasures)
    }
    assert {entry.id for entry in read_inputs(fleet.central)} == kept != set(day.logged)
    assert rows(fleet.central, "labels", "action_id") == sorted(action for key, action in day.labelled if key in kept)


def test_a_cut_at_any_point_of_one_sync_loses_and_doubles_nothing(fleet):
    kiosk = fleet.kiosk("hall", lambda: UNBROKEN)
    kiosk.sync()
    limit = 0
    kiosk.order()
    while True:
        limit += 900
        kiosk.proxy.fate = lambda limit=limit: (limit, False)
        with suppress(LogError):
            kiosk.sync()
            break
    assert kiosk.proxy.breaks > 20
    fleet.assert_agrees(kiosk)


def test_a_line_that_hangs_is_given_up_and_its_half_sent_batch_blocks_nobody(fleet):
    kiosk = fleet.kiosk("hall", lambda: (60_000, True))
    for _ in range(10):
        kiosk.hear()
    with pytest.raises(LogError, match="no answer for 2 s"):
        kiosk.sync(patience=2)
    kiosk.proxy.fate = lambda: UNBROKEN
    assert kiosk.sync(patience=20)["inputs"] == 10
    fleet.assert_agrees(kiosk)


def test_a_writer_that_has_stalled_is_turned_out(fleet):
    url = fleet.server.url(fleet.name)
    with closing(psycopg.connect(url)) as stalled:
        stalled.execute("SELECT pg_advisory_xact_lock(%s)", [0x6B696F73])
        with closing(Central(fleet.office, url, patience=3)) as central, central.writing():
            pass
        with pytest.raises(psycopg.OperationalError):
            stalled.execute("SELECT 1")


def test_a_slow_commit_is_not_overtaken_and_skipped(fleet):
    kiosk = fleet.kiosk("hall")
    first, second = kiosk.hear(), kiosk.hear()
    kiosk.sync()
    with ThreadPoolExecutor(1) as pool:
        with fleet.central.writing() as slow:
            append_label(slow, last_label(slow, first), "slow", "single", "clerk")
            quick = pool.submit(add_labels, fleet.central, [second], {"category": "child"}, "clerk")
            with pytest.raises(TimeoutError):
                quick.result(0.3)
            down.receive(kiosk.log, fleet.central, Counter(), set())
        quick.result()
    assert kiosk.sync()["labels down"] == 2
