"""Logged inputs, and the staff alerts that they raise."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.errors import LogError
from logs_db.records import Input, new_id
from logs_db.schema import alerts, inputs, kiosks


def add_input(connection: sa.Connection, entry: Input) -> Input:
    """Store it, and return it with its kiosk and sequence number."""
    connection.execute(kiosks.update().values(last_sequence=kiosks.c.last_sequence + 1))
    kiosk_id, sequence = connection.execute(sa.select(kiosks.c.id, kiosks.c.last_sequence)).one()
    stored = replace(entry, kiosk_id=kiosk_id, sequence=sequence)
    connection.execute(inputs.insert(), vars(stored))
    return stored


def add_alert(connection: sa.Connection, message: str, cause: Input) -> None:
    row = {"kiosk_id": cause.kiosk_id, "input_id": cause.id, "origin": cause.origin, "raised_at": cause.logged_at}
    connection.execute(alerts.insert().values(id=new_id(), message=message, **row))


def oldest_first(database: Database) -> tuple[sa.Column[Any], ...]:
    """One kiosk's numbers are surer than its clock, but only clocks can set several kiosks in order."""
    return (inputs.c.logged_at if database.central else inputs.c.kiosk_id), inputs.c.sequence


def read_inputs(database: Database) -> Iterator[Input]:
    """Oldest first, without holding them all in memory."""
    with database.reading() as connection:
        query = inputs.select().order_by(*oldest_first(database)).execution_options(yield_per=1_000)
        for row in connection.execute(query).mappings():
            yield Input(**row)


def find_input(database: Database, input_id: str) -> Input:
    with database.reading() as connection:
        row = connection.execute(inputs.select().where(inputs.c.id == input_id)).mappings().first()
    if row is None:
        raise LogError(f"{database.name}: holds no input {input_id}")
    return Input(**row)
