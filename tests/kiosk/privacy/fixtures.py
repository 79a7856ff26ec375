from contextlib import closing

import pytest

from logs_db.database import Database


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Of the test's own, since forgetting removes things from it."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "cache/hall-kiosk").mkdir(parents=True)
    return tmp_path / "cache/hall-kiosk"


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "data")) as database:
        yield database
