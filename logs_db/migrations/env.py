"""Run by Alembic, on the connection that `upgrade` gives it."""

from alembic import context

from logs_db.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
