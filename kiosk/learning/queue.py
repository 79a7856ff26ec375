"""Which inputs to label first, and which sound alike. Both work on a few hundred rows that the log picks by index."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from audition.heard import Rejection, Sound
from audition.rejector.classes import VALID
from audition.units import Floats, Frames
from logs_db.records import Input

type Why = Literal["doubt", "disagreement", "variety", "random"]

SAMPLE_EVERY = 5
_DOUBT_SCALE = 8.0  # log likelihood; an input this far from another verdict is half as doubtful as one on the edge
_CLASS_SLACK = 8.0  # mistaking a class matters less than mistaking speech
_VARIETY = 0.25
_ALIKE = 1.0  # distance between two sounds that a label may be shared across


@dataclass(frozen=True)
class Pick:
    entry: Input
    why: Why


def ordered(candidates: Sequence[Input], random_sample: Sequence[Input]) -> list[Pick]:
    """Most instructive first. Every fifth is from `random_sample`, in its own order, for a fair test of the models."""
    drawn = {entry.id: entry for entry in random_sample}
    others = list({entry.id: entry for entry in candidates if entry.id not in drawn}.values())
    picks = _most_instructive(others)
    for number, entry in enumerate(drawn.values(), 1):
        picks.insert(number * SAMPLE_EVERY - 1, Pick(entry, "random"))
    return picks


def similar(entry: Input, candidates: Sequence[Input], most: int = 12) -> list[Input]:
    """Those with the same verdict that sound like `entry`, nearest first."""
    others = list({c.id: c for c in candidates if c.id != entry.id and c.sound == entry.sound and c.scores}.values())
    places = _places([entry, *others])
    distances = np.linalg.norm(places[1:] - places[0], axis=1)
    return [others[index] for index in np.argsort(distances, kind="stable")[:most] if distances[index] < _ALIKE]


def _most_instructive(entries: Sequence[Input]) -> list[Pick]:
    """Greedy: an input counts for less once one that sounds like it has been picked, or many of its kind.

    A kind is a verdict with the invalid class that it is nearest to, which brings out the rare laughs and coughs.
    """
    if not entries:
        return []
    places, picks = _places(entries), []
    doubts, disagreements = np.array([_doubt(e) for e in entries]), np.array([_disagreement(e) for e in entries])
    worth, novelty = np.maximum(doubts, disagreements) + _VARIETY, np.ones(len(entries))
    kinds = np.array([2 * _scores(e)[len(VALID) :].argmax() + (e.sound in VALID) for e in entries])
    turns = np.ones(len(entries))
    for _ in entries:
        best = int(np.argmax(worth * novelty / turns))
        turns += kinds == kinds[best]
        reasons: dict[Why, float] = {"doubt": doubts[best], "disagreement": disagreements[best], "variety": _VARIETY}
        picks.append(Pick(entries[best], max(reasons, key=reasons.__getitem__)))
        distances = np.linalg.norm(places - places[best], axis=1)
        novelty = np.minimum(novelty, distances / (distances + _ALIKE / 2))
        novelty[best] = -1
    return picks


def _doubt(entry: Input) -> float:
    if entry.speech_score is None:
        return 0.0
    second, best = np.sort(_scores(entry))[-2:]
    return float(1 / (1 + min(abs(entry.speech_score), best - second + _CLASS_SLACK) / _DOUBT_SCALE))


def _disagreement(entry: Input) -> float:
    """Between the two recognition passes, or between them and the rejector."""
    if entry.reason == Rejection.NO_WORDS or (entry.hypotheses and entry.sound not in VALID):
        return 0.8
    if not entry.hypotheses:
        return 0.0
    best = entry.hypotheses[0]
    contested = any(guess["source"] != best["source"] for guess in entry.hypotheses) and best["source"] != "both"
    return (0.4 if contested else 0.0) + 0.4 * (1 - best["confidence"])


def _scores(entry: Input) -> Floats:
    return np.array([entry.scores.get(sound, 0.0) for sound in Sound])


def _places(entries: Sequence[Input]) -> Frames:
    """The root of a Gaussian's log likelihood is a distance from it, and five of those place a sound."""
    scores = np.array([_scores(entry) for entry in entries])
    seconds, levels = np.array([(entry.end - entry.start, entry.level or 0.0) for entry in entries]).T
    return np.column_stack([np.sqrt(np.abs(scores)) / 2, np.log(seconds.clip(0.1)) / 2, levels / 20])
