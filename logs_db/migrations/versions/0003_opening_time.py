"""When a sleeping kiosk is due to wake."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("heartbeats", sa.Column("opens_at", sa.DateTime))
