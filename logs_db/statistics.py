"""Counts over the log, for the report. An input that an afterthought replaced is not counted."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal

import sqlalchemy as sa

from logs_db.categories import INTENDED, read_extra_classes, trained_class
from logs_db.database import Database
from logs_db.labels import IS_CURRENT, NO_ANSWER, WITH_LABELS
from logs_db.schema import current_labels, inputs, labels, orders

TYPED = "typed or tapped"
MOST_TIMED = 5_000


@dataclass
class Usage:
    by_day: Counter[tuple[date, str]] = field(default_factory=Counter)  # local time, and the kiosk's verdict
    by_hour: Counter[tuple[int, str]] = field(default_factory=Counter)
    by_kiosk: Counter[str] = field(default_factory=Counter)
    rejections: Counter[str] = field(default_factory=Counter)
    answers: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # id -> wordings
    visits: set[str] = field(default_factory=set)  # in which the kiosk said something


@dataclass
class Sales:
    by_day: Counter[date] = field(default_factory=Counter)
    by_kiosk: Counter[str] = field(default_factory=Counter)
    items: Counter[str] = field(default_factory=Counter)
    takings: defaultdict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))  # by currency


@dataclass(frozen=True)
class Judged:
    truth: str  # one of the five classes, or an extra one
    verdict: str
    speech_score: float
    fair: bool  # it was not chosen for being doubtful


def _period(since: datetime | None, moment: sa.ColumnElement[datetime] = inputs.c.logged_at) -> sa.ColumnElement[bool]:
    return moment >= since if since else sa.true()


def _counted(since: datetime | None) -> sa.ColumnElement[bool]:
    later = inputs.alias()
    return _period(since) & (inputs.c.origin != "import") & ~sa.exists().where(later.c.replaces == inputs.c.id)


def read_usage(database: Database, since: datetime | None) -> Usage:
    usage, c = Usage(), inputs.c
    query = sa.select(c.logged_at, c.sound, c.reason, c.answer, c.text, c.visit_id, c.reply.is_not(None), c.kiosk_id)
    with database.reading() as connection:
        rows = connection.execute(query.where(_counted(since)).execution_options(yield_per=5_000))
        for logged_at, sound, reason, answer, text, visit, replied, kiosk_id in rows:
            usage.by_kiosk[kiosk_id] += 1
            local = logged_at.astimezone()
            usage.by_day[local.date(), sound or TYPED] += 1
            usage.by_hour[local.hour, sound or TYPED] += 1
            if reason:
                usage.rejections[reason] += 1
            if answer:
                usage.answers[answer][text or ""] += 1
            if replied:
                usage.visits.add(visit)
    return usage


def read_unanswered(database: Database, since: datetime | None, most: int) -> list[tuple[str, int, bool]]:
    """The commonest things asked in vain, in a person's transcript where there is one, each with its count and
    whether a person said that no answer is right."""
    words = sa.func.coalesce(labels.c.transcript, inputs.c.text)
    missed = (inputs.c.understood == "no") & inputs.c.reply.is_not(None)
    meant = sa.func.coalesce(labels.c.category, INTENDED[0]).in_(INTENDED)
    refused = labels.c.answer == NO_ANSWER
    query = sa.select(words, sa.func.count(), sa.func.count(sa.case((refused, 1)))).select_from(WITH_LABELS)
    query = query.where(_counted(since), missed | refused, meant, words != "")
    with database.reading() as connection:
        rows = connection.execute(query.group_by(words).order_by(sa.func.count().desc(), words).limit(most))
        return [(text, count, refusals > 0) for text, count, refusals in rows]


def read_timings(database: Database, since: datetime | None) -> list[dict[str, float]]:
    """Of the newest spoken inputs that got a reply."""
    query = sa.select(inputs.c.timings).where(_period(since), inputs.c.sound.is_not(None), inputs.c.reply.is_not(None))
    with database.reading() as connection:
        return list(connection.scalars(query.order_by(inputs.c.logged_at.desc()).limit(MOST_TIMED)))


def read_sales(database: Database, since: datetime | None) -> Sales:
    """Live orders that were not voided."""
    sales, query = (
        Sales(),
        sa.select(orders.c.day, orders.c.lines, orders.c.total, orders.c.currency, orders.c.kiosk_id),
    )
    query = query.where(orders.c.origin == "live", orders.c.status != "void", _period(since, orders.c.placed_at))
    with database.reading() as connection:
        for day, lines, total, currency, kiosk_id in connection.execute(query):
            sales.by_kiosk[kiosk_id] += 1
            sales.by_day[day] += 1
            sales.takings[currency] += total or 0
            for line in lines:
                sales.items[line["item"]] += line["quantity"]
    return sales


def read_judged(database: Database, since: datetime | None) -> list[Judged]:
    """Labelled inputs, with the verdicts that they got when they were logged."""
    extras = read_extra_classes(database)
    fair = labels.c.sampled | (inputs.c.origin == "import")
    query = sa.select(labels.c.category, inputs.c.sound, inputs.c.speech_score, fair).select_from(
        current_labels.join(labels, IS_CURRENT).join(inputs, inputs.c.id == current_labels.c.input_id)
    )
    with database.reading() as connection:
        rows = connection.execute(query.where(inputs.c.sound.is_not(None), _period(since, current_labels.c.logged_at)))
        return [Judged(truth, *row[1:]) for row in rows if (truth := trained_class(row[0], extras))]
