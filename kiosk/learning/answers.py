"""Teaches the question matcher the answers that staff have confirmed or corrected."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from dialogue.manager import Dialogue
from dialogue.site import Site
from dialogue.turn import Words
from kiosk.learning.comparison import FEWEST_TESTED, Comparison, Tallies, by_speaker, compare, too_few
from kiosk.learning.examples import FOLDS, Example, fair_test
from kiosk.learning.lessons import Lesson, Lessons
from kiosk.paths import cache
from logs_db.labels import NO_ANSWER

PART = "answers"
_MOST_LEARNT, _MOST_TESTED = 3000, 500


def retrain_answers(examples: Sequence[Example], site: Site, current: Lessons) -> tuple[Lessons, Comparison]:
    tested = answers_test(examples, site)
    if len(tested) < FEWEST_TESTED:
        return current, too_few(PART, len(tested), "questions labelled with an answer of this site")
    newest: dict[tuple[str, int, str | None], Lesson] = {}
    for example in _questions(examples, site):
        said = example.transcript or example.recognised, example.fold, example.answer
        newest.setdefault(said, Lesson(*said, example.source))
    candidate = replace(current, questions=tuple(newest.values())[:_MOST_LEARNT])
    comparison = compare(PART, tested, wrong_answers(tested, site, current), wrong_answers(tested, site, candidate))
    return candidate if comparison.taken else current, comparison


def answers_test(examples: Sequence[Example], site: Site) -> list[Example]:
    return fair_test(_questions(examples, site))[:_MOST_TESTED]


def wrong_answers(tested: Sequence[Example], site: Site, lessons: Lessons) -> Tallies:
    """Each question is put, as it was recognised, to a matcher that knows nothing of its fold."""
    given = {}
    for fold in range(FOLDS):
        dialogue = Dialogue(lessons.without(fold).taught(site), cache())
        for example in (example for example in tested if example.fold == fold):
            words = Words(((example.recognised or example.transcript, 1.0),), 0.0, datetime.now(), source="voice")
            given[example.id] = dialogue.step(dialogue.start(), words)[1].answer or NO_ANSWER
    return by_speaker("wrong answers", tested, [given[example.id] != example.answer for example in tested])


def _questions(examples: Sequence[Example], site: Site) -> list[Example]:
    known = {NO_ANSWER, *(answer.id for answer in site.answers)}
    return [example for example in examples if example.answer in known and (example.transcript or example.recognised)]
