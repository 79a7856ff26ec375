"""The tables as they are today. A change here needs a migration, and `REVISION` moved to it."""

from datetime import UTC, datetime
from decimal import Decimal

import sqlalchemy as sa

REVISION = "0003"


class Moment(sa.TypeDecorator[datetime]):
    """Stored as UTC without a zone, which SQLite would drop anyway."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Money(sa.TypeDecorator[Decimal]):
    """Stored as text, since SQLite would make a number a float."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Decimal | None:
        return None if value is None else Decimal(value)


UUID = sa.String(36)

# Alembic can only alter a SQLite constraint that has a name.
metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

kiosks = sa.Table(
    "kiosks",
    metadata,
    sa.Column("id", UUID, primary_key=True),
    sa.Column("last_sequence", sa.BigInteger, nullable=False),  # never reused, also after rows are erased
    sa.Column("paused", sa.Boolean, nullable=False),
)

inputs = sa.Table(
    "inputs",
    metadata,
    sa.Column("id", UUID, primary_key=True),
    sa.Column("kiosk_id", UUID, sa.ForeignKey("kiosks.id"), nullable=False),
    sa.Column("sequence", sa.BigInteger, nullable=False),
    sa.Column("visit_id", UUID, nullable=False, index=True),
    sa.Column("stream_id", UUID, nullable=False),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("logged_at", Moment, nullable=False),
    sa.Column("replaces", UUID),
    sa.Column("file", sa.Text),
    sa.Column("start", sa.Double, nullable=False),
    sa.Column("end", sa.Double, nullable=False),
    sa.Column("talker", sa.Integer, nullable=False),
    sa.Column("azimuth", sa.Double),
    sa.Column("level", sa.Double),
    sa.Column("sound", sa.Text),
    sa.Column("speech_score", sa.Double),
    sa.Column("scores", sa.JSON, nullable=False),
    sa.Column("hypotheses", sa.JSON, nullable=False),
    sa.Column("accepted", sa.Boolean, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("text", sa.Text),
    sa.Column("understood", sa.Text),
    sa.Column("answer", sa.Text),
    sa.Column("order", sa.JSON, nullable=False),
    sa.Column("asked", sa.Boolean, nullable=False),
    sa.Column("reply", sa.Text),
    sa.Column("timings", sa.JSON, nullable=False),
    sa.Column("model_version", sa.Text, nullable=False),
    sa.Column("content_version", sa.Text, nullable=False),
    sa.Column("audio", sa.Text),
    sa.Column("audio_start", sa.Double),
    sa.UniqueConstraint("kiosk_id", "sequence"),
    # Holds what the console filters by, so that a filter with few matches need not read the wide rows.
    sa.Index("ix_inputs_browsing", "logged_at", "sound", "understood", "accepted", "text", "id"),
    sa.Index("ix_inputs_doubt", "speech_score", "id"),
    sa.Index("ix_inputs_replaces", "replaces"),
)

# Stretches of what the microphones delivered. They never overlap, so talkers who speak at once share them.
captures = sa.Table(
    "captures",
    metadata,
    sa.Column("stream_id", UUID, primary_key=True),
    sa.Column("start_sample", sa.BigInteger, primary_key=True),
    sa.Column("end_sample", sa.BigInteger, nullable=False),
    sa.Column("audio", sa.Text, nullable=False),
)

orders = sa.Table(
    "orders",
    metadata,
    sa.Column("id", UUID, primary_key=True),
    sa.Column("kiosk_id", UUID, sa.ForeignKey("kiosks.id"), nullable=False),
    sa.Column("visit_id", UUID, nullable=False),
    sa.Column("input_id", UUID, sa.ForeignKey("inputs.id", ondelete="SET NULL"), index=True),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("day", sa.Date, nullable=False),  # local; numbers start again with each
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("placed_at", Moment, nullable=False),
    sa.Column("lines", sa.JSON, nullable=False),
    sa.Column("total", Money),
    sa.Column("currency", sa.Text, nullable=False),
    sa.Column("allergies", sa.JSON, nullable=False),
    sa.Column("status", sa.Text, nullable=False, index=True),
    sa.Column("delivery", sa.Text, nullable=False, index=True),
    sa.Column("delivery_error", sa.Text),
    sa.UniqueConstraint("day", "kiosk_id", "origin", "number"),
)

order_statuses = sa.Table(
    "order_statuses",
    metadata,
    sa.Column("id", UUID, primary_key=True),
    sa.Column("order_id", UUID, sa.ForeignKey("orders.id"), nullable=False, index=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("set_at", Moment, nullable=False),
)

alerts = sa.Table(
    "alerts",
    metadata,
    sa.Column("id", UUID, primary_key=True),
    sa.Column("kiosk_id", UUID, sa.ForeignKey("kiosks.id"), nullable=False),
    sa.Column("input_id", UUID, sa.ForeignKey("inputs.id", ondelete="SET NULL"), index=True),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("raised_at", Moment, nullable=False),
    sa.Column("cleared_at", Moment, index=True),
)

sold_out = sa.Table(
    "sold_out",
    metadata,
    sa.Column("kiosk_id", UUID, sa.ForeignKey("kiosks.id"), primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
)

# Only ever appended to. Each row holds all that people have said of its input so far; the highest revision counts.
labels = sa.Table(
    "labels",
    metadata,
    sa.Column("id", UUID, primary_key=True),
    sa.Column("input_id", UUID, sa.ForeignKey("inputs.id", ondelete="CASCADE"), nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("action_id", UUID, nullable=False, index=True),  # shared by the labels of one key press
    sa.Column("category", sa.Text),
    sa.Column("transcript", sa.Text),
    sa.Column("answer", sa.Text),
    sa.Column("order", sa.JSON(none_as_null=True)),
    sa.Column("sampled", sa.Boolean, nullable=False),
    sa.Column("way", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("made_at", Moment, nullable=False),
    sa.UniqueConstraint("input_id", "revision"),
)

# Points at the label that counts, for each input whose label says anything. It can be rebuilt from `labels`.
current_labels = sa.Table(
    "current_labels",
    metadata,
    sa.Column("input_id", UUID, sa.ForeignKey("inputs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("category", sa.Text),
    sa.Column("logged_at", Moment, nullable=False),  # the input's
    sa.Index("ix_current_labels_browsing", "logged_at", "category", "input_id"),
)

extra_classes = sa.Table("extra_classes", metadata, sa.Column("name", sa.Text, primary_key=True))

# Only ever appended to. `finished_at` is each database's own: when it had removed every trace.
erasures = sa.Table(
    "erasures",
    metadata,
    sa.Column("id", UUID, primary_key=True),
    sa.Column("kiosk_id", UUID),
    sa.Column("since", Moment),
    sa.Column("until", Moment, nullable=False),
    sa.Column("last_sequence", sa.BigInteger),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("made_at", Moment, nullable=False),
    sa.Column("finished_at", Moment),
)

faults = sa.Table(
    "faults",
    metadata,
    sa.Column("id", UUID, primary_key=True),
    sa.Column("kiosk_id", UUID, sa.ForeignKey("kiosks.id"), nullable=False),
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("began_at", Moment, nullable=False),
    sa.Column("ended_at", Moment, index=True),
    sa.Column("told", sa.Text, nullable=False),
)

heartbeats = sa.Table(
    "heartbeats",
    metadata,
    sa.Column("kiosk_id", UUID, sa.ForeignKey("kiosks.id"), primary_key=True),
    sa.Column("beat_at", Moment, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("opens_at", Moment),  # outside opening hours; it may be switched off until then
)

# What the other side of a sync has to hear of, in the order of the commits. Triggers fill it.
changes = sa.Table(
    "changes",
    metadata,
    sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),  # a table's name
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("token", UUID),  # central only: a restored database gives its numbers out again, but not these
)

# A kiosk's one row: how far it has got in its own changes and in the central ones.
bookmarks = sa.Table(
    "bookmarks",
    metadata,
    sa.Column("sent", sa.BigInteger, nullable=False),
    sa.Column("received", sa.BigInteger, nullable=False),
    sa.Column("witnessed", sa.BigInteger, nullable=False),  # a central change that came after all of those
    sa.Column("token", UUID),  # of that change
)

# The tables below are filled only in the central database.
members = sa.Table(
    "members",
    metadata,
    sa.Column("kiosk_id", UUID, sa.ForeignKey("kiosks.id"), primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("models", sa.Text, nullable=False),
    sa.Column("synced_at", Moment, nullable=False),
    sa.Column("place", sa.Text, nullable=False),
    sa.Column("former_place", sa.Text),
    sa.Column("doubled_at", Moment),
    sa.Column("retired", sa.Boolean, nullable=False),
)

recordings = sa.Table(
    "recordings",
    metadata,
    sa.Column("path", sa.Text, primary_key=True),  # a trigger deletes the row with the one that names it
    sa.Column("content", sa.LargeBinary, nullable=False),
)

approvals = sa.Table(
    "approvals",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),  # the highest counts
    sa.Column("id", UUID, nullable=False),
    sa.Column("version", sa.Text, nullable=False),
    sa.Column("base", sa.Text),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("approved_at", Moment, nullable=False),
)

model_files = sa.Table(
    "model_files",
    metadata,
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("sha256", sa.Text, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
