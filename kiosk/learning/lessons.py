"""What a version has learnt of visitors' words: sentences for the language model, and questions for the matcher."""

import json
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from audition.archive import save_arrays
from audition.expectation import Expectation
from dialogue.english.text import normalise
from dialogue.site import Site
from dialogue.turn import Grammar
from kiosk.errors import KioskError
from logs_db.labels import NO_ANSWER

_FILE = "lessons.npz"  # an archive, so that the version's hash covers it


class Lesson(NamedTuple):
    text: str  # normalised
    fold: int  # of its visit
    answer: str | None = None


@dataclass(frozen=True)
class Lessons:
    sentences: tuple[Lesson, ...] = ()
    questions: tuple[Lesson, ...] = ()

    def without(self, fold: int) -> "Lessons":
        """As if the visits of this fold had never been labelled."""
        return Lessons(*(tuple(lesson for lesson in part if lesson.fold != fold) for part in vars(self).values()))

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
        return replace(site, answers=taught, off_topic=learnt[NO_ANSWER])

    def expectation(self, grammar: Grammar) -> Expectation:
        sentences = (*grammar.sentences, *(lesson.text for lesson in self.sentences))
        return Expectation(grammar.arcs, grammar.finals, sentences, grammar.pronunciations)


def save_lessons(lessons: Lessons, folder: Path) -> None:
    save_arrays(folder / _FILE, {"json": np.frombuffer(json.dumps(vars(lessons)).encode(), np.uint8)})


def load_lessons(folder: Path) -> Lessons:
    """Models that were never retrained have none."""
    if not (folder / _FILE).exists():
        return Lessons()
    try:
        with np.load(folder / _FILE) as stored:
            parts = json.loads(stored["json"].tobytes())
    except (EOFError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise KioskError(f"{folder / _FILE}: is damaged; `kiosk models --roll-back` returns to earlier ones") from error
    return Lessons(**{name: tuple(Lesson(*row) for row in rows) for name, rows in parts.items()})
