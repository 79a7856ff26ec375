"""Tells listeners of the engine's events, and tells a new listener how things stand."""

from collections.abc import Callable
from threading import RLock

from kiosk.events import Event, Notice, Replied, SiteChanged, VisitEnded


class Announcer:
    def __init__(self) -> None:
        self._listeners: list[Callable[[Event], None]] = []
        self._standing: dict[object, Event] = {}
        self._lock = RLock()

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        with self._lock:
            self._listeners.append(listener)
            for event in self._standing.values():
                listener(event)

    def emit(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Replied | VisitEnded) or self._changes_state(event):
                for listener in self._listeners:
                    listener(event)

    def _changes_state(self, event: Event) -> bool:
        key = event.topic if isinstance(event, Notice) else type(event)
        if isinstance(event, Notice) and event.text is None:
            return self._standing.pop(key, None) is not None
        changed = isinstance(event, SiteChanged) or self._standing.get(key) != event
        self._standing[key] = event
        return changed
