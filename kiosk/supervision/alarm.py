"""Tells the alert webhook of each fault that lasts, once, and again when it has ended."""

import time

from kiosk.supervision.faults import Faults
from kiosk.webhook import post
from logs_db.health import Fault

RETRY_SECONDS = 30


class Alarm:
    def __init__(self, url: str, kiosk_name: str, faults: Faults, grace: float) -> None:
        self._url, self._name, self._faults, self._grace = url, kiosk_name, faults, grace
        self._not_before = 0.0

    def tell(self) -> None:
        if time.monotonic() < self._not_before:
            return
        problem = None
        for fault in self._faults.untold(self._grace):
            if fault.topic == "webhook":
                continue
            state = "ended" if fault.ended_at else "began"
            if problem := post(self._url, self._body(fault, state), f"{fault.id}-{state}"):
                self._not_before = time.monotonic() + RETRY_SECONDS
                break
            self._faults.told(fault)
        self._faults.set("webhook", problem and f"The alert webhook {problem}.")

    def _body(self, fault: Fault, state: str) -> dict[str, object]:
        return {
            "id": fault.id,
            "kiosk": self._name,
            "kiosk_id": fault.kiosk_id,
            "topic": fault.topic,
            "state": state,
            "message": fault.message,
            "began_at": fault.began_at.isoformat(),
            "ended_at": fault.ended_at and fault.ended_at.isoformat(),
        }
