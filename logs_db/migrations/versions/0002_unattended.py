"""Health, erasures, and what a fleet exchanges."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _erasures()
    _health()
    _fleet()
    if op.get_bind().dialect.name == "sqlite":
        _note_kiosk_changes()
    else:
        _suit_central()


def _erasures() -> None:
    op.create_table(
        "erasures",
        sa.Column("id", sa.String(36)),
        sa.Column("kiosk_id", sa.String(36)),
        sa.Column("since", sa.DateTime),
        sa.Column("until", sa.DateTime, nullable=False),
        sa.Column("last_sequence", sa.BigInteger),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("finished_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_erasures"),
    )


def _health() -> None:
    op.create_table(
        "faults",
        sa.Column("id", sa.String(36)),
        sa.Column("kiosk_id", sa.String(36), nullable=False),
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("began_at", sa.DateTime, nullable=False),
        sa.Column("ended_at", sa.DateTime),
        sa.Column("told", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_faults"),
        sa.ForeignKeyConstraint(["kiosk_id"], ["kiosks.id"], name="fk_faults_kiosk_id"),
    )
    op.create_index("ix_faults_ended_at", "faults", ["ended_at"])
    op.create_table(
        "heartbeats",
        sa.Column("kiosk_id", sa.String(36)),
        sa.Column("beat_at", sa.DateTime, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("kiosk_id", name="pk_heartbeats"),
        sa.ForeignKeyConstraint(["kiosk_id"], ["kiosks.id"], name="fk_heartbeats_kiosk_id"),
    )


def _fleet() -> None:
    op.create_index("ix_inputs_replaces", "inputs", ["replaces"])
    op.create_table(
        "changes",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite")),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("token", sa.String(36)),
        sa.PrimaryKeyConstraint("number", name="pk_changes"),
    )
    op.create_table(
        "bookmarks",
        sa.Column("sent", sa.BigInteger, nullable=False),
        sa.Column("received", sa.BigInteger, nullable=False),
        sa.Column("witnessed", sa.BigInteger, nullable=False),
        sa.Column("token", sa.String(36)),
    )
    op.create_table(
        "members",
        sa.Column("kiosk_id", sa.String(36)),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("models", sa.Text, nullable=False),
        sa.Column("synced_at", sa.DateTime, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("former_place", sa.Text),
        sa.Column("doubled_at", sa.DateTime),
        sa.Column("retired", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["kiosk_id"], ["kiosks.id"], name="fk_members_kiosk_id"),
        sa.PrimaryKeyConstraint("kiosk_id", name="pk_members"),
    )
    op.create_table(
        "recordings",
        sa.Column("path", sa.Text),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("path", name="pk_recordings"),
    )
    op.create_table(
        "approvals",
        sa.Column("number", sa.Integer),
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("base", sa.Text),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("approved_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_approvals"),
    )
    op.create_table(
        "model_files",
        sa.Column("version", sa.Text),
        sa.Column("name", sa.Text),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("version", "name", name="pk_model_files"),
    )


def _note_kiosk_changes() -> None:
    """A later migration that rebuilds one of these tables has to make its triggers again."""
    stretch = "{row}.stream_id || ' ' || {row}.start_sample"
    keys = dict.fromkeys(("inputs", "orders", "order_statuses", "alerts", "faults", "erasures"), "{row}.id")
    keys |= {"captures": stretch, "labels": "{row}.input_id"}
    ours = "new.kiosk_id IS NULL OR new.kiosk_id IN (SELECT id FROM kiosks)"
    updated = {
        "orders": ("delivery", "delivery_error"),
        "alerts": ("cleared_at",),
        "faults": ("message", "ended_at"),
    }

    def note(table: str, event: str, row: str, condition: str = "TRUE") -> None:
        op.execute(
            f"CREATE TRIGGER note_{table}_{event} AFTER {event} ON {table} WHEN {condition} BEGIN "
            f"INSERT INTO changes (kind, key) VALUES ('{table}', {keys[table].format(row=row)}); END"
        )

    for table, key in keys.items():
        earlier = f"SELECT '{table}', {key.format(row=table)} FROM {table} ORDER BY rowid"
        op.execute(f"INSERT INTO changes (kind, key) {earlier}")
        note(table, "insert", "new", ours if table == "erasures" else "TRUE")
    for table, columns in updated.items():
        note(table, "update", "new", " OR ".join(f"new.{column} IS NOT old.{column}" for column in columns))
    note("captures", "delete", "old")


def _suit_central() -> None:
    # A kiosk that was restored from a backup can give a number out again.
    op.drop_constraint("uq_inputs_kiosk_id_sequence", "inputs")
    op.drop_constraint("uq_orders_day_kiosk_id_origin_number", "orders")
    # PostgreSQL refuses an index entry of over 2,704 bytes, and a typed text can be longer.
    op.drop_index("ix_inputs_browsing")
    op.create_index("ix_inputs_browsing", "inputs", ["logged_at", "sound", "understood", "accepted", "id"])
    op.execute("ALTER TABLE changes ALTER token SET DEFAULT gen_random_uuid()")
    for table in ("recordings", "model_files"):  # compressed already
        op.execute(f"ALTER TABLE {table} ALTER content SET STORAGE EXTERNAL")

    def trigger(table: str, event: str, statement: str) -> None:
        name = f"after_{table}_{event}"
        op.execute(
            f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {statement}; RETURN NULL; END$$"
        )
        op.execute(f"CREATE TRIGGER {name} AFTER {event} ON {table} FOR EACH ROW EXECUTE FUNCTION {name}()")

    for table, key in {"labels": "input_id", "erasures": "id"}.items():
        trigger(table, "insert", f"INSERT INTO changes (kind, key) VALUES ('{table}', new.{key})")
    for table in ("inputs", "captures"):
        trigger(table, "delete", "DELETE FROM recordings WHERE path = old.audio")
