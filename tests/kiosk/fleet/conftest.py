from contextlib import closing

import pytest

from logs_db.central import Central
from tests.kiosk.fleet.rig import Fleet
from tests.postgres import running_server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running_server() as server:
        server.template = server.create()
        Central(tmp_path_factory.getbasetemp(), server.url(server.template)).close()
        yield server


@pytest.fixture
def fleet(server, tmp_path):
    with closing(Fleet(server, tmp_path)) as fleet:
        yield fleet
