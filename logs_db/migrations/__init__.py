"""Alembic's migrations. Revisions are numbers of four digits, so that they sort."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config


def upgrade(connection: sa.Connection) -> None:
    """Bring the schema up to date, wholly or not at all."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    if connection.dialect.name != "sqlite":  # the caller's transaction covers changes of schema too
        command.upgrade(config, "head")
        return
    # Batch mode rebuilds tables, which foreign keys would cascade from. The pragma is ignored inside a transaction.
    connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
    connection.exec_driver_sql("BEGIN IMMEDIATE")  # sqlite3 begins none for a change of schema
    command.upgrade(config, "head")
    connection.commit()
    connection.exec_driver_sql("PRAGMA foreign_keys=ON")
