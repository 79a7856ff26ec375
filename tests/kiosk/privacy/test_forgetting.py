import json
import os
import random
import re
import stat
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from kiosk.privacy.forgetting import forget
from kiosk.privacy.retention import Retention
from logs_db import erasing, scrubbing
from logs_db.audio import add_capture, read_capture, write_audio
from logs_db.board import Board
from logs_db.commits import Commit
from logs_db.database import Database
from logs_db.erasures import Erasure, read_erasures, unfinished
from logs_db.errors import LogError
from logs_db.inputs import read_inputs
from logs_db.labels import add_labels
from logs_db.records import now
from logs_db.spool import Spool
from tests.kiosk.privacy.visits import ago, holding, recordings, visit
from tests.logged import log

SOUND = np.zeros(16_000)


def aged(path, moment):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("zebedee")
    os.utime(path, (moment.timestamp(),) * 2)
    return path


def said(database):
    return [entry.text.split()[-1] for entry in read_inputs(database)]


def typed(moment):
    return f"{moment.astimezone():%Y-%m-%d %H:%M%z}"


def test_forget_asks_first_and_then_leaves_no_byte(database, cache, kiosk):
    early, _, late = (visit(database, word, ago(hours=h)) for word, h in (("aldous", 5), ("zebedee", 3), ("mabel", 1)))
    aged(database.folder / early.audio.replace(early.id, "stray"), ago(hours=3))
    aged(database.folder / "damaged-1/log.sqlite", ago(hours=1))
    aged(cache / "speech/reply", ago(hours=3))
    command = "forget", "--data", database.folder, "--from", typed(ago(hours=4)), "--to", typed(ago(hours=2))

    unasked = kiosk(*command)
    assert (unasked.returncode, said(database)) == (1, ["aldous", "zebedee", "mabel"])
    for told in ("erases 1 input from", "keeps 1 order", "damaged-1", "--yes"):
        assert told in unasked.stderr
    assert len(holding("zebedee", database.folder, cache)) >= 4

    assert json.loads(kiosk(*command, "--json", stdin="y\n").stdout)["inputs"] == 1  # the log is open here meanwhile
    assert holding("zebedee", database.folder, cache) == []
    assert (said(database), recordings(database.folder)) == (["aldous", "mabel"], {early.id, late.id})
    board = Board(database)
    assert [order.allergies for order in board.orders()] == [("aldous",), ("ask the guest",), ("mabel",)]
    assert [alert.message for alert in board.alerts()][1] == "A visitor asked for help."


def test_no_copy_is_left_in_pages_that_were_rearranged(database):
    """With this seed, `secure_delete` alone leaves some."""
    chance, start = random.Random(0), ago(days=1)
    rows = [{"text": f"zq{n:04d}x" + "a" * chance.randrange(200), "audio": None} for n in range(1500)]
    log(database, *(row | {"logged_at": start + timedelta(seconds=n)} for n, row in enumerate(rows)))
    for first in chance.sample(range(1500), 60):
        since, until = (start + timedelta(seconds=n) for n in (first, first + chance.randrange(1, 30)))
        erasing.apply_erasure(database, Erasure(since=since, until=until))
    forget(database, Erasure(until=start))
    left = {entry.text[:7].encode() for entry in read_inputs(database)}
    database.close()
    assert 500 < len(left) < 1200
    assert set(re.findall(rb"zq\d{4}x", database.path.read_bytes())) == left


def test_a_capture_that_talkers_share_goes_with_either(database):
    moments = {"first": ago(seconds=30), "beside": ago(seconds=20), "later": ago(seconds=10)}
    for (name, moment), start in zip(moments.items(), (0.0, 0.5, 5.0), strict=True):
        row = {"id": name, "stream_id": "s", "logged_at": moment, "start": start, "end": start + 1}
        log(database, row | {"audio": write_audio(database, name, SOUND, 16_000), "audio_start": start})
    with database.writing() as connection:
        for name, span in (
            ("first", range(16_000)),
            ("beside", range(16_000, 24_000)),
            ("later", range(80_000, 96_000)),
        ):
            add_capture(connection, "s", span, write_audio(database, f"{name}.raw0", SOUND[: len(span)], 16_000))
    forget(database, Erasure(since=ago(seconds=25), until=ago(seconds=15)))
    first, later = read_inputs(database)
    assert {path.name for path in database.folder.rglob("*.flac")} == {"first.flac", "later.flac", "later.raw0.flac"}
    assert len(read_capture(database, later)[0]) == 16_000
    with pytest.raises(LogError, match="erased"):
        read_capture(database, first)


def test_an_afterthought_goes_with_what_it_repeats(database):
    first = visit(database, "zebedee", ago(seconds=50))
    second = visit(database, "zebedee smith", ago(seconds=45), replaces=first.id)
    visit(database, "zebedee smith junior", ago(seconds=40), replaces=second.id)
    visit(database, "mabel", ago(seconds=35))
    erasure = Erasure(until=ago(seconds=48))
    assert erasing.measure(database, erasure).inputs == 3
    forget(database, erasure)
    assert (said(database), holding("zebedee", database.folder)) == (["mabel"], [])
    with pytest.raises(LogError, match="erased"):
        add_labels(database, [first.id], {"transcript": "zebedee"}, "clerk")


def test_the_kiosk_finishes_an_erasure_that_was_cut_short(database, monkeypatch):
    moment = ago(hours=1)
    visit(database, "zebedee", moment)
    for path in database.folder.rglob("*.flac"):
        os.utime(path, (moment.timestamp(),) * 2)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(erasing, "remove_audio", lambda *_: 1 / 0)
        forget(database, Erasure(until=now()))
    assert recordings(database.folder)
    Retention(database, None, lambda: True)()
    assert (recordings(database.folder), holding("zebedee", database.folder), unfinished(database)) == (set(), [], [])


def test_a_row_that_waits_for_the_log_is_forgotten_too(database):
    spool, entry = Spool(database), visit(database, "mabel", ago(hours=3))
    held, late = (Commit(replace(entry, id=name, text="zebedee", audio=None, logged_at=ago(hours=1))) for name in "ab")
    spool.hold(held)
    forget(database, Erasure(since=ago(hours=2), until=now()))
    assert holding("zebedee", database.folder) == []
    spool.hold(late)
    spool.settle("b", 1)
    assert (said(database), holding("zebedee", database.folder)) == (["mabel"], [])


def test_a_long_reader_is_reported_and_not_hidden(database, monkeypatch):
    log(database, *[{"text": "zebedee", "audio": None, "logged_at": ago(hours=1)}] * 3)
    monkeypatch.setattr(scrubbing, "READER_WAIT", 0)
    with database.reading() as export:
        rows = export.exec_driver_sql("SELECT id FROM inputs")
        rows.fetchone()
        with pytest.raises(LogError, match="still reading"):
            forget(database, Erasure(until=now()))
        rows.close()
    Retention(database, None, lambda: True)()
    assert holding("zebedee", database.folder) == []


def test_a_file_of_that_time_stays_if_an_earlier_input_names_it(database):
    (kept,) = log(database, {"signal": SOUND, "logged_at": ago(hours=2)})
    forget(database, Erasure(since=ago(hours=1), until=now()))
    assert recordings(database.folder) == {kept}


def test_another_kiosks_erasure_takes_nothing_here(database):
    kept = visit(database, "mabel", ago(hours=1))
    damaged = aged(database.folder / "damaged-1/log.sqlite", ago(hours=1))
    forget(database, Erasure(kiosk_id="another", until=now()))
    assert (said(database), recordings(database.folder), damaged.exists()) == (["mabel"], {kept.id}, True)


def test_retention_erases_only_when_chosen_and_under_a_steady_clock(database):
    visit(database, "zebedee", ago(days=30, minutes=1))
    kept = visit(database, "mabel", ago(days=29, hours=23))
    damaged = [aged(database.folder / f"damaged-{days}/log.sqlite", ago(days=days)) for days in (31, 2)]
    Retention(database, None, lambda: True)()
    Retention(database, 30, lambda: False)()
    assert said(database) == ["zebedee", "mabel"]
    for _ in range(2):
        Retention(database, 30, lambda: True)()
    assert (said(database), recordings(database.folder)) == (["mabel"], {kept.id})
    assert holding("zebedee", database.folder) == [str(damaged[1])]
    with database.reading() as connection:
        (erasure,) = read_erasures(connection)
    assert not erasure.covers(database.kiosk_id, ago(days=40), kept.sequence + 1)  # logged once the clock was mended


def test_what_was_logged_under_a_date_far_ahead_expires_with_what_came_after_it(database):
    for word, days in (("zebedee", -400), ("aldous", 31), ("edith", -401), ("mabel", 29)):
        visit(database, word, ago(days=days))
    damaged = aged(database.folder / "damaged-1/log.sqlite", ago(days=2))
    Retention(database, 30, lambda: True)()
    assert (said(database), holding("zebedee", database.folder)) == (["edith", "mabel"], [str(damaged)])


def test_what_holds_visitors_words_is_private(tmp_path, cache, kiosk):
    data = tmp_path / "open"
    for folder in (data, cache):
        folder.mkdir(exist_ok=True)
        folder.chmod(0o777)
    entry = visit(Database(data), "zebedee", ago(hours=1))
    assert kiosk("export", tmp_path / "log.csv", "--data", data).returncode == 0
    forget(Database(data), Erasure(until=ago(days=1)))
    private = data, data / entry.audio, data / "log.sqlite", cache, tmp_path / "log.csv"
    assert [path for path in private if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)] == []
