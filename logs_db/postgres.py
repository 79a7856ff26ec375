"""Connections to PostgreSQL that are safe by default, and give up when the other end falls silent."""

import json
import logging
import os
import time
from typing import Any

import psycopg
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.json import set_json_dumps

from logs_db.errors import LogError

_FINITE = {"Infinity": 1e308, "-Infinity": -1e308, "NaN": 0.0}
_THIS_MACHINE = ("", "localhost", "127.0.0.1", "::1")
_UNREADABLE = (
    'the address in `central` cannot be read; write it like "postgresql://kiosk@server.example/hall", '
    "with any @, / or % in a password as %40, %2F or %25"
)

logging.getLogger("psycopg").addHandler(logging.NullHandler())  # it would print each cut a second time


class ImpatientConnection(psycopg.Connection[Any]):
    """TCP's own timeouts do not notice a proxy or a server that takes bytes and never answers."""

    patience: float  # seconds without a byte moving

    def wait[Result](self, gen: PQGen[Result], *args: Any, **kwargs: Any) -> Result:
        return super().wait(self._watched(gen), *args, **kwargs)

    def _watched[Result](self, exchange: PQGen[Result]) -> PQGen[Result]:
        moved = time.monotonic()
        try:
            wanted = next(exchange)
            while True:
                if ready := (yield wanted):
                    moved = time.monotonic()
                elif time.monotonic() - moved > self.patience:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(f"no answer for {self.patience:g} s")
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: Result = end.value
            return result


class Server:
    def __init__(self, url: str, patience: float, client: str) -> None:
        try:
            given: dict[str, Any] = conninfo_to_dict(url.replace("+psycopg://", "://", 1))
        except psycopg.Error, UnicodeError:
            raise LogError(_UNREADABLE) from None  # libpq's own message quotes the password
        host, port, name = (given.get(part, "") for part in ("host", "port", "dbname"))
        if "@" in host + name or port.strip("0123456789,"):  # a piece of the password has landed there
            raise LogError(_UNREADABLE)
        self.name = f"postgresql://{host}{port and ':'}{port}/{name}"
        self._patience = patience
        self.parameters: dict[str, Any] = {"connect_timeout": round(min(patience, 10)), **given}
        self.parameters |= {"application_name": client, "client_encoding": "utf8"}
        host = given.get("hostaddr") or host or os.environ.get("PGHOST", "")
        if host not in _THIS_MACHINE and not host.startswith("/") and "PGSSLMODE" not in os.environ:
            self.parameters.setdefault("sslmode", "verify-full")  # libpq would fall back to plain text unasked

    def connect(self) -> ImpatientConnection:
        connection = ImpatientConnection.connect(**self.parameters)
        connection.patience = self._patience
        set_json_dumps(_finite_json, connection)
        return connection


def _finite_json(value: object) -> str:
    """PostgreSQL refuses the words that Python writes for infinity."""
    return json.dumps(json.loads(json.dumps(value, default=str), parse_constant=_FINITE.__getitem__))
