"""The labelled inputs as retraining sees them: their fold, whether they make a fair test, and a bounded choice."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from audition.mft.trigram import UNKNOWN
from audition.units import Seconds, Signal
from dialogue.english.text import normalise
from dialogue.manager import MOST_CHARACTERS
from kiosk.errors import KioskError
from kiosk.learning.lessons import UNKNOWN_SOURCE, Source
from logs_db.audio import Recording
from logs_db.categories import INTENDED
from logs_db.database import Database
from logs_db.errors import UnreadableAudioError
from logs_db.labels import Labelled, read_labelled

FOLDS = 5
FEWEST_FAIR = 30
_OVERHEAD: Seconds = 1.0  # what an input costs beside its length

Progress = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    visit: str
    fair: bool  # drawn at random or imported: no model had a say in its being labelled
    audio: Recording | None
    seconds: Seconds
    trains: str | None  # one of the five classes, or an extra one
    speaker: str | None  # "adult" or "child": by the label, or else by the logged verdict
    transcript: str  # normalised, as is the next; empty if it is not known, or was not said to the kiosk
    recognised: str
    answer: str | None
    source: Source = UNKNOWN_SOURCE

    @property
    def fold(self) -> int:
        """The same in every retraining, so that no version is tested on a visit that it learnt from."""
        return zlib.crc32(self.visit.encode()) % FOLDS


def read_examples(database: Database) -> list[Example]:
    """The newest day first, and at random within a day."""
    dated = [(row.input.logged_at.date(), _example(database, row)) for row in read_labelled(database)]
    if not dated:
        place = database.name if database.central else database.folder
        raise KioskError(f"{place}: holds no labels; add some with `kiosk console` or `kiosk import`")
    return [example for _, example in sorted(dated, key=lambda pair: pair[0], reverse=True)]


def _example(database: Database, row: Labelled) -> Example:
    entry, label = row.input, row.label
    intended = label.category in (*INTENDED, None)
    speaker = label.category or entry.sound
    return Example(
        id=entry.id,
        visit=entry.visit_id,
        fair=label.sampled or entry.origin == "import",
        audio=Recording(database, entry.audio) if entry.audio else None,
        seconds=entry.end - entry.start,
        trains=row.trains,
        speaker=speaker if speaker in INTENDED else None,
        transcript=_words(label.transcript) if intended else "",
        recognised=_words(entry.text) if intended else "",
        answer=label.answer,
        source=Source(entry.kiosk_id, entry.logged_at, entry.sequence),
    )


def _words(text: str | None) -> str:
    return normalise(text.replace(UNKNOWN, " ")) if text and len(text) <= MOST_CHARACTERS else ""


def within(examples: Iterable[Example], budget: Seconds, kind: Callable[[Example], Hashable]) -> list[Example]:
    """Those with audio, from each kind in turn, until the budget is spent. So rare kinds are taken whole."""
    kinds = defaultdict(list)
    for example in examples:
        if example.audio:
            kinds[kind(example)].append(example)
    chosen = []
    for example in filter(None, chain.from_iterable(zip_longest(*kinds.values()))):
        budget -= example.seconds + _OVERHEAD
        if budget < 0:
            break
        chosen.append(example)
    return chosen


def fair_test(examples: Sequence[Example]) -> list[Example]:
    """Doubtful inputs flatter any new model, so they are tested on only while the fair ones are too few."""
    fair = [example for example in examples if example.fair]
    return fair if len(fair) >= FEWEST_FAIR else list(examples)


def recordings(examples: Sequence[Example], doing: str, progress: Progress) -> Iterator[tuple[Example, Signal]]:
    """Without those whose audio is gone."""
    problems = []
    for number, example in enumerate(examples):
        if number % 100 == 0:
            progress(f"{doing}: {number:,} of {len(examples):,}")
        try:
            if example.audio:
                yield example, example.audio.read()
        except UnreadableAudioError as error:
            problems.append(str(error))
    if problems:
        progress(f"Left out {len(problems):,} whose audio cannot be read, such as {problems[0]}")
