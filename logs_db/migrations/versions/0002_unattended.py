"""Health, erasures, and what a fleet exchanges."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _erasures()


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
