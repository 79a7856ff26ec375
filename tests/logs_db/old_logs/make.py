"""Keeps a small data folder of today's schema for all later migrations: python -m tests.logs_db.old_logs.make"""

import tarfile
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np

from logs_db import schema
from logs_db.audio import add_capture, write_audio
from logs_db.board import Board
from logs_db.categories import set_extra_class
from logs_db.database import Database
from logs_db.inputs import add_alert, add_input
from logs_db.labels import add_labels
from logs_db.orders import add_order
from logs_db.records import Input, Line, Order, new_id

MOMENT = datetime(2027, 1, 2, 12, tzinfo=UTC)
RATE = 16_000
TONE = np.round(8000 * np.sin(np.arange(320) / 4)) / 2**15
LATTE = [{"item": "latte", "quantity": 2, "options": {"size": "large"}}]


def fill(database):
    """As a kiosk and its staff would."""
    common = {"visit_id": new_id(), "stream_id": new_id(), "origin": "live", "logged_at": MOMENT, "accepted": True}
    common |= {"model_version": "0123456789abcdef", "content_version": "0123456789ab", "start": 0.0, "end": 0.02}
    name, words = new_id(), "two large lattes"
    heard = {"sound": "child", "speech_score": 3.5, "scores": {"child": -1.5}, "azimuth": -31.0, "level": -26.0}
    heard |= {"hypotheses": [{"text": words, "confidence": 0.9, "source": "mft"}], "timings": {"endpoint": 200.0}}
    heard |= {"audio": write_audio(database, name, TONE, RATE), "audio_start": 0.0, "understood": "sure"}
    raw = write_audio(database, f"{name}.raw0", np.column_stack([TONE, -TONE]), RATE)
    with database.writing() as connection:
        spoken = Input(id=name, source="voice", text=words, order=LATTE, reply="Anything else?", **common, **heard)
        spoken = add_input(connection, spoken)
        add_capture(connection, spoken.stream_id, range(len(TONE)), raw)
        line = Line("latte", 2, {"size": "large"}, Decimal("7.20"), ("sugar",))
        order = Order(number=1, lines=(line,), total=line.price, currency="GBP", allergies=("nuts",), placed_at=MOMENT)
        add_order(connection, order, spoken)
        typed = add_input(connection, Input(id=new_id(), source="typed", text="help me in the café", **common))
        add_alert(connection, typed.text, typed)
    add_labels(database, [name], {"category": "adult"}, "staff")
    add_labels(database, [name], {"category": "child", "transcript": "Two large lattes.", "order": LATTE}, "staff")
    set_extra_class(database, "near speech", True)
    Board(database).set_status(order.id, "ready")
    Board(database).set_sold_out("muffin", True)


def fill_the_rest(database):
    """One made-up row for each table that is still empty."""
    made_up = {str: "x", int: 0, bool: False, bytes: b"\0\xff", datetime: MOMENT}
    particular = {"kiosk_id": database.kiosk_id, "since": MOMENT, "reason": "forget", "state": "awake"}
    with database.writing() as connection:
        for table in schema.metadata.sorted_tables:
            if connection.execute(table.select()).first() is None:
                row = {
                    column.name: made_up[getattr(column.type, "impl", column.type).python_type] for column in table.c
                }
                connection.execute(table.insert(), row | particular)


def main():
    with tempfile.TemporaryDirectory() as folder:
        with closing(Database(Path(folder))) as database:
            fill(database)
            fill_the_rest(database)
        with tarfile.open(Path(__file__).with_name(f"{schema.REVISION}.tar.xz"), "x:xz") as tar:
            for name in ("log.sqlite", "audio"):
                tar.add(Path(folder, name), name)


if __name__ == "__main__":
    main()
