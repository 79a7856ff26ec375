"""Starts of a kiosk on other dates than the last."""

from contextlib import closing
from datetime import timedelta

import pytest
import time_machine

from kiosk.settings import save_settings
from kiosk.supervision import leap
from kiosk.supervision.chores import Chores
from kiosk.supervision.supervisor import Supervisor
from logs_db.database import Database
from logs_db.health import standing_warnings
from logs_db.inputs import read_inputs
from tests.kiosk.privacy.fixtures import cache  # noqa: F401
from tests.logged import log


@pytest.fixture
def run_after(tmp_path, monkeypatch):
    """A run, with each chore done once, that many days after the first. Returns the inputs left and the warnings."""
    monkeypatch.setattr(Chores, "every", lambda _, seconds, name, chore, first=0: chore())
    monkeypatch.setattr(leap, "set_by_network", lambda: False)
    database, settings = Database(tmp_path / "data"), save_settings(tmp_path / "data", retention_days=5)
    log(database, {"audio": None})

    def run(days):
        with time_machine.travel(timedelta(days)), closing(Supervisor(database, settings, print)) as supervisor:
            supervisor.start()
        topics = {fault.topic for fault in standing_warnings(database)}
        return len(list(read_inputs(database))), "date" in topics

    with closing(database):
        run(0)
        yield run


def test_a_date_far_ahead_erases_nothing_for_three_days_however_often_it_starts(run_after):
    assert [run_after(days) for days in (400, 401, 402.9, 403.1)] == [(1, True)] * 3 + [(0, False)]


def test_a_date_that_is_put_back_has_cost_nothing(run_after):
    assert [run_after(days) for days in (400, 1, 2)] == [(1, True), (1, False), (1, False)]


def test_a_short_closure_is_not_doubted(run_after):
    assert run_after(6) == (0, False)


def test_a_date_from_the_network_is_not_doubted(run_after, monkeypatch):
    monkeypatch.setattr(leap, "set_by_network", lambda: True)
    assert run_after(400) == (0, False)
