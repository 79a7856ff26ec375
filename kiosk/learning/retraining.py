"""From the labelled log to a new version in use, and the score of any version on that log."""

import math
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from audition.heard import Sound
from audition.hearing import Choices
from audition.models import load_models
from audition.neural.loading import load_second_pass
from dialogue.site import Site
from kiosk.engine.content import site_choices
from kiosk.learning import answers, sounds, versions, words
from kiosk.learning.bundle import ENCODER, NETWORK, PAPER, load_bundle
from kiosk.learning.comparison import Comparison, Tallies
from kiosk.learning.examples import Example, Progress, fair_test, read_examples
from kiosk.learning.metrics import confusion
from kiosk.learning.unlearning import unlearn
from kiosk.paths import cache
from logs_db.database import Database
from logs_db.records import now

if TYPE_CHECKING:
    from audition.neural.moonshine import Moonshine


@dataclass(frozen=True)
class Job:
    data: Path
    site: Site
    choices: Choices  # those that the kiosk runs with
    progress: Progress
    central: Database | None = None  # its labels are used, and not those in `data`

    def examples(self) -> list[Example]:
        with closing(self.central or Database(self.data)) as database:
            return read_examples(database)

    @property
    def hearing(self) -> Choices:
        return site_choices(self.site, self.choices)

    def encoder(self) -> Moonshine | None:
        if self.choices.recognizer == "mft" or self.choices.rejector != "auto":
            return None
        return load_second_pass(cache(), self.progress, self.hearing.second_pass)

    def rejector_in_use(self, heard: sounds.Sounds) -> str:
        return PAPER if self.choices.rejector == "paper" else ENCODER if ENCODER in heard.features else NETWORK


def retrain_models(job: Job) -> dict[str, object]:
    """Each part is adapted afresh from the base, with all the labels, and is taken only if it passes its own test."""
    try:
        return _retrain(job)
    finally:  # what was erased meanwhile had been read already
        with closing(job.central or Database(job.data)) as database:
            unlearn(database)


def _retrain(job: Job) -> dict[str, object]:
    examples = job.examples()
    with versions.changing(job.data):
        current = versions.find_version(job.data)
        base = versions.find_version(job.data, current.base) if current.base else current
        bundle, start = load_bundle(current.folder), load_models(base.folder)
        heard = sounds.hear(examples, start, job.encoder(), job.progress)
        job.progress("Fitting and testing the rejector")
        in_use = job.rejector_in_use(heard)
        bundle, by_sound = sounds.retrain_rejector(in_use, heard, start, bundle)
        if len(heard.examples) < (labelled := sum(example.trains is not None for example in examples)):
            note = f"Learnt from {len(heard.examples):,} of the {labelled:,} labelled sounds."
            by_sound = replace(by_sound, notes=(*by_sound.notes, note))
        spares = []
        for kind in (kind for kind in heard.features if kind != in_use and by_sound.taken):
            bundle, comparison = sounds.retrain_rejector(kind, heard, start, bundle)
            spares.append(comparison)
        del heard
        job.progress("Testing the answers")
        lessons, by_answer = answers.retrain_answers(examples, job.site, bundle.lessons)
        recogniser = bundle.models, lessons
        recogniser, by_word = words.retrain_words(examples, job.site, job.hearing, start, recogniser, job.progress)
        bundle = replace(bundle, models=recogniser[0], lessons=recogniser[1])

        comparisons, name = [by_sound, by_word, by_answer, *spares], current.name
        summary, lines = _summary(comparisons[:3], len(examples)), [line for c in comparisons for line in c.lines]
        if any(comparison.taken for comparison in comparisons):
            record = versions.Record(made=now(), base=base.name, previous=name, summary=summary, lines=tuple(lines))
            versions.keep(job.data, base)
            name = versions.switch_to(job.data, versions.add_version(job.data, bundle.save, record)).name
    outcome = f"The kiosk now uses version {name}." if name != current.name else f"The kiosk keeps version {name}."
    if job.central:
        outcome = f"The best version so far is {name}. Kiosks use a version only once it is approved."
    return {
        "switched": name != current.name,
        "version": name,
        "previous": current.name,
        "summary": summary,
        "lines": [*lines, outcome],
        "comparisons": list(map(asdict, comparisons)),
    }


def _summary(comparisons: list[Comparison], labels: int) -> str:
    mains = [comparison.figures[0] for comparison in comparisons if comparison.taken]
    gains = "; ".join(f"{main.name} fell from {main.current:.1f}% to {main.candidate:.1f}%" for main in mains)
    return f"With {labels:,} labels, {gains or 'nothing was shown to be better'}."


def evaluate_version(job: Job, name: str | None) -> dict[str, object]:
    """As retraining tests, and so never on a visit that the version has learnt from."""
    examples, version = job.examples(), versions.find_version(job.data, name)
    bundle, lines = load_bundle(version.folder), [f"Version {version.name}"]
    result: dict[str, object] = {"version": version.name, "lines": lines}

    def add(part: str, count: int, tallies: Tallies, **more: object) -> None:
        figures = {name: tally.percent for name, tally in tallies.items() if tally.chances.any()}
        result[part] = {"inputs": count, **figures, **more}
        lines.append(f"{part.capitalize()}, on {count:,} inputs")
        lines.extend(f"  {name}: {percent:.1f}%" for name, percent in figures.items())

    heard = sounds.hear(fair_test([e for e in examples if e.trains]), bundle.models, job.encoder(), job.progress)
    if heard.examples:
        said = sounds.verdicts(job.rejector_in_use(heard), heard, bundle)
        rate, counts = 100 * sounds.rate_of(heard, said), confusion(sounds.truths(heard), (v.sound for v in said))
        eer = rate if math.isfinite(rate) else None
        add("sounds", len(said), sounds.mistakes(heard, said), eer=eer, confusion=counts.tolist())
        lines.extend([f"  equal error rate: {rate:.1f}%"] if eer is not None else [])
        lines.append(f"  {'heard as':>10}" + "".join(f"{sound:>10}" for sound in Sound))
        lines.extend(f"  {s:<10}" + "".join(f"{n:>10}" for n in row) for s, row in zip(Sound, counts, strict=True))
    if spoken := words.words_test(examples, job.progress):
        recogniser = bundle.models, bundle.lessons
        add(words.PART, len(spoken), words.wrong_words(spoken, job.site, job.hearing, recogniser, job.progress))
    if asked := answers.answers_test(examples, job.site):
        add(answers.PART, len(asked), answers.wrong_answers(asked, job.site, bundle.lessons))
    if len(lines) == 1:
        lines.append("None of the labels gives a sound's class, a held-out transcript or an answer to test on.")
    return result
