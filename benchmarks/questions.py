"""Typed questions, overheard talk and a very large site: `python -m benchmarks.questions CORPUS [--words]`."""

import argparse
import csv
import random
import shutil
import tempfile
import time
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from dialogue.encoder import load_encoder
from dialogue.manager import Dialogue
from dialogue.site import load_site
from dialogue.turn import Words
from kiosk import paths

NOON = datetime(2030, 6, 5, 12)


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def report(name, value):
    print(f"{name} {value:.1f}", flush=True)


def start(site, by_words):
    settings = site.settings.model_copy(update={"sentence_encoder": "none"} if by_words else {})
    return Dialogue(replace(site, settings=settings), paths.cache())


def first_reply(dialogue, text):
    return dialogue.step(dialogue.start(), Words(((text, 1.0),), 0.0, NOON))[1]


def score(name, dialogue, rows):
    pairs = [(row["answer"], first_reply(dialogue, row["question"]).answer) for row in rows]
    report(f"{name}.right", 100 * np.mean([got == truth for truth, got in pairs if truth]))
    if uncovered := [got is None for truth, got in pairs if not truth]:
        report(f"{name}.declined", 100 * np.mean(uncovered))


def accuracy(corpus, by_words):
    for name in ("clinc", "banking"):
        site, rows = load_site(corpus / "sites" / name), table(corpus / f"questions/{name}.csv")
        score(name, start(site, by_words), rows)
    score("demo", start(load_site(paths.DEMO_SITE), by_words), table(Path(__file__).with_name("typed_questions.csv")))


def small(corpus, by_words):
    """25 of clinc's answers, with one to eight examples each."""
    rng, site = random.Random(7), load_site(corpus / "sites/clinc")
    answers = [replace(a, questions=a.questions[: rng.choice((1, 2, 3, 8))]) for a in rng.sample(site.answers, 25)]
    kept = {"", *(answer.id for answer in answers)}
    rows = [row for row in table(corpus / "questions/clinc.csv") if row["answer"] in kept]
    score("small", start(replace(site, answers=tuple(answers)), by_words), rows)


def overheard(corpus, by_words):
    """Transcripts of read sentences, as if heard perfectly, every other one during an order."""
    said = [r["transcript"] for r in table(corpus / "speech.csv") if r["split"] == "train" and " " in r["transcript"]]
    said = [" ".join(text.split()[:30]) for text in said[::2]]
    bank = replace(load_site(corpus / "sites/barista"), answers=load_site(corpus / "sites/banking").answers)
    for name, site in (("bank_and_barista", bank), ("demo", load_site(paths.DEMO_SITE))):
        dialogue = start(site, by_words)
        ordering, _ = dialogue.step(dialogue.start(), Words((("a latte", 1.0),), 0.0, NOON))
        replies = [
            dialogue.step(
                ordering if index % 2 else dialogue.start(), Words(((text, 1.0),), 0.0, NOON, source="voice")
            )[1]
            for index, text in enumerate(said)
        ]
        report(f"overheard.{name}.acted", 100 * np.mean([bool(reply.order or reply.answer) for reply in replies]))
        report(f"overheard.{name}.replied", 100 * np.mean([bool(reply.text) for reply in replies]))


def made_up_site(corpus, folder, source, answers, items):
    """Writes the settings and the menu, from the words of one set of questions. Gives the questions, the items' names
    and the rows of answers.csv, ten an answer."""
    rng = random.Random(0)
    asked = [row["question"] for row in table(corpus / f"questions/{source}.csv")]
    words = sorted({word for text in asked for word in text.lower().split() if word.isalpha() and len(word) > 4})
    names = [
        f"{words[2 * n % len(words)]} {words[(2 * n + 1 + 2 * n // len(words)) % len(words)]}" for n in range(items)
    ]
    rows = [(f"a{n}", f"{rng.choice(asked)} {words[n % len(words)]}", f"Answer {n}.") for n in [*range(answers)] * 10]
    shutil.copyfile(corpus / f"sites/{source}/site.toml", folder / "site.toml")
    options = [tuple(row.values()) for row in table(corpus / "sites/barista/menu.csv") if row["group"] != "item"]
    write_table(folder / "menu.csv", [("group", "name", "price"), *(("item", name, "1") for name in names), *options])
    return asked, names, rows


def large(corpus, by_words):
    """2,000 answers of ten questions, and 500 items. Times are CPU time, without Python's own start."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        asked, items, rows = made_up_site(corpus, folder, "clinc", 2000, 500)

        def timed(name):
            write_table(folder / "answers.csv", [("id", "question", "answer"), *rows])
            began = time.process_time()
            dialogue = start(load_site(folder), by_words)
            dialogue.grammar()
            report(f"large.{name}_ms", 1000 * (time.process_time() - began))
            return dialogue

        timed("first_start")
        load_encoder.cache_clear()
        timed("restart")
        rows[0] = ("a0", f"is this question number {time.time_ns()} new", "Answer 0.")
        dialogue = timed("edit")
    times = []
    for text in [*asked[:200], *(f"can i get a large {item} with soy milk" for item in items[:50])]:
        began = time.process_time()
        first_reply(dialogue, text)
        times.append(1000 * (time.process_time() - began))
    report("large.line_ms.p50", np.median(times))
    report("large.line_ms.p99", np.percentile(times, 99))


if __name__ == "__main__":
    suites = {suite.__name__: suite for suite in (accuracy, small, overheard, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=suites, default=list(suites))
    parser.add_argument("--words", action="store_true", help="without the sentence encoder")
    arguments = parser.parse_args()
    threadpool_limits(1)  # as the command does
    for chosen in arguments.only:
        suites[chosen](arguments.corpus, arguments.words)
