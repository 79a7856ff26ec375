"""What labels buy, and what retraining costs: `python -m benchmarks.retraining CORPUS SUITE`."""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from audition.hearing import Choices
from audition.neural.loading import load_second_pass
from audition.rejector.classes import VALID, speech_margin
from benchmarks.scenes import LABELS, RATE, pick, rate, report
from benchmarks.strange_halls import HALLS, CachingStudio, half_of, heard_in
from dialogue.english.text import normalise
from dialogue.site import load_site
from kiosk.learning import sounds
from kiosk.learning.answers import retrain_answers
from kiosk.learning.bundle import ENCODER, load_bundle, rejectors_of
from kiosk.learning.examples import Example
from kiosk.learning.lessons import Lessons
from kiosk.learning.metrics import equal_error_rate
from kiosk.learning.queue import SAMPLE_EVERY, ordered
from kiosk.learning.words import adapted_mixtures, learnt_sentences, wrong_words
from kiosk.paths import DEMO_SITE, SHIPPED_MODELS, cache
from logs_db import schema
from logs_db.audio import Recording
from logs_db.database import Database
from logs_db.labels import Label
from logs_db.records import Input, new_id

EVEN = (100,) * 5
FIELD_TEST = (193, 526, 24, 5, 252)  # Lee et al.'s Table 1, of 1,000, with background speech as noise
LABEL_COUNTS = (10, 15, 20, 30, 40, 60, 80, 120, 160, 240, 320, 480)
BLANK = Example("", "", True, None, 0.0, None, None, "", "", None)
LOGGED = Input(
    id="",
    start=0,
    end=0,
    accepted=True,
    source="voice",
    origin="live",
    visit_id="",
    stream_id="",
    model_version="",
    content_version="",
)


def quiet(_):
    pass


def as_sounds(classes, descriptions, visits=""):
    examples = [replace(BLANK, id=str(n), visit=f"{visits}{n}", trains=LABELS[c]) for n, c in enumerate(classes)]
    return sounds.Sounds(examples, {ENCODER: descriptions})


def figures(rejector, classes, descriptions):
    """The equal error rate, the wrong classes, the speech turned away and the other sounds let in."""
    scores, valid = rejector.class_scores(descriptions), classes < len(VALID)
    accepted = speech_margin(scores) > rejector.threshold
    eer = equal_error_rate(speech_margin(scores), valid)
    return eer, np.mean(scores.argmax(1) != classes), np.mean(~accepted[valid]), np.mean(accepted[~valid])


def halls(studio):
    """Forty labels a class, through the same test and switch as `kiosk retrain`, scored on other people."""
    shipped, encoder = load_bundle(SHIPPED_MODELS), load_second_pass(cache(), print, required=True)
    for hall in HALLS:
        heard = [heard_in(studio, hall, half, EVEN, shipped.models, encoder) for half in (0, 1)]
        results, switches, rng = {"before": [], "after": []}, [], studio.rng(hall.name)
        for draw, ((classes, *_, labelled), (truth, *_, tests)) in enumerate([heard, heard[::-1]] * 5):
            rows = np.concatenate([rng.permutation(np.flatnonzero(classes == c))[:40] for c in range(len(LABELS))])
            given = as_sounds(classes[rows], labelled[rows], f"{draw}-")
            retrained, comparison = sounds.retrain_rejector(ENCODER, given, shipped.models, shipped)
            switches.append(comparison.taken)
            for name, bundle in (("before", shipped), ("after", retrained)):
                results[name].append(figures(rejectors_of(bundle.models)[ENCODER], truth, tests))
        rate(f"{hall.name}.switched", switches)
        for name, rows in results.items():
            for figure, values in zip(("eer", "wrong_class", "turned_away", "let_in"), np.transpose(rows), strict=True):
                rate(f"{hall.name}.{name}.{figure}", values)


def queue(studio):
    """The equal error rate after so many labels in the queue's order and at random, in the muffled hall."""
    models, encoder = load_bundle(SHIPPED_MODELS).models, load_second_pass(cache(), print, required=True)
    truth, *_, tests = heard_in(studio, HALLS[1], 1, EVEN, models, encoder)
    for mix, counts in (("field_test", FIELD_TEST), ("even", EVEN)):
        classes, seconds, _, descriptions = heard_in(studio, HALLS[1], 0, counts, models, encoder)
        verdicts = map(rejectors_of(models)[ENCODER].verdict, descriptions)
        log = [replace(LOGGED, id=str(n), end=seconds[n], **vars(verdict)) for n, verdict in enumerate(verdicts)]
        sizes = [size for size in LABEL_COUNTS if size <= 0.8 * len(log)]
        curves = {"random": [], "queue": []}
        for draw in range(12):
            pool = pick(studio.rng(f"{mix}{draw}"), log, int(0.8 * len(log)))
            picks = [chosen.entry for chosen in ordered(pool, pool[: sizes[-1] // SAMPLE_EVERY])]
            for name, order in (("random", pool), ("queue", picks)):
                rows = np.array([int(entry.id) for entry in order])
                labelled = (as_sounds(classes[rows[:size]], descriptions[rows[:size]]) for size in sizes)
                curves[name].append([figures(sounds.adapt(ENCODER, s, models), truth, tests)[0] for s in labelled])
        by_chance, by_queue = (100 * np.mean(curve, 0) for curve in curves.values())
        for size, eer, queued in zip(sizes, by_chance, by_queue, strict=True):
            needed = next((n for place, n in enumerate(sizes) if by_queue[place:].max() <= eer), "more")
            print(f"{mix}.{size} random {eer:.2f} queue {queued:.2f}; the queue stays as good from {needed}")


def spoken(studio, hall, rows, name):
    rng, examples, log = studio.rng(name), [], Database(studio.work / "log")
    for number, row in enumerate(rows):
        signal, label = hall.render(studio, rng, row), row["label"]
        file, seconds = Path(studio.save(f"{name}{number}", signal)), len(signal) / RATE
        said = {"transcript": row["transcript"], "speaker": label} if label in VALID else {}
        examples.append(
            replace(
                BLANK,
                id=file.stem,
                visit=file.stem,
                audio=Recording(log, str(file.resolve())),
                seconds=seconds,
                trains=label,
                **said,
            )
        )
    return examples


def sentences_of(studio, half):
    """Read by children and adults, and short enough to be heard whole."""
    rows = [row for row in half_of(studio, half) if row.get("source") == "speechocean762"]
    return [row for row in rows if len(studio.audio(row)) <= 6 * RATE]


def words(studio):
    """Word errors of other speakers in the thin hall, on the demo site, after learning from transcripts."""
    models, site = load_bundle(SHIPPED_MODELS).models, load_site(DEMO_SITE)
    taught = spoken(studio, HALLS[0], sentences_of(studio, 0), "taught")
    tests = spoken(studio, HALLS[0], pick(studio.rng("tests"), sentences_of(studio, 1), 60), "tested")
    tested = {example: example.audio.read() for example in tests}
    adapted = replace(models, mixtures=adapted_mixtures(taught, site, models, quiet))
    lessons = Lessons(learnt_sentences(taught))
    report("transcripts", len(taught))
    for recognizer, name, recogniser in (
        ("mft", "before", (models, Lessons())),
        ("mft", "sentences", (models, lessons)),
        ("mft", "after", (adapted, lessons)),
        ("auto", "before", (models, Lessons())),
        ("auto", "after", (adapted, lessons)),
    ):
        for figure, tally in wrong_words(tested, site, Choices(recognizer), recogniser, quiet).items():
            report(f"{recognizer}.{name}: {figure}", tally.percent)


def answers(studio):
    """The report of a retraining on 1,000 typed questions with their right answers."""
    for name in ("banking", "clinc"):
        rows = pick(studio.rng(name), studio.table(f"questions/{name}.csv"), 1000)
        examples = [
            replace(BLANK, id=str(n), visit=str(n), recognised=normalise(row["question"]), answer=row["answer"])
            for n, row in enumerate(rows)
        ]
        print(name, *retrain_answers(examples, load_site(studio.corpus / "sites" / name), Lessons())[1].lines, sep="\n")


def scale(studio):
    """`kiosk retrain` on 50,000 labels: 45,000 that share 300 recordings, and 5,000 typed questions with answers."""
    rng, data = studio.rng("scale"), Path(tempfile.mkdtemp(dir=studio.work))
    clips = [row for row in half_of(studio, 0) if row["label"] in LABELS[2:]]
    recordings = spoken(studio, HALLS[1], pick(rng, sentences_of(studio, 0), 180) + pick(rng, clips, 120), "scale")
    questions = [*studio.table("questions/banking.csv"), *studio.table("questions/clinc.csv")]
    with closing(Database(data)) as database, database.writing() as connection:
        entries, labels = [], []
        for n in range(50_000):
            heard, asked = recordings[n % len(recordings)], questions[n % len(questions)]
            entry = replace(LOGGED, id=new_id(), visit_id=str(n // 3), kiosk_id=database.kiosk_id, sequence=n)
            label = Label(input_id=entry.id, revision=1, sampled=n % SAMPLE_EVERY == 0)
            if n < 45_000:
                entries.append(vars(replace(entry, audio=heard.audio.path, end=heard.seconds)))
                labels.append(vars(replace(label, category=heard.trains, transcript=heard.transcript)))
            else:
                entries.append(vars(replace(entry, source="typed", text=asked["question"])))
                labels.append(vars(replace(label, transcript=asked["question"], answer=asked["answer"])))
        connection.execute(schema.inputs.insert(), entries)
        connection.execute(schema.labels.insert(), labels)
        connection.execute(schema.current_labels.insert().values(logged_at=LOGGED.logged_at), labels)
    del entries, labels  # a child's peak memory starts from its parent's
    command = [sys.executable, "-m", "kiosk", "retrain", "--data", data, "--site", studio.corpus / "sites/banking"]
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit("kiosk retrain failed")
    report("scale.cpu_seconds", usage.ru_utime + usage.ru_stime)
    report("scale.megabytes", usage.ru_maxrss / 1024)


def main():
    suites = {suite.__name__: suite for suite in (halls, queue, words, answers, scale)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("suite", choices=suites, help="\n".join(f"{n}: {suite.__doc__}" for n, suite in suites.items()))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="keep scenes and features in this folder, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        suites[options.suite](CachingStudio(options.corpus, work, 0, options.seed))


if __name__ == "__main__":
    main()
