"""What `benchmarks.commands` runs on: `python -m benchmarks.command_inputs CORPUS FOLDER SCALE`."""

import sys
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from itertools import cycle, islice
from pathlib import Path

from benchmarks.commands import SMALL
from benchmarks.console import PER_DAY, fill
from benchmarks.questions import made_up_site, write_table
from benchmarks.scenes import LABELS, pick
from benchmarks.sounds import near_responses, triggered
from benchmarks.strange_halls import CachingStudio
from logs_db.database import Database
from logs_db.inputs import read_inputs
from logs_db.orders import add_order
from logs_db.records import Line, Order


def site_and_lines(corpus, folder, size):
    (folder / "site").mkdir()
    asked, items, rows = made_up_site(corpus, folder / "site", "banking", size["answers"], size["items"])
    write_table(folder / "site/answers.csv", [("id", "question", "answer"), *rows])
    visits = (f"{text}\na large {item} with soy milk\n\n" for text, item in zip(cycle(asked[::7]), cycle(items)))
    (folder / "lines.txt").write_text("".join(islice(visits, size["typed lines"] // 2)), encoding="utf-8")
    return items


def log(folder, size, items):
    """One input in ten confirms an order; the last of those still wait."""
    with closing(Database(folder / "log")) as database:
        fill(database, size["inputs"])
        confirming = list(islice(read_inputs(database), 0, None, 10))
        with database.writing() as connection:
            for number, entry in enumerate(confirming):
                line = Line(item=items[number % len(items)], quantity=1, options={"size": "large"}, price=Decimal(1))
                order = Order(number=1 + number % PER_DAY, lines=(line, line), total=Decimal(2), currency="USD")
                if number < len(confirming) - size["open orders"]:
                    order = replace(order, status="collected", placed_at=entry.logged_at - timedelta(minutes=1))
                add_order(connection, order, entry)


def recordings(corpus, folder, size):
    (folder / "sounds").mkdir()
    studio = CachingStudio(corpus, folder / "sounds", 0, seed=1)
    rng, rooms, count = studio.rng("commands"), near_responses(studio), size["recordings"] // len(LABELS)
    clips = studio.table("speech.csv", split="test") + studio.table("sounds.csv", split="test")
    rows = [row for label in LABELS for row in pick(rng, [clip for clip in clips if clip["label"] == label], count)]
    files = [studio.save(str(number), triggered(studio, rng, row, rooms, (15, 30))) for number, row in enumerate(rows)]
    labels = ((file, row["label"], row.get("transcript", "")) for file, row in zip(files, rows, strict=True))
    write_table(folder / "labels.csv", [("path", "label", "transcript"), *labels])
    CachingStudio(corpus, folder, 0).save("quiet", studio.bed(rng, 16_000, -60))


def main(corpus, folder, scale):
    size = {name: count * scale for name, count in SMALL.items()}
    log(folder, size, site_and_lines(corpus, folder, size))
    recordings(corpus, folder, size)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
