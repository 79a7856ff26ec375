"""What a version has learnt of visitors' words: sentences for the language model, and questions for the matcher."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter, ValidationError

from audition.archive import save_arrays
from audition.expectation import Expectation
from dialogue.english.text import normalise
from dialogue.site import Site
from dialogue.turn import Grammar
from kiosk.errors import KioskError
from logs_db.labels import NO_ANSWER

FILE_NAME = "lessons.json"
_DIGEST = "lessons-digest.npz"


class Source(NamedTuple):
    """The input that a lesson came from, as an erasure knows it on any kiosk."""

    kiosk_id: str
    logged_at: datetime
    sequence: int


UNKNOWN_SOURCE = Source("", datetime.fromtimestamp(0, UTC), 0)


class Lesson(NamedTuple):
    text: str  # normalised
    fold: int  # of its visit
    answer: str | None = None
    source: Source = UNKNOWN_SOURCE


@dataclass(frozen=True)
class Lessons:
    sentences: tuple[Lesson, ...] = ()
    questions: tuple[Lesson, ...] = ()

    @staticmethod
    def from_json(stored: bytes) -> Lessons:
        return _STORED.validate_json(stored)

    def to_json(self) -> str:
        return _STORED.dump_json(self).decode()

    def __iter__(self) -> Iterator[Lesson]:
        return iter((*self.sentences, *self.questions))

    def where(self, wanted: Callable[[Lesson], bool]) -> Lessons:
        return Lessons(tuple(filter(wanted, self.sentences)), tuple(filter(wanted, self.questions)))

    def without(self, fold: int) -> Lessons:
        """As if the visits of this fold had never been labelled."""
        return self.where(lambda lesson: lesson.fold != fold)

    def taught(self, site: Site) -> Site:
        """The site's own examples outrank the labels, and a lesson about an answer that is gone is left out."""
        if not self.questions:
            return site
        votes: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        for lesson in self.questions:
            votes[lesson.text][lesson.answer] += 1
        written = {normalise(question) for answer in site.answers for question in answer.questions}
        learnt: defaultdict[str | None, tuple[str, ...]] = defaultdict(tuple)
        for text, answers in votes.items():
            if text not in written:
                learnt[answers.most_common(1)[0][0]] += (text,)
        taught = tuple(replace(answer, questions=answer.questions + learnt[answer.id]) for answer in site.answers)
        return replace(site, answers=taught, off_topic=learnt[NO_ANSWER], learnt=tuple(votes.keys() - written))

    def expectation(self, grammar: Grammar) -> Expectation:
        sentences = (*grammar.sentences, *(lesson.text for lesson in self.sentences))
        private = frozenset(word for lesson in self for word in f"{lesson.text} {normalise(lesson.text)}".split())
        return Expectation(grammar.arcs, grammar.finals, sentences, grammar.pronunciations, private)


_STORED = TypeAdapter(Lessons)


def save_lessons(lessons: Lessons, folder: Path) -> None:
    """The version's hash covers only their digest, so that it keeps its name when one of them must be forgotten."""
    stored = lessons.to_json().encode()
    (folder / FILE_NAME).write_bytes(stored)
    digest = hashlib.sha256(stored).digest()
    save_arrays(folder / _DIGEST, {"sha256": np.frombuffer(digest, np.uint8)})


def load_lessons(folder: Path) -> Lessons:
    """Models that were never retrained have none."""
    try:
        return Lessons.from_json((folder / FILE_NAME).read_bytes())
    except FileNotFoundError:
        return Lessons()
    except ValidationError:
        raise KioskError(
            f"{folder / FILE_NAME}: is damaged; `kiosk models --roll-back` returns to earlier ones"
        ) from None
