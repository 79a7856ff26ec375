"""Hands placed orders to the site's till, again and again until it has them."""

import json
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import asdict
from http.client import HTTPException, InvalidURL
from threading import Event, Thread
from urllib.error import HTTPError, URLError
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from kiosk.supervision.chores import explain
from logs_db.database import Database
from logs_db.orders import note_delivery, undelivered
from logs_db.records import Order

TIMEOUT = 10.0  # seconds, as are the waits between attempts
FIRST_WAIT = 1.0
LONGEST_WAIT = 30.0


class _NoRedirects(HTTPRedirectHandler):
    """urllib would follow one with a GET that holds no order, and that would pass for a delivery."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def post(url: str, body: Mapping[str, object], key: str) -> str | None:
    """One attempt. Returns what went wrong, if anything, in words that hold no part of the URL."""
    headers = {"Content-Type": "application/json", "Idempotency-Key": key}
    try:
        parts = urlsplit(url)
        login, _, host = parts.netloc.rpartition("@")
        if login:
            headers["Authorization"] = f"Basic {b64encode(unquote_to_bytes(login)).decode()}"
        data = json.dumps(body, default=str).encode()
        request = Request(parts._replace(netloc=host).geturl(), data, headers, method="POST")
        build_opener(_NoRedirects).open(request, timeout=TIMEOUT).close()
    except HTTPError as error:
        error.close()
        return f"answered {error.code} {error.reason}"
    except InvalidURL, ValueError:
        return "has an address that is not valid"
    except (OSError, HTTPException) as error:
        return f"cannot be reached: {error.reason if isinstance(error, URLError) else error}"
    return None


def deliver(url: str, order: Order, kiosk_id: str) -> str | None:
    body = {name: value for name, value in asdict(order).items() if not name.startswith(("delivery", "status"))}
    problem = post(url, body | {"kiosk_id": kiosk_id, "placed_at": order.placed_at.isoformat()}, order.id)
    return problem and f"the till {problem}"


class Courier:
    """The log is its queue, so orders that one run could not deliver go out in the next."""

    def __init__(self, database: Database, url: str | None, report: Callable[[str], None]) -> None:
        self.url = url  # may be set at any time
        self._database = database
        self._report = report
        self._woken = Event()
        self._closed = False
        Thread(target=self._work, name="webhook", daemon=True).start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._closed = True
        self.wake()

    def _work(self) -> None:
        wait = FIRST_WAIT
        while not self._closed:
            self._woken.clear()
            try:
                done = self._deliver_all(self.url) if self.url else True
            except Exception as error:
                self._report(f"orders cannot be sent to the till: {explain(error)}")
                done = False
            self._woken.wait(None if done else wait)
            wait = FIRST_WAIT if done else min(2 * wait, LONGEST_WAIT)

    def _deliver_all(self, url: str) -> bool:
        """An order that the till refuses does not hold up the others."""
        delivered = [self._attempt(url, order) for order in undelivered(self._database)]
        return all(delivered)

    def _attempt(self, url: str, order: Order) -> bool:
        error = deliver(url, order, self._database.kiosk_id)
        if error is None or error != order.delivery_error:
            note_delivery(self._database, order.id, error)
            if error:
                self._report(f"order {order.number} will be sent again: {error}")
        return error is None
