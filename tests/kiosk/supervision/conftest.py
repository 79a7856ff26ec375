"""A running kiosk in a hall whose devices can be unplugged, with a watchdog socket and a webhook of the test's own."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import psutil
import pytest

from tests.kiosk.hall import Hall, follow, until

ROOT = Path(__file__).parents[3]


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        refused = self.path in self.server.down
        if not refused:
            self.server.received.append(body)
        self.send_response(503 if refused else 200)
        self.end_headers()

    def log_message(self, *_):
        pass


class Watched(Hall):
    def __init__(self, stack, folder):
        super().__init__(stack, folder)
        self.data, runtime = folder / "data", Path(self.env["XDG_RUNTIME_DIR"])
        self.shown, self.replies, self.results, self.notified = {}, [], SimpleQueue(), []
        systemd = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        systemd.bind(str(runtime / "notify"))
        follow(lambda: systemd.recv(100), self.notified.append)
        self.web = stack.enter_context(HTTPServer(("127.0.0.1", 0), Receiver))
        self.web.received, self.web.down, self.url = [], set(), f"http://127.0.0.1:{self.web.server_port}"
        Thread(target=self.web.serve_forever, args=[0.05], daemon=True).start()
        stack.callback(self.web.shutdown)
        self.env |= {"no_proxy": "127.0.0.1", "PYTHONPATH": str(ROOT)}
        self.data.mkdir()
        (self.data / "kiosk.toml").write_text(f'site = "{self.site}"\nalert_webhook = "{self.url}/alert"\n')

    def start_subject(self, *prefix):
        words = ["run", "--data", self.data, "--no-window", "--recognizer", "mft"]
        notify = f"NOTIFY_SOCKET={self.env['XDG_RUNTIME_DIR']}/notify"
        command = [*prefix, "env", notify, sys.executable, "-m", "tests.kiosk.supervision.subject", *words]
        self.kiosk = self.spawn(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
        self.stack.callback(self.kiosk.kill)
        follow(self.kiosk.stdout.readline, self._take)
        until(lambda: b"READY=1" in self.notified or self.kiosk.poll() is not None, 300)
        assert self.kiosk.poll() is None

    def _take(self, line):
        if "@[" not in line:
            return self.lines.append(line)
        kind, value = json.loads(line.partition("@")[2])
        self.shown[kind] = value
        return {"result": self.results.put, "reply": self.replies.append}.get(kind, bool)(value)

    def probe(self, *call):
        print(f"!{json.dumps(call)}", file=self.kiosk.stdin)
        return self.results.get(timeout=60)

    def ask(self, text):
        count = len(self.replies)
        print(text, file=self.kiosk.stdin)
        return self.soon(lambda: self.replies[count:])[0]

    def order(self):
        print(file=self.kiosk.stdin)
        self.ask("a latte")
        self.ask("that's all")
        return self.ask("yes")

    def ask_aloud(self):
        count = len(self.replies)
        self.speak("Where are the toilets?")
        self.soon(lambda: any("behind the stairs" in (reply or "") for reply in self.replies[count:]))

    def soon(self, condition):
        """Within the 10 s that are promised, of a machine that is not overloaded."""
        return until(condition, 10 * max(1, os.getloadavg()[0] / os.cpu_count()))

    def hears(self):
        before = self.probe("heard")
        self.soon(lambda: self.probe("heard") > before + 5 and not self.shown.get("microphone"))

    def speaks(self):
        self.soon(lambda: not self.shown.get("loudspeaker"))
        self.shown["spoke"] = None
        self.ask("where are the toilets")
        self.soon(lambda: self.shown["spoke"])
        print(file=self.kiosk.stdin)

    def is_fed(self):
        count = len(self.notified)
        return self.soon(lambda: b"WATCHDOG=1" in self.notified[count:])

    def told(self, topic):
        return [body["state"] for body in self.web.received if body.get("topic") == topic]

    def pactl(self, *words):
        return subprocess.check_output(["pactl", *words], env=self.env, text=True)

    def hiss(self):
        self.hissing = self.spawn("pacat", "--device=hall", "--volume=6000", "--latency-msec=200", "/dev/urandom")

    def unplug(self, sink):
        [module] = [line for line in self.pactl("list", "short", "modules").splitlines() if f"={sink} " in line]
        self.pactl("unload-module", module.split()[0])

    def plug(self, sink):
        self.pactl("load-module", "module-null-sink", f"sink_name={sink}", "norewinds=1")

    def workers(self, kind):
        children = psutil.Process(self.kiosk.pid).children()
        return [child for child in children if f"kiosk.{kind}.process" in _words(child)]


def _words(process):
    with suppress(psutil.Error):  # it has just ended
        return process.cmdline()
    return []


@pytest.fixture
def hall(tmp_path):
    with ExitStack() as stack:
        hall = Watched(stack, tmp_path)
        hall.start_sound()
        yield hall
