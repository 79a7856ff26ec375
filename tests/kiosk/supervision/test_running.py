"""Faults of the log, the disk, the clock and the stages, on running kiosks."""

import json
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from kiosk.paths import SHIPPED_MODELS
from logs_db.database import Database
from logs_db.health import last_beat
from tests.kiosk.engine.rig import write_site
from tests.kiosk.hall import needs_hall
from tests.logged import log

pytestmark = needs_hall

HOURS = '[hours]\nmonday = "9:00-17:00"\n'


def second_kiosk(hall, kiosk):
    refused = kiosk("run", "--data", hall.data, "--no-window")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "already running" in refused.stderr


def stages_raise(hall):
    for stage in ("dialogue", "journal", "mouth"):
        hall.shown["trouble"] = None
        hall.probe("fail", stage)
        print("when does the library open", file=hall.kiosk.stdin)
        assert "behind the stairs" in hall.ask("where are the toilets")
    hall.soon(lambda: any("ZeroDivisionError" in fault for fault in hall.probe("history")))
    assert "an error in the kiosk" in [row["reason"] for row in hall.probe("rows")]
    hall.probe("fail", "ear", 3)
    hall.soon(lambda: "hearing" in hall.probe("standing"))
    hall.hears()
    time.sleep(1)  # for a feeding that was earned before
    count = len(hall.notified)
    time.sleep(1.2)
    assert len(hall.notified) == count, "the watchdog is starved while hearing keeps failing"
    hall.ask_aloud()
    assert hall.is_fed()


def log_is_locked(hall):
    rows, orders = len(hall.probe("rows")), hall.probe("orders")
    with closing(sqlite3.connect(hall.data / "log.sqlite", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "couldn't save" in hall.order()
        assert hall.shown["log"]
    hall.soon(lambda: not hall.shown["log"] and len(hall.probe("rows")) == rows + 3)
    assert hall.probe("orders") == orders
    assert "number is" in hall.ask("yes")


def till_is_down(hall):
    hall.soon(lambda: hall.told("till") == ["began"] and "till" in hall.probe("standing"))
    hall.web.down.clear()
    hall.ask("where are the toilets")
    hall.soon(lambda: hall.told("till") == ["began", "ended"])


def log_is_damaged(hall):
    before = [row["id"] for row in hall.probe("rows")]
    with closing(sqlite3.connect(hall.data / "log.sqlite", timeout=60)) as other:
        while other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            pass
    with (hall.data / "log.sqlite").open("r+b") as file:
        file.write(b"garbage!" * 512)
    hall.soon(lambda: hall.told("damaged log"))
    assert "number is 2" in hall.order()
    assert [row["id"] for row in hall.probe("rows")][: len(before)] == before
    [old] = hall.data.glob("damaged-*/log.sqlite")
    assert old.read_bytes().startswith(b"garbage!")


def too_much_to_hear(hall):
    hall.probe("stall", 2.5)
    hall.soon(lambda: "missed" in (hall.shown["trouble"] or ""))
    hall.hears()
    hall.soon(lambda: any("dropped" in fault and "s of sound" in fault for fault in hall.probe("history")))


def test_the_kiosk_comes_back_from_faults_of_its_log_its_models_and_its_stages(hall, kiosk):
    write_site(hall.site, f'webhook = "{hall.url}/till"\n')
    shutil.copytree(SHIPPED_MODELS, hall.data / "models/current")
    (hall.data / "models/current/network.npz").write_bytes(b"garbage")
    hall.web.down.add("/till")
    hall.hiss()
    hall.start_subject()
    hall.soon(lambda: "shipped ones" in hall.probe("standing").get("models", ""))
    second_kiosk(hall, kiosk)
    stages_raise(hall)
    log_is_locked(hall)
    till_is_down(hall)
    log_is_damaged(hall)
    too_much_to_hear(hall)
    assert "toilets" not in "".join(hall.lines) + json.dumps(hall.web.received), "words stay in the log"
    hall.kiosk.terminate()
    assert hall.kiosk.wait(60) == 0
    assert last_beat(Database(hall.data))[1] == "stopped"


def test_a_filling_disk_costs_audio_first_and_orders_last(hall):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("needs user namespaces")
    mount = 'cd "$0" && mount -t tmpfs -o size=64m small "$0" && cp kiosk.toml "$0" && cd / && exec "$@"'
    hall.hiss()
    hall.start_subject("unshare", "-rm", "sh", "-c", mount, hall.data)
    hall.soon(lambda: hall.probe("reserve"))
    hall.probe("leave_free", 30 * 10**6)
    hall.soon(lambda: "filling" in hall.probe("standing").get("disk", ""))
    hall.probe("leave_free", 5 * 10**6)
    hall.ask_aloud()
    assert hall.probe("rows")[-1]["audio"] is None
    hall.probe("leave_free", 0)
    assert "number is 1" in hall.order()
    hall.probe("spend_reserve")
    assert "couldn't save" in hall.order()
    assert hall.shown["log"]
    hall.probe("empty_disk")
    hall.soon(lambda: not hall.shown["log"] and hall.told("disk") == ["began", "ended"])
    assert hall.probe("orders") == 1
    assert [row["text"] for row in hall.probe("rows")].count("a latte") == 2, "rows waited for room"


def test_the_clock_jumps_past_closing_time_and_into_an_oddly_silent_day(hall):
    monday = datetime(2031, 3, 3, 14)
    write_site(hall.site, HOURS)
    with closing(Database(hall.data)) as database:
        busy = [monday - timedelta(weeks=weeks, seconds=-s / 10) for weeks in (1, 2, 3) for s in range(200)]
        log(database, *({"logged_at": moment.astimezone()} for moment in busy))
    with (hall.data / "log.sqlite").open("r+b") as file:  # it has to be mended first, with its history
        file.write(b"garbage!")
    hall.hiss()
    hall.env["SUBJECT_CLOCK"] = "2031-03-02T23:00"
    hall.start_subject()
    assert hall.shown["asleep"]
    hall.soon(lambda: "asleep until Monday 09:00" in "".join(hall.lines) and not hall.workers("sound"))
    assert hall.is_fed()
    assert hall.probe("heard") == 0
    hall.speaks()
    hall.hears()
    hall.soon(lambda: hall.shown["asleep"] and not hall.workers("sound"))

    hall.probe("set_clock", monday.isoformat())
    hall.soon(lambda: not hall.shown["asleep"] and hall.told("clock"))
    hall.soon(lambda: hall.told("silence"))
    assert "number is 1" in hall.order()
    hall.probe("set_clock", "2031-02-24T12:00")
    assert "number is 2" in hall.order()
    hall.probe("pause", True)
    hall.soon(lambda: not hall.workers("sound"))
    hall.probe("pause", False)
    hall.hears()
    assert not hall.told("microphone")


def test_a_kiosk_that_cannot_start_unattended_says_so_once(hall, kiosk, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", f"{hall.env['XDG_RUNTIME_DIR']}/notify")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (hall.site / "menu.csv").write_text("group,name,price\nitem,latte,cheap\n")
    for _ in range(2):
        assert kiosk("run", "--data", hall.data, "--no-window").returncode == 1
    assert ["menu.csv" in body["message"] for body in hall.web.received] == [True]
