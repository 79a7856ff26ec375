import json
import time
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from kiosk.webhook import Courier
from logs_db.board import Board
from logs_db.database import Database
from logs_db.inputs import add_input
from logs_db.orders import add_order, undelivered
from logs_db.records import Input, Line, Order, new_id


class Till(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append((self.headers["Idempotency-Key"], body))
        if status := self.server.answer(body):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def till(monkeypatch):
    monkeypatch.setattr("kiosk.webhook.FIRST_WAIT", 0.01)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Till) as server:
        server.received, server.url = [], f"http://127.0.0.1:{server.server_port}/orders"
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def place(database, number):
    lines = (Line("tea", 2, {"size": "large"}, Decimal("4.10")),)
    order = Order(number=number, lines=lines, total=Decimal("4.10"), currency="GBP", delivery="pending")
    ids = dict.fromkeys(("id", "visit_id", "stream_id", "model_version", "content_version"), new_id())
    with database.writing() as connection:
        yes = Input(start=0, end=0, accepted=True, source="tap", origin="live", **ids)
        add_order(connection, order, add_input(connection, yes))
    return order


def deliver_until(database, till, left):
    reports = []
    courier = Courier(database, till.url, reports.append)
    deadline = time.monotonic() + 20
    while len(undelivered(database)) > left and time.monotonic() < deadline:
        time.sleep(0.01)
    courier.close()
    return reports


def test_an_order_is_sent_with_one_key_until_the_till_takes_it(tmp_path, till):
    database, answers = Database(tmp_path), iter([500, 500, None, 302, 201])  # None hangs up
    till.answer = lambda _: next(answers)
    order = place(database, 1)
    reports = deliver_until(database, till, left=0)
    assert [key for key, _ in till.received] == [order.id] * 5
    body = till.received[-1][1]
    assert (body["number"], body["total"], body["lines"][0]["price"]) == (1, "4.10", "4.10")
    assert len(reports) == 3
    [stored] = Board(database).orders()
    assert (stored.delivery, stored.delivery_error) == ("delivered", None)


def test_a_refused_order_does_not_hold_up_the_next_and_a_void_one_is_not_sent(tmp_path, till):
    database = Database(tmp_path)
    till.answer = lambda body: 400 if body["number"] == 1 else 200
    *_, void, _ = (place(database, number) for number in (1, 2, 3))
    Board(database).set_status(void.id, "void")
    deliver_until(database, till, left=1)
    assert [order.delivery_error for order in undelivered(database)] == ["the till answered 400 Bad Request"]
    assert {body["number"] for _, body in till.received} == {1, 3}
