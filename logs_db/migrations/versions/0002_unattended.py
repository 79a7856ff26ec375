"""Health, erasures, and what a fleet exchanges."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _erasures()
    _health()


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
