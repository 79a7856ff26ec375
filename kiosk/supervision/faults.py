"""What is wrong just now, and what was. It is kept in memory first, since the log may be the very thing that fails."""

import time
from collections.abc import Callable
from dataclasses import replace
from threading import Lock

from logs_db.health import Fault, Told
from logs_db.records import now

MOST_UNSAVED = 1000
SAME_EVENT = 60  # seconds within which passing events of one topic share a row


class Faults:
    """Safe on any thread; nothing here waits. Messages are for the staff, and never hold what a visitor said."""

    def __init__(self, kiosk_id: str, inherited: list[Fault], say: Callable[[str], None]) -> None:
        """An episode that an earlier run left standing goes on, so that the webhook is not told of it again."""
        self._kiosk_id, self._say = kiosk_id, say
        self._standing = {fault.topic: fault for fault in inherited if not fault.ended_at}
        self._unconfirmed = set(self._standing)
        self._since = dict.fromkeys(self._standing, time.monotonic())
        self._ended = {fault.id: fault for fault in inherited if fault.ended_at}  # the webhook has yet to hear
        self._events: dict[str, tuple[float, int, Fault]] = {}  # the first's time, how many, and their row
        self._unsaved: dict[str, Fault] = {}
        self._lock = Lock()

    def set(self, topic: str, message: str | None) -> None:
        """A state: it stands until it is set to None."""
        with self._lock:
            self._unconfirmed.discard(topic)
            before = self._standing.get(topic)
            if message == (before.message if before else None):
                return
            if message and before:
                self._keep(replace(before, message=message))
            elif message:
                self._since[topic] = time.monotonic()
                self._keep(Fault(kiosk_id=self._kiosk_id, topic=topic, message=message))
            elif before:
                del self._standing[topic]
                self._keep(replace(before, ended_at=now()))
        self._say(message or f"The trouble with the {topic} is over.")

    def note(self, topic: str, message: str) -> None:
        """An event that has passed."""
        with self._lock:
            first, count, fault = self._events.get(topic, (0.0, 0, None))
            if fault and time.monotonic() - first < SAME_EVENT:
                fault = replace(fault, message=f"{message} ({count + 1} times in a minute)", ended_at=now())
            else:
                first, count, moment = time.monotonic(), 0, now()
                fault = Fault(kiosk_id=self._kiosk_id, topic=topic, message=message, began_at=moment, ended_at=moment)
            self._events[topic] = first, count + 1, fault
            self._keep(fault)
        self._say(message)

    def stands(self, topic: str) -> bool:
        return topic in self._standing

    def end_unconfirmed(self) -> None:
        """Inherited episodes that nothing in this run looks at."""
        for topic in list(self._unconfirmed):
            self.set(topic, None)

    def save(self, write: Callable[[list[Fault]], None]) -> None:
        with self._lock:
            changed = list(self._unsaved.values())
        if changed:
            write(changed)
        with self._lock:
            self._unsaved = {key: fault for key, fault in self._unsaved.items() if fault not in changed}

    def untold(self, grace: float) -> list[Fault]:
        """What the webhook should hear of now: ends, then faults that have stood for this many seconds."""
        with self._lock:
            ripe = [f for topic, f in self._standing.items() if time.monotonic() - self._since[topic] >= grace]
            return [*self._ended.values(), *(fault for fault in ripe if fault.told == "nothing")]

    def told(self, fault: Fault) -> None:
        what: Told = "ended" if fault.ended_at else "began"
        with self._lock:
            self._ended.pop(fault.id, None)
            standing = self._standing.get(fault.topic)
            # It may have changed or ended while the webhook was being called.
            latest = (
                standing if standing and standing.id == fault.id else replace(fault, ended_at=fault.ended_at or now())
            )
            self._keep(replace(latest, told=what))

    def _keep(self, fault: Fault) -> None:
        if not fault.ended_at:
            self._standing[fault.topic] = fault
        elif fault.told == "began":
            self._ended[fault.id] = fault
        self._unsaved[fault.id] = fault
        if len(self._unsaved) > MOST_UNSAVED:
            del self._unsaved[next(iter(self._unsaved))]
