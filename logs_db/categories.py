"""What kind of sound a person says an input is, and which of the rejector's classes learns from it."""

from collections.abc import Collection

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.schema import extra_classes

# Lee et al. 2004, Table 1, with its background speech split in two.
_TRAINS = {
    "adult": "adult",
    "child": "child",
    "laughter": "laughter",
    "coughing": "coughing",
    "noise": "noise",
    "distant speech": "noise",
    "near speech": None,
    "too quiet": None,
    "too loud": None,
    "incomprehensible": None,
}
CATEGORIES = tuple(_TRAINS)
OPTIONAL = tuple(category for category, trained in _TRAINS.items() if trained is None)
INTENDED = ("adult", "child")


def trained_class(category: str | None, extras: Collection[str]) -> str | None:
    """One of the five classes, an extra class (which is to be rejected), or None."""
    return category if category in extras else _TRAINS.get(category or "")


def read_extra_classes(database: Database) -> tuple[str, ...]:
    with database.reading() as connection:
        return tuple(connection.scalars(sa.select(extra_classes.c.name).order_by(extra_classes.c.name)))


def set_extra_class(database: Database, name: str, wanted: bool) -> None:
    """`name` is an optional category or the operator's own. Its labels stay when it is no longer wanted."""
    with database.writing() as connection:
        connection.execute(extra_classes.delete().where(extra_classes.c.name == name))
        if wanted and not _TRAINS.get(name):
            connection.execute(extra_classes.insert().values(name=name))
