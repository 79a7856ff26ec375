"""Labelled logs for tests, with visits whose names, and so folds, are the same in every run."""

from contextlib import closing
from dataclasses import replace

from audition.units import RATE
from kiosk.learning.examples import Example
from logs_db.audio import write_audio
from logs_db.database import Database
from logs_db.inputs import add_input
from logs_db.labels import add_labels
from logs_db.records import Input
from tests.speech import knock, say, scene

WORDS = ["library", "swimming pool", "coffee shop", "play room", "bus stop", "front desk", "car park", "music room"]
WORDS += ["toilets", "garden", "cinema", "lost property"]


def logged(name, **fields):
    blank = {"start": 0, "end": 1, "accepted": True, "source": "voice", "origin": "live", "stream_id": ""}
    return Input(id=name, **blank | {"visit_id": name, "model_version": "", "content_version": ""} | fields)


def example(name, **fields):
    return replace(Example(name, name, True, None, 1.0, None, None, "", "", None), **fields)


def label(data, name, signal=None, text=None, **changes):
    with closing(Database(data)) as database:
        entry = logged(name, text=text, source="typed")
        if signal is not None:
            entry = logged(name, end=len(signal) / RATE, audio=write_audio(database, name, signal, RATE))
        with database.writing() as connection:
            add_input(connection, entry)
        add_labels(database, [name], changes, "clerk", sampled=[name])


def visitor(words):
    return scene(0.3, say(f"where is the {words}"), 0.3)


def announcement(words):
    return scene(0.3, say(f"now closing the {words}", "en-gb+f4", 120), 0.3)


def label_a_hall_with_announcements(data, category="distant speech"):
    """The shipped models take the announcer for a visitor."""
    for number, words in enumerate(WORDS):
        label(data, f"visitor{number}", visitor(words), category="adult")
        label(data, f"announcement{number}", announcement(words), category=category)
    for number in range(6):
        label(data, f"knock{number}", scene(0.3, knock(number), 0.3), category="noise")
