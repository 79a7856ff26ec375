"""How far a kiosk has got, and whether the central database still is the one that it got that far with."""

from dataclasses import dataclass

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.schema import bookmarks, changes

BATCH = 200  # changes


@dataclass(frozen=True)
class Bookmark:
    sent: int = 0
    received: int = 0
    witnessed: int = 0
    token: str | None = None

    def holds(self, central: sa.Connection) -> bool:
        """Not if the central database is another, or was restored from a backup that lacks some of the exchange."""
        witness = sa.select(changes.c.token).where(changes.c.number == self.witnessed)
        return self.token is None or central.scalar(witness) == self.token


def read_bookmark(log: Database) -> Bookmark:
    with log.reading() as connection:
        if row := connection.execute(bookmarks.select()).mappings().first():
            return Bookmark(**row)
    with log.writing() as connection:
        connection.execute(bookmarks.insert(), vars(Bookmark()))
    return Bookmark()


def move_bookmark(local: sa.Connection, bookmark: Bookmark) -> None:
    """A log that has replaced a damaged one meanwhile has no row, and so starts from the beginning."""
    local.execute(bookmarks.update().values(vars(bookmark)))


def changes_after(number: int) -> sa.Select[int, str, str]:
    columns = changes.c.number, changes.c.kind, changes.c.key
    return sa.select(*columns).where(changes.c.number > number).order_by(changes.c.number).limit(BATCH)
