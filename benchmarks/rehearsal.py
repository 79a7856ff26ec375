"""The visitor's window on the real dialogue, with no sound and no log: for tests, timings and screenshots."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks.finger import settle
from dialogue.manager import Dialogue
from dialogue.site import Site
from dialogue.turn import EndVisit, PlaceOrder, Words
from kiosk.events import Event, Replied, SiteChanged, VisitEnded


class Rehearsal:
    """Stands in for the engine."""

    def __init__(self, site: Site, cache: Path) -> None:
        self.site = site
        self._dialogue = Dialogue(site, cache)
        self._visit = self._dialogue.start()
        self.effects: list[object] = []
        self.holds: list[bool] = []
        self.pauses: list[bool] = []
        self.touches = 0

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        self.listener = listener
        listener(SiteChanged(self.site))

    def tell(self, event: Event) -> None:
        self.listener(event)
        settle()

    def say(self, text: str, **who: Any) -> None:
        self._step(text, source="voice", **who)
        settle()

    def type_text(self, text: str) -> None:
        self._step(text, source="typed")

    def tap(self, text: str, talker: int = 0) -> None:
        self._step(text, source="tap", talker=talker)

    def touch(self) -> None:
        self.touches += 1

    def hold_to_talk(self, held: bool) -> None:
        self.holds.append(held)

    def pause(self, paused: bool) -> None:
        self.pauses.append(paused)

    def end_visit(self) -> None:
        self._visit = self._dialogue.start()
        self.listener(VisitEnded())

    def _step(self, text: str, **how: Any) -> None:
        self._visit, reply = self._dialogue.step(self._visit, Words(((text, 1.0),), 0.0, datetime.now(), **how))
        self.effects += reply.effects
        number = None
        if reply.text and any(isinstance(effect, PlaceOrder) for effect in reply.effects):
            number = sum(isinstance(effect, PlaceOrder) for effect in self.effects)
            reply = replace(reply, text=reply.text.replace("{number}", str(number)))
        self.listener(Replied(reply, number))
        if EndVisit() in reply.effects:
            self.end_visit()
