"""How quick the console is on a large log: `python -m benchmarks.console FOLDER [INPUTS]`.

A new FOLDER is filled with made-up inputs, a tenth of them labelled; they share a few recordings.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from audition.heard import Rejection, Sound
from dialogue.site import load_site
from kiosk.console.desk import Desk
from kiosk.console.inputs import ANY_SOUND, EVERYTHING, QUEUE, VIEWS
from kiosk.console.sound import Loudspeaker
from kiosk.console.window import ConsoleWindow, open_console
from kiosk.paths import DEMO_SITE
from kiosk.window.application import application
from logs_db.audio import write_audio
from logs_db.database import Database
from logs_db.labels import Label
from logs_db.records import Input, new_id, now
from logs_db.schema import current_labels, inputs, kiosks, labels

SHARES = (0.19, 0.5, 0.03, 0.01, 0.27)  # of the five classes, roughly as in Lee et al.'s Table 1
UNKNOWN = ("is there a sauna", "do you have a sauna here", "where is the steam room", "can i buy stamps")
REASONS = dict(zip(tuple(Sound)[2:], (Rejection.LAUGHTER, Rejection.COUGHING, Rejection.NOISE), strict=True))
PER_DAY = 300


class Silent(Loudspeaker):
    def play(self, signal, rate) -> None:
        pass


def made_up(database: Database, count: int) -> Iterator[Input]:
    from tests.speech import knock, say, scene

    site, today, draw = load_site(DEMO_SITE), now().replace(hour=0), random.Random(0)
    sounds = {True: say("Excuse me, where can I find the swimming pool?"), False: knock()}
    files = {speech: write_audio(database, new_id(), scene(0.4, x, 0.5), 16_000) for speech, x in sounds.items()}
    days = (today - timedelta(1 + n // PER_DAY, hours=-draw.triangular(8, 21, 16)) for n in range(count))
    for sequence, logged_at in enumerate(sorted(days), 1):
        [sound] = draw.choices(tuple(Sound), SHARES)
        speech, answer, known = sound not in REASONS, draw.choice(site.answers), draw.random() < 0.9
        text = draw.choice(answer.questions if known else UNKNOWN).lower().strip("?") if speech else None
        margin = abs(draw.gauss(25, 15))
        yield Input(
            id=new_id(),
            start=0.0,
            end=draw.uniform(0.5, 4),
            sound=sound.value,
            speech_score=margin if speech else -margin,
            scores={other.value: -6 - (other != sound) * (margin + draw.uniform(0, 9)) for other in Sound},
            hypotheses=[{"text": text, "confidence": draw.random(), "source": "both"}] * 3 if text else [],
            accepted=speech,
            reason=REASONS.get(sound),
            text=text,
            understood=text and ("sure" if known else "no"),
            answer=answer.id if text and known else None,
            reply=text and (answer.text if known else "Sorry, I don't know about that."),
            level=draw.uniform(-45, -20),
            timings={"endpoint": draw.uniform(200, 400), "rejector": 30.0, "recognition": 110.0, "dialogue": 8.0},
            audio=files[speech],
            source="voice",
            origin="live",
            visit_id=new_id(),
            stream_id=database.kiosk_id,
            model_version="0" * 16,
            content_version=site.version,
            logged_at=logged_at,
            kiosk_id=database.kiosk_id,
            sequence=sequence,
        )


def fill(database: Database, count: int) -> None:
    entries, draw = made_up(database, count), random.Random(1)
    with database.writing() as connection:
        connection.exec_driver_sql("PRAGMA cache_size=-300000")
        while batch := list(islice(entries, 5_000)):
            connection.execute(inputs.insert(), [vars(entry) for entry in batch])
            rows = []
            for entry in batch:
                if draw.random() < (0.5 if abs(entry.speech_score) < 5 else 0.06):  # as the queue favours doubt
                    wrong = draw.random() < 0.5 / (1 + abs(entry.speech_score) / 2)
                    category = draw.choice(tuple(Sound)).value if wrong else entry.sound
                    said = {"category": category, "transcript": entry.text, "sampled": draw.random() < 0.2}
                    label = Label(input_id=entry.id, revision=1, author="benchmark", **said)
                    rows.append(vars(label) | {"logged_at": entry.logged_at})
            for table in (labels, current_labels):
                connection.execute(table.insert(), rows)
        connection.execute(kiosks.update().values(last_sequence=count))


def wait(until: Callable[[], object]) -> None:
    while not until():
        application().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    application().processEvents()


def opened(folder: Path) -> ConsoleWindow:
    """With the first input drawn."""
    application()
    window = open_console(Desk(Database(folder), DEMO_SITE, Silent()))
    window.resize(1280, 760)
    wait(lambda: window.page.sound.drawn)
    return window


def timed(window: ConsoleWindow, name: str, act: Callable[[], object], done: Callable[[], object], times=5) -> None:
    """Wall time, and processor time of all threads, which other programs on the machine do not lengthen."""
    spans = []
    for _ in range(times):
        wait(lambda: not window.desk.busy)
        wall, processor = time.perf_counter(), time.process_time()
        act()
        wait(done)
        spans.append((1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - processor)))
    walls, processors = zip(*spans, strict=True)
    median = statistics.median
    print(f"{name:46} wall {median(walls):4.0f} ms, processor {median(processors):4.0f} (most {max(processors):.0f})")


def choose(box: QComboBox, name: str) -> None:
    box.setCurrentText(name)
    box.activated.emit(box.currentIndex())


def main(folder: Path, count: int) -> None:
    if not folder.exists():
        fill(database := Database(folder), count)
        database.close()
    program = f"import os, benchmarks.console as b; b.opened(b.Path({str(folder)!r})); os._exit(0)"
    for _ in range(3):
        wall, before = time.perf_counter(), os.times()
        subprocess.run([sys.executable, "-c", program], check=True)
        processor = sum(os.times()[2:4]) - sum(before[2:4])
        print(
            f"{'Start, to the first input drawn':46} wall {time.perf_counter() - wall:.2f} s, processor {processor:.2f}"
        )
    window = opened(folder)
    page, listed = window.page, window.page.inputs

    def label() -> None:
        page.sound.display(None)
        QTest.keyClick(listed.lines, Qt.Key.Key_2)

    def search(words: str) -> None:
        listed.search.setText(words)
        listed.search.returnPressed.emit()

    def idle() -> bool:
        return not window.desk.log.pending

    timed(window, "A key, to the next input drawn", label, lambda: page.sound.drawn, times=100)
    timed(window, "Similar sounds", listed.gather_similar, idle)
    for view in VIEWS:
        timed(window, view, partial(choose, listed.view, view), idle)
        if view != QUEUE:
            timed(window, f"{view}, coughing", partial(choose, listed.kind, "coughing"), idle)
            choose(listed.kind, ANY_SOUND)
    for view in (EVERYTHING, "Labelled"):
        choose(listed.view, view)
        for words in ("where", "toilets", "no such words"):
            timed(window, f'{view}, searched for "{words}"', partial(search, words), idle)
    window.release()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 500_000)
