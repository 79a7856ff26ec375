"""A fleet's central PostgreSQL database. It has a kiosk's tables, so the same queries run on both."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from logs_db import schema
from logs_db.database import Database
from logs_db.errors import LogError

FOLDER_NAME = "central"
PATIENCE = 60.0  # seconds without an answer

_LOCK = 0x6B696F73
_TRY_LOCK = sa.text(
    f"SELECT pg_try_advisory_xact_lock({_LOCK}), set_config('idle_in_transaction_session_timeout', :limit, true)"
)
# The timeout above does not run while a statement has arrived only in part.
_END_STALLED_HOLDER = sa.text(f"""
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND objid = {_LOCK} AND datname = current_database() AND usename = current_user
    AND wait_event_type = 'Client' AND state_change < clock_timestamp() - make_interval(secs => :seconds)
""")


class Central(Database):
    """Its `folder` is on this machine, and holds the models that were retrained from it. Its audio is in a table."""

    central = True
    kiosk_id = ""

    def __init__(
        self, data: Path, url: str, *, patience: float = PATIENCE, upgrade: bool = False, client: str = "kiosk"
    ) -> None:
        try:
            from logs_db.postgres import Server
        except ImportError as error:
            raise LogError(
                'the central database needs psycopg; run `script/setup --fleet`, or `pip install ".[fleet]"`'
            ) from error
        server = Server(url, patience, client)
        self.folder, self.name = data / FOLDER_NAME, server.name
        self._patience = patience
        self._engine = sa.create_engine(
            "postgresql+psycopg://",
            creator=server.connect,
            isolation_level="READ COMMITTED",  # so that a writer sees all that came before it got the lock
            pool_pre_ping=True,
            use_native_hstore=False,
        )
        sa.event.listen(self._engine, "before_cursor_execute", _without_nul, retval=True)
        try:
            self._check_schema(upgrade)
        except LogError:
            self.close()
            raise

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self.preparing() as connection:
            self.lock(connection)
            yield connection

    @contextmanager
    def preparing(self) -> Iterator[sa.Connection]:
        """A transaction that can send its bulk first, and `lock` only for the rest."""
        with self._explained(), self._engine.begin() as connection:
            yield connection

    def lock(self, connection: sa.Connection) -> None:
        """One writer at a time, as in SQLite. So changes commit in the order of their numbers, and none is skipped."""
        stalled, deadline = self._patience / 2, time.monotonic() + self._patience
        while not connection.scalar(_TRY_LOCK, {"limit": f"{round(1000 * stalled)}ms"}):
            if time.monotonic() > deadline:
                raise LogError(f"{self.name}: others have been writing to it for {self._patience:g} s")
            connection.execute(sa.text("SELECT pg_stat_clear_snapshot()"))
            connection.execute(_END_STALLED_HOLDER, {"seconds": stalled})
            time.sleep(0.03)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]  # the later lines can quote what visitors said
            raise LogError(f"{self.name}: {cause}") from error

    def _check_schema(self, may_upgrade: bool) -> None:
        with self.reading() as connection:
            found, encoding = _revision(connection), connection.scalar(sa.text("SHOW server_encoding"))
        if found == schema.REVISION:
            return
        if encoding != "UTF8":
            raise LogError(f"{self.name}: has the encoding {encoding}; create it with `createdb -E UTF8 -T template0`")
        if found and found > schema.REVISION:
            raise LogError(f"{self.name}: belongs to a newer version of the kiosk; upgrade this one")
        if found and not may_upgrade:  # it would shut out every kiosk that is still on the older version
            raise LogError(f"{self.name}: belongs to an older version of the kiosk; run `kiosk sync --upgrade` once")
        from logs_db.migrations import upgrade  # Alembic is slow to import

        with self.writing() as connection:
            upgrade(connection)


def _revision(connection: sa.Connection) -> str | None:
    versioned = connection.scalar(sa.text("SELECT to_regclass('alembic_version')"))
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version")) if versioned else None


def _without_nul(_connection: object, _cursor: object, statement: str, values: Any, *_: object) -> tuple[str, Any]:
    """SQLite stores a NUL in text, and PostgreSQL cannot."""

    def mended(row: dict[str, object]) -> dict[str, object]:
        return {name: v.replace("\0", "\ufffd") if isinstance(v, str) else v for name, v in row.items()}

    return statement, mended(values) if isinstance(values, dict) else [mended(row) for row in values]
