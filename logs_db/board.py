"""What the staff see and change: live orders, alerts, sold-out items and the pause."""

from datetime import date

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.orders import select_orders, stamp_status
from logs_db.records import Alert, Order, Status, new_id, now
from logs_db.schema import alerts, kiosks, orders, sold_out


class Board:
    def __init__(self, database: Database) -> None:
        self._database = database

    def orders(self) -> list[Order]:
        """Those still open and all of today's, oldest first."""
        shown = orders.c.status.in_(("placed", "ready")) | (orders.c.day == date.today())
        with self._database.reading() as connection:
            return select_orders(connection, shown)

    def set_status(self, order_id: str, status: Status) -> None:
        with self._database.writing() as connection:
            connection.execute(orders.update().where(orders.c.id == order_id).values(status=status))
            stamp_status(connection, order_id, status)

    def alerts(self) -> list[Alert]:
        """Those not yet cleared, oldest first."""
        query = sa.select(alerts.c.id, alerts.c.message, alerts.c.raised_at).order_by(alerts.c.raised_at)
        with self._database.reading() as connection:
            rows = connection.execute(query.where(alerts.c.origin == "live", alerts.c.cleared_at.is_(None)))
            return [Alert(*row) for row in rows]

    def raise_alert(self, message: str) -> str:
        """About the kiosk itself. Returns the alert's id."""
        row = {"id": new_id(), "kiosk_id": self._database.kiosk_id, "origin": "live", "message": message}
        with self._database.writing() as connection:
            connection.execute(alerts.insert().values(raised_at=now(), **row))
        return row["id"]

    def clear_alert(self, alert_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(alerts.update().where(alerts.c.id == alert_id).values(cleared_at=now()))

    def sold_out(self) -> frozenset[str]:
        """Items and options, named as in the menu."""
        with self._database.reading() as connection:
            return frozenset(connection.scalars(sa.select(sold_out.c.name)))

    def set_sold_out(self, name: str, gone: bool) -> None:
        with self._database.writing() as connection:
            connection.execute(sold_out.delete().where(sold_out.c.name == name))
            if gone:
                connection.execute(sold_out.insert().values(kiosk_id=self._database.kiosk_id, name=name))

    def paused(self) -> bool:
        with self._database.reading() as connection:
            return bool(connection.scalar(sa.select(kiosks.c.paused)))

    def set_paused(self, paused: bool) -> None:
        with self._database.writing() as connection:
            connection.execute(kiosks.update().values(paused=paused))
