import json
import sys
from contextlib import closing
from datetime import timedelta
from itertools import product

import numpy as np
import pytest
import time_machine
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from kiosk.console.inputs import EVERYTHING
from kiosk.events import Sleep
from kiosk.paths import DEMO_SITE
from kiosk.report.page import render_report
from kiosk.settings import load_settings
from kiosk.supervision.supervisor import Supervisor
from logs_db import browsing, schema, statistics
from logs_db.audio import read_capture
from logs_db.central import Central
from logs_db.errors import LogError
from logs_db.export import read_all, write_kaldi
from logs_db.fleet import read_members
from logs_db.health import Fault, beat, recent_faults, save_fault
from logs_db.inputs import find_input, read_inputs
from logs_db.labels import NO_ANSWER, add_labels, read_labelled
from logs_db.postgres import Server
from logs_db.records import now
from tests.kiosk.console.conftest import Clerk
from tests.kiosk.fleet.rig import make_first_schema
from tests.postgres import PASSWORD


def test_every_query_gives_the_same_answer_on_both_databases(fleet, tmp_path):
    hall = fleet.kiosk("hall")
    first = hall.hear("where is", understood="no", reply="Sorry")
    whole = hall.hear("Where is 100% JUICE", replaces=first, understood="no", reply="Sorry", timings={"dialogue": 2.0})
    noise = hall.hear(None, sound="noise", speech_score=-3.0, accepted=False, reason="noise")
    hall.hear("toilets", answer="toilets", understood="doubtful", reply="There")
    hall.order()
    add_labels(
        hall.log, [whole], {"category": "child", "transcript": "apple juice", "answer": NO_ANSWER}, "me", [whole]
    )
    add_labels(hall.log, [noise], {"category": "noise", "order": []}, "me")
    hall.sync()
    views = ("all", "unlabelled", "labelled", "ignored", "misunderstood", "doubtful")
    words, since = ("", "juice", "0% j", "_"), now() - timedelta(1)
    filters = [browsing.Filter(*wanted) for wanted in product(views, (None, "noise"), words, [since])]
    filters += [browsing.Filter(view, until=now(), kiosk_id=hall.log.kiosk_id) for view in views]

    def answers(database):
        counted = [statistics.read_usage, statistics.read_timings, statistics.read_sales]
        return (
            [[entry.id for entry, _ in browsing.find_items(database, wanted)] for wanted in filters],
            [count(database, start) for count in counted for start in (None, since)],
            statistics.read_unanswered(database, since, 10),
            set(statistics.read_judged(database, since)),
            [sorted(entry.id for entry in part) for part in browsing.queue_pool(database)],
            browsing.count_labels(database),
            list(read_inputs(database)),
            list(read_labelled(database)),
            list(read_all(database, labelled_only=True)),
        )

    assert answers(fleet.central) == answers(hall.log)
    assert statistics.read_unanswered(fleet.central, None, 10) == [("apple juice", 1, True)]
    assert browsing.find_items(fleet.central, browsing.Filter(kiosk_id="another")) == []
    np.testing.assert_array_equal(*(read_capture(db, find_input(db, whole))[0] for db in (fleet.central, hall.log)))
    assert write_kaldi(fleet.central, read_all(fleet.central, False), tmp_path / "k", tmp_path, pytest.fail) == 5


def test_the_central_schema_differs_only_where_it_has_to(fleet):
    with fleet.central.reading() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), schema.metadata)
    names = {"ix_inputs_browsing", "uq_inputs_kiosk_id_sequence", "uq_orders_day_kiosk_id_origin_number"}
    assert {thing.name for _, thing in differences} == names


@pytest.fixture
def troubled(fleet):
    hall, cafe = fleet.kiosk("hall"), fleet.kiosk("<b>cafe")
    for kiosk in (hall, cafe):
        kiosk.hear(f"in the {kiosk.folder.name}")
    with hall.log.writing() as connection:
        beat(connection, hall.log.kiosk_id, "awake")
        save_fault(connection, Fault(kiosk_id=hall.log.kiosk_id, topic="deaf", message="It hears nothing."))
    with cafe.log.writing() as connection:
        beat(connection, cafe.log.kiosk_id, "awake")
        connection.execute(schema.heartbeats.update().values(beat_at=now() - timedelta(hours=2)))
    for kiosk in (hall, cafe):
        kiosk.sync()
    return hall, cafe


@pytest.mark.parametrize(("hours", "state"), [(59, "Asleep"), (60.2, "Gone quiet")])
def test_a_kiosk_that_is_switched_off_over_the_weekend_is_missed_only_once_it_should_open(fleet, hours, state):
    hall = fleet.kiosk("hall")
    with closing(Supervisor(hall.log, load_settings(hall.folder), lambda _: None)) as supervisor:
        supervisor.follow(Sleep(True, (now() + timedelta(hours=60)).astimezone().replace(tzinfo=None)))
        supervisor._keep_log()
        hall.sync()
        with time_machine.travel(timedelta(hours=hours)):
            assert [member.state for log in (hall.log, fleet.central) for member in read_members(log)] == [state] * 2


def test_the_console_plays_and_labels_and_names_the_kiosks_in_trouble(fleet, troubled, qtbot):
    hall, _ = troubled
    clerk = Clerk(qtbot, DEMO_SITE, fleet.central)
    try:
        page = clerk.open()
        quiet, deaf = clerk.window.health.words.text().split("\n")
        assert quiet.startswith("<b>cafe: The kiosk has given no sign of life")
        assert deaf == "hall: It hears nothing."
        page.inputs.kiosk.setCurrentText("hall")
        page.inputs.kiosk.activated.emit(0)
        clerk.wait()
        assert (page.inputs.view.currentText(), page.inputs.lines.topLevelItemCount()) == (EVERYTHING, 1)
        assert page.inputs.lines.topLevelItem(0).text(4) == "hall"
        assert clerk.loudspeaker.seconds[-1] == 0.1
        clerk.press("2")
        hall.sync()
        assert [one.label.category for one in read_labelled(hall.log)] == ["child"]
        states = clerk.open("Health").kiosks
        assert [states.topLevelItem(row).text(1) for row in range(2)] == ["Gone quiet", "Running"]
        page = clerk.open("Retrain")
        clerk.click(page.user)
        assert page.versions.topLevelItem(0).text(2) == "approved"
    finally:
        clerk.window.release()
        clerk.window.hide()


def test_a_kiosks_own_banner_comes_and_goes_with_its_fault(troubled, qtbot):
    hall, _ = troubled
    clerk = Clerk(qtbot, DEMO_SITE, hall.log)
    try:
        clerk.open("Health")
        banner = clerk.window.health
        assert (banner.isVisible(), banner.words.text()) == (True, "It hears nothing.")
        with hall.log.writing() as connection:
            save_fault(connection, Fault(**vars(recent_faults(hall.log)[0]) | {"ended_at": now()}))
        banner.look()
        clerk.wait(banner.isHidden)
    finally:
        clerk.window.release()
        clerk.window.hide()


def test_the_report_and_the_commands_name_each_kiosk(fleet, troubled, kiosk):
    report = render_report(fleet.central, None)
    assert ("&lt;b&gt;cafe" in report, report.count("Gone quiet"), "It hears nothing." in report) == (True, 1, True)
    where = "--central", "--data", fleet.office
    assert 'hall: adult "in the hall"' in kiosk("log", *where).stdout
    assert kiosk("forget", *where, "--kiosk", "hall", "--last", "1h", "--yes").returncode == 0
    assert kiosk("export", fleet.folder / "all.jsonl", *where).returncode == 0
    left = json.loads((fleet.folder / "all.jsonl").read_text())
    assert (left["text"], left["path"]) == ("in the <b>cafe", None)


def test_schemas_that_differ_are_refused_until_someone_upgrades(fleet):
    fleet.server.execute("UPDATE alembic_version SET version_num = '9999'", fleet.name)
    with pytest.raises(LogError, match="newer version of the kiosk"):
        fleet.kiosk("hall").sync(upgrade=True)
    fleet.name = fleet.server.create()
    make_first_schema(fleet.server.url(fleet.name).replace("://", "+psycopg://"))
    hall = fleet.kiosk("hall")
    hall.hear()
    with pytest.raises(LogError, match="kiosk sync --upgrade"):
        hall.sync()
    assert hall.sync(upgrade=True)["inputs"] == 1


def test_no_message_shows_the_password(server, tmp_path):
    wrong = f"wrong-{PASSWORD}"
    for url, why in (
        (server.url("postgres").replace(PASSWORD, wrong), "password authentication failed"),
        (server.url("missing"), "does not exist"),
        (server.url("postgres") + "?sslmode=require", "does not support SSL"),
    ):
        with pytest.raises(LogError, match=why) as refusal:
            Central(tmp_path, url)
        assert PASSWORD not in str(refusal.value)
    for password in (f"{PASSWORD}%zz", f"a@{PASSWORD}", f"a/{PASSWORD}"):
        with pytest.raises(LogError, match="cannot be read") as refusal:
            Server(server.url("postgres").replace(PASSWORD, password), 1, "test")
        assert PASSWORD not in str(refusal.value)


def test_another_machine_has_to_prove_who_it_is_unless_the_address_says_otherwise(monkeypatch):
    monkeypatch.delenv("PGSSLMODE", raising=False)
    modes = {
        "server.example/hall": "verify-full",
        "server.example/hall?sslmode=require": "require",
        "localhost/a": None,
    }
    assert {url: Server(f"postgresql://{url}", 1, "test").parameters.get("sslmode") for url in modes} == modes


def test_without_psycopg_the_extra_is_named(server, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "logs_db.postgres")
    with pytest.raises(LogError, match=r"pip install.*\[fleet\]"):
        Central(tmp_path, server.url("postgres"))
