"""Gathers what one stream's inputs add to the log, and keeps the raw capture until it is known which they need."""

from collections import deque
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from audition.heard import Heard
from audition.units import RATE, Channels, Samples
from dialogue.turn import AlertStaff, Effect, PlaceOrder
from kiosk.engine.scribe import Scribe, Sounds
from logs_db.commits import Commit
from logs_db.records import Input, Line, Order, new_id

KEPT_SECONDS = 60  # of raw capture: longer than any input


@dataclass
class _Stretch:
    span: range
    block: Channels
    stored: bool = False


class Journal:
    def __init__(self, scribe: Scribe) -> None:
        self.stream_id = new_id()
        self._scribe = scribe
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
        raw = [(run[0].span.start, np.concatenate([stretch.block for stretch in run])) for run in runs]
        orders = tuple(_order(effect, to_till) for effect in effects if isinstance(effect, PlaceOrder))
        alerts = tuple(effect.message for effect in effects if isinstance(effect, AlertStaff))
        sounds = Sounds(heard.audio, heard.audio_start, raw) if heard else None
        entry, number = self._scribe.write(Commit(entry, (), orders, alerts), sounds)
        for run in runs:
            for stretch in run:
                stretch.stored = entry.audio is not None
        return entry, number

    def _unstored(self, heard: Heard) -> list[list[_Stretch]]:
        start, end = heard.audio_start, heard.audio_start + len(heard.audio)
        during = [stretch for stretch in self._recent if stretch.span.start < end and stretch.span.stop > start]
        return [list(run) for stored, run in groupby(during, key=lambda stretch: stretch.stored) if not stored]


def _order(effect: PlaceOrder, to_till: bool) -> Order:
    basket = effect.basket
    return Order(
        number=0,
        lines=tuple(Line(line.item, line.quantity, line.options, line.price, line.without) for line in basket.lines),
        total=basket.total,
        currency=effect.currency,
        allergies=basket.allergies,
        delivery="pending" if to_till else "none",
    )
