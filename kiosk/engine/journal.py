"""The commit of one stream's inputs: the audio, then one transaction with the row, its orders and its alerts."""

from collections import deque
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from audition.heard import Heard
from audition.units import RATE, Channels, Samples
from dialogue.turn import AlertStaff, Effect, PlaceOrder
from logs_db.audio import add_capture, write_audio
from logs_db.database import Database
from logs_db.inputs import add_alert, add_input
from logs_db.orders import add_order, next_number
from logs_db.records import Input, Line, Order, new_id

KEPT_SECONDS = 60  # of raw capture: longer than any input


@dataclass
class _Stretch:
    span: range
    block: Channels
    stored: bool = False


def numbered(text: str | None, number: int | None) -> str | None:
    return text if text is None or number is None else text.replace("{number}", str(number))


class Journal:
    def __init__(self, database: Database) -> None:
        self.stream_id = new_id()
        self._database = database
        self._recent: deque[_Stretch] = deque()

    def keep(self, start: Samples, block: Channels) -> None:
        """Hold on to raw capture, in case an input turns out to lie in it."""
        self._recent.append(_Stretch(range(start, start + len(block)), block))
        while self._recent[0].span.stop < start - KEPT_SECONDS * RATE:
            self._recent.popleft()

    def commit(
        self, entry: Input, heard: Heard | None, effects: tuple[Effect, ...], to_till: bool
    ) -> tuple[Input, int | None]:
        """The input as it was stored, and the number of the order that it placed."""
        runs = self._unstored(heard) if heard else []
        files = [
            self._write(f"{entry.id}.raw{i}", np.concatenate([s.block for s in run])) for i, run in enumerate(runs)
        ]
        if heard:
            entry = replace(entry, audio=self._write(entry.id, heard.audio), audio_start=heard.audio_start / RATE)
        placed = [effect for effect in effects if isinstance(effect, PlaceOrder)]
        with self._database.writing() as connection:
            for run, file in zip(runs, files, strict=True):
                add_capture(connection, self.stream_id, range(run[0].span.start, run[-1].span.stop), file)
            number = next_number(connection, entry.origin) if placed else None
            entry = add_input(connection, replace(entry, reply=numbered(entry.reply, number)))
            for offset, effect in enumerate(placed):
                add_order(connection, _order(effect, (number or 0) + offset, to_till), entry)
            for alert in effects:
                if isinstance(alert, AlertStaff):
                    add_alert(connection, alert.message, entry)
        for run in runs:
            for stretch in run:
                stretch.stored = True
        return entry, number

    def _unstored(self, heard: Heard) -> list[list[_Stretch]]:
        start, end = heard.audio_start, heard.audio_start + len(heard.audio)
        during = [stretch for stretch in self._recent if stretch.span.start < end and stretch.span.stop > start]
        return [list(run) for stored, run in groupby(during, key=lambda stretch: stretch.stored) if not stored]

    def _write(self, name: str, audio: Channels) -> str:
        return write_audio(self._database, name, audio, RATE)


def _order(effect: PlaceOrder, number: int, to_till: bool) -> Order:
    basket = effect.basket
    return Order(
        number=number,
        lines=tuple(Line(line.item, line.quantity, line.options, line.price, line.without) for line in basket.lines),
        total=basket.total,
        currency=effect.currency,
        allergies=basket.allergies,
        delivery="pending" if to_till else "none",
    )
