"""Placed orders: their numbers, their history, and their way to the till."""

from dataclasses import asdict, fields, replace
from datetime import date
from decimal import Decimal

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.records import Input, Line, Order, Origin, Status, new_id, now
from logs_db.schema import order_statuses, orders


def next_number(connection: sa.Connection, origin: Origin) -> int:
    """Numbers start at 1 each day, but never below one that is still waiting to be collected."""
    taken = (orders.c.day == date.today()) | orders.c.status.in_(("placed", "ready"))
    highest = connection.scalar(sa.select(sa.func.max(orders.c.number)).where(orders.c.origin == origin, taken))
    return int(highest or 0) + 1


def add_order(connection: sa.Connection, order: Order, confirmed_by: Input) -> None:
    row = asdict(order) | {
        "day": order.placed_at.astimezone().date(),
        "input_id": confirmed_by.id,
        "kiosk_id": confirmed_by.kiosk_id,
        "visit_id": confirmed_by.visit_id,
        "origin": confirmed_by.origin,
    }
    connection.execute(orders.insert(), row)
    stamp_status(connection, order.id, order.status)


def stamp_status(connection: sa.Connection, order_id: str, status: Status) -> None:
    connection.execute(order_statuses.insert().values(id=new_id(), order_id=order_id, status=status, set_at=now()))


def select_orders(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> list[Order]:
    """Live orders only, oldest first: replayed ones are not to be cooked."""
    query = sa.select(*(orders.c[field.name] for field in fields(Order))).where(orders.c.origin == "live", condition)
    return [_order(row) for row in connection.execute(query.order_by(orders.c.placed_at)).mappings()]


def undelivered(database: Database) -> list[Order]:
    with database.reading() as connection:
        return select_orders(connection, (orders.c.delivery == "pending") & (orders.c.status != "void"))


def note_delivery(database: Database, order_id: str, error: str | None) -> None:
    """The outcome of one attempt to hand an order to the till."""
    outcome = {"delivery": "pending" if error else "delivered", "delivery_error": error}
    with database.writing() as connection:
        connection.execute(orders.update().where(orders.c.id == order_id).values(outcome))


def _order(row: sa.RowMapping) -> Order:
    lines = tuple(
        replace(Line(**line), price=line["price"] and Decimal(line["price"]), without=tuple(line["without"]))
        for line in row["lines"]
    )
    return replace(Order(**row), lines=lines, allergies=tuple(row["allergies"]))
