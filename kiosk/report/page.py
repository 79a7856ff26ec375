"""Gathers the figures and fills the template, which escapes everything."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from audition.heard import Sound
from kiosk.learning.metrics import confusion, det_curve, equal_error_rate
from kiosk.report import charts
from logs_db.categories import INTENDED
from logs_db.database import Database
from logs_db.fleet import read_members
from logs_db.statistics import Judged, read_judged, read_sales, read_timings, read_unanswered, read_usage

_TOP = 12
# The first pass is left out: nearly all of it runs while the visitor is talking.
_STAGES = {
    "endpoint": "Waiting to be sure of the end",
    "rejector": "Judging the sound",
    "recognition": "Second recognition pass",
    "dialogue": "Finding the reply",
}


def render_report(database: Database, since: datetime | None) -> str:
    usage, sales = read_usage(database, since), read_sales(database, since)
    classes = Counter[str]()
    for (_, kind), count in usage.by_day.items():
        classes[kind] += count
    answers = sorted(usage.answers.items(), key=lambda answer: -answer[1].total())
    environment = Environment(loader=PackageLoader("kiosk.report", "."), autoescape=True, undefined=StrictUndefined)
    environment.filters["number"] = "{:,.0f}".format
    return environment.get_template("report.html").render(
        made=datetime.now(),
        since=since,
        central=database.central,
        kiosks=[(member, usage.by_kiosk[member.id], sales.by_kiosk[member.id]) for member in read_members(database)],
        inputs=classes.total(),
        visits=len(usage.visits),
        answered=sum(wordings.total() for _, wordings in answers),
        by_day=usage.by_day and charts.by_day(usage.by_day),
        by_hour=usage.by_hour and charts.by_hour(usage.by_hour),
        classes=classes.most_common(),
        rejections=usage.rejections.most_common(),
        questions=[(f"{said.most_common(1)[0][0]} ({name})", said.total()) for name, said in answers[:_TOP]],
        unanswered=[(text, count) for text, count, _ in read_unanswered(database, since, _TOP)],
        orders=sales.by_day.total(),
        orders_by_day=sales.by_day and charts.by_day({(day, ""): n for day, n in sales.by_day.items()}, charts.NARROW),
        items=sales.items.most_common(_TOP),
        takings=sales.takings,
        latency=_latency(read_timings(database, since)),
        accuracy=_accuracy(read_judged(database, since)),
    )


def _latency(timings: Sequence[dict[str, float]]) -> dict[str, Any] | None:
    if not timings:
        return None
    spent = {name: np.array([timing.get(stage, 0.0) for timing in timings]) for stage, name in _STAGES.items()}
    together = spent["Together"] = np.sum(list(spent.values()), axis=0)
    stages = [(name, *np.quantile(times, (0.5, 0.9))) for name, times in spent.items()]
    return {"count": len(timings), "chart": charts.waits(together), "stages": stages}


def _accuracy(judged: Sequence[Judged]) -> dict[str, Any] | None:
    if not judged:
        return None
    curves = {}
    for name, part in {"all labelled": judged, "random or imported": [one for one in judged if one.fair]}.items():
        scores, valid = [one.speech_score for one in part], [one.truth in INTENDED for one in part]
        if len(set(valid)) == 2:
            curves[f"{name} ({len(part):,}): EER {equal_error_rate(scores, valid):.1%}"] = det_curve(scores, valid)
    five = [sound.value for sound in Sound]
    counts = confusion(
        (one.truth if one.truth in five else Sound.NOISE for one in judged), (one.verdict for one in judged)
    )
    return {
        "count": len(judged),
        "chart": curves and charts.det(curves),
        "rates": list(curves),
        "classes": five,
        "counts": counts.tolist(),
    }
