"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "captures",
        sa.Column("stream_id", sa.String(36), nullable=False),
        sa.Column("start_sample", sa.BigInteger(), nullable=False),
        sa.Column("end_sample", sa.BigInteger(), nullable=False),
        sa.Column("audio", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("stream_id", "start_sample", name=op.f("pk_captures")),
    )
    op.create_table(
        "kiosks",
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("last_sequence", sa.BigInteger(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_kiosks")),
    )
    op.create_table(
        "inputs",
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("kiosk_id", sa.String(36), nullable=False),
        sa.Column("sequence", sa.BigInteger(), nullable=False),
        sa.Column("visit_id", sa.String(36), nullable=False),
        sa.Column("stream_id", sa.String(36), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("logged_at", sa.DateTime(), nullable=False),
        sa.Column("replaces", sa.String(36), nullable=True),
        sa.Column("file", sa.Text(), nullable=True),
        sa.Column("start", sa.Double(), nullable=False),
        sa.Column("end", sa.Double(), nullable=False),
        sa.Column("talker", sa.Integer(), nullable=False),
        sa.Column("azimuth", sa.Double(), nullable=True),
        sa.Column("level", sa.Double(), nullable=True),
        sa.Column("sound", sa.Text(), nullable=True),
        sa.Column("speech_score", sa.Double(), nullable=True),
        sa.Column("scores", sa.JSON(), nullable=False),
        sa.Column("hypotheses", sa.JSON(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("understood", sa.Text(), nullable=True),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.Column("order", sa.JSON(), nullable=False),
        sa.Column("asked", sa.Boolean(), nullable=False),
        sa.Column("reply", sa.Text(), nullable=True),
        sa.Column("timings", sa.JSON(), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("content_version", sa.Text(), nullable=False),
        sa.Column("audio", sa.Text(), nullable=True),
        sa.Column("audio_start", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["kiosk_id"], ["kiosks.id"], name=op.f("fk_inputs_kiosk_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_inputs")),
        sa.UniqueConstraint("kiosk_id", "sequence", name=op.f("uq_inputs_kiosk_id_sequence")),
    )
    op.create_index("ix_inputs_browsing", "inputs", ["logged_at", "sound", "understood", "accepted", "text", "id"])
    op.create_index("ix_inputs_doubt", "inputs", ["speech_score", "id"])
    op.create_index(op.f("ix_inputs_visit_id"), "inputs", ["visit_id"], unique=False)
    op.create_table(
        "sold_out",
        sa.Column("kiosk_id", sa.String(36), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["kiosk_id"], ["kiosks.id"], name=op.f("fk_sold_out_kiosk_id")),
        sa.PrimaryKeyConstraint("kiosk_id", "name", name=op.f("pk_sold_out")),
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("kiosk_id", sa.String(36), nullable=False),
        sa.Column("input_id", sa.String(36), nullable=True),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("raised_at", sa.DateTime(), nullable=False),
        sa.Column("cleared_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["input_id"], ["inputs.id"], name=op.f("fk_alerts_input_id"), ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["kiosk_id"], ["kiosks.id"], name=op.f("fk_alerts_kiosk_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_alerts")),
    )
    op.create_index(op.f("ix_alerts_cleared_at"), "alerts", ["cleared_at"], unique=False)
    op.create_index(op.f("ix_alerts_input_id"), "alerts", ["input_id"], unique=False)
    op.create_table(
        "orders",
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("kiosk_id", sa.String(36), nullable=False),
        sa.Column("visit_id", sa.String(36), nullable=False),
        sa.Column("input_id", sa.String(36), nullable=True),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("placed_at", sa.DateTime(), nullable=False),
        sa.Column("lines", sa.JSON(), nullable=False),
        sa.Column("total", sa.Text(), nullable=True),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("allergies", sa.JSON(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("delivery", sa.Text(), nullable=False),
        sa.Column("delivery_error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["input_id"], ["inputs.id"], name=op.f("fk_orders_input_id"), ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["kiosk_id"], ["kiosks.id"], name=op.f("fk_orders_kiosk_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_orders")),
        sa.UniqueConstraint("day", "kiosk_id", "origin", "number", name=op.f("uq_orders_day_kiosk_id_origin_number")),
    )
    op.create_index(op.f("ix_orders_delivery"), "orders", ["delivery"], unique=False)
    op.create_index(op.f("ix_orders_input_id"), "orders", ["input_id"], unique=False)
    op.create_index(op.f("ix_orders_status"), "orders", ["status"], unique=False)
    op.create_table(
        "order_statuses",
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("order_id", sa.String(36), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("set_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["order_id"], ["orders.id"], name=op.f("fk_order_statuses_order_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_order_statuses")),
    )
    op.create_index(op.f("ix_order_statuses_order_id"), "order_statuses", ["order_id"], unique=False)
    op.create_table(
        "labels",
        sa.Column("id", sa.String(36), nullable=False),
        sa.Column("input_id", sa.String(36), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("action_id", sa.String(36), nullable=False),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("transcript", sa.Text(), nullable=True),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.Column("order", sa.JSON(), nullable=True),
        sa.Column("sampled", sa.Boolean(), nullable=False),
        sa.Column("way", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["input_id"], ["inputs.id"], name=op.f("fk_labels_input_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_labels")),
        sa.UniqueConstraint("input_id", "revision", name=op.f("uq_labels_input_id_revision")),
    )
    op.create_index(op.f("ix_labels_action_id"), "labels", ["action_id"], unique=False)
    op.create_table(
        "current_labels",
        sa.Column("input_id", sa.String(36), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("logged_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["input_id"], ["inputs.id"], name=op.f("fk_current_labels_input_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("input_id", name=op.f("pk_current_labels")),
    )
    op.create_index("ix_current_labels_browsing", "current_labels", ["logged_at", "category", "input_id"])
    op.create_table(
        "extra_classes",
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_extra_classes")),
    )
