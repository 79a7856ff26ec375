"""Logs in which each visitor says a word of their own, and the search for those words on the disk."""

import subprocess
from datetime import timedelta

import numpy as np

from logs_db.audio import add_capture, write_audio
from logs_db.inputs import add_alert, add_input
from logs_db.labels import add_labels
from logs_db.orders import add_order, next_number
from logs_db.records import Input, Line, Order, new_id, now


def ago(**length):
    return now() - timedelta(**length)


def visit(database, word, moment, **fields):
    """An input with `word` wherever a visitor's words can be. Returns it."""
    name, said = new_id(), f"my name is {word}"
    signal = np.random.default_rng(list(word.encode())).normal(0, 0.05, 1600)
    entry = {"id": name, "visit_id": name, "stream_id": name, "start": 0.0, "end": 0.1, "audio_start": 0.0}
    entry |= {"source": "voice", "origin": "live", "model_version": "m", "content_version": "c", "accepted": True}
    entry |= {"sound": "child", "speech_score": 1.0, "understood": "no", "text": said, "reply": f"Hello, {word}."}
    entry |= {"hypotheses": [{"text": said, "confidence": 1.0, "source": "mft"}], "logged_at": moment}
    entry |= {"audio": write_audio(database, name, signal, 16_000)}
    raw = write_audio(database, f"{name}.raw0", np.column_stack([signal, -signal]), 16_000)
    with database.writing() as connection:
        stored = add_input(connection, Input(**entry | fields))
        add_capture(connection, name, range(1600), raw)
        add_alert(connection, f"help, {word} is lost", stored)
        lines, number = (Line("latte", 1, {}, None),), next_number(connection, "live")
        add_order(connection, Order(number=number, lines=lines, total=None, currency="GBP", allergies=(word,)), stored)
    add_labels(database, [name], {"category": "child", "transcript": f"I am {word}"}, "clerk")
    add_labels(database, [name], {"transcript": said}, "clerk")
    return stored


def holding(word, *folders):
    """The files with these bytes. Closing a log's file in this process would drop SQLite's locks, hence grep."""
    found = subprocess.run(["grep", "-rlai", "--", word, *folders], capture_output=True, text=True)
    assert found.returncode in (0, 1), found.stderr
    return found.stdout.splitlines()


def recordings(folder):
    return {path.name.partition(".")[0] for path in folder.rglob("*.flac")}
