"""A PostgreSQL server of our own on loopback."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

PASSWORD = "s3cret-word"


def _program(name):
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    assert found, "PostgreSQL's server is not installed; run script/setup --dev"
    return found


class Server:
    def __init__(self, port):
        self.port, self._numbers = port, count()

    def url(self, name, port=None):
        return f"postgresql://kiosk:{PASSWORD}@127.0.0.1:{port or self.port}/{name}"

    def execute(self, statement, name="postgres"):
        with psycopg.connect(self.url(name), autocommit=True) as connection:
            connection.execute(statement)

    def create(self, like="template0"):
        """A new database, by name."""
        name = f"hall{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
        return name


@contextmanager
def running_server(durable=False):
    # It refuses to run as root, and another user cannot enter pytest's folders.
    nobody = pwd.getpwnam("nobody")
    user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="kiosk-postgres-", dir="/tmp") as folder:
        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, f"{folder}/password") if user else ():
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
        making = ["-D", "data", "-U", "kiosk", "-E", "UTF8", "--no-locale", "--no-sync", "--pwfile=password"]
        subprocess.run([_program("initdb"), *making, "-A", "md5"], cwd=folder, check=True, capture_output=True, **user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            server = Server(probe.getsockname()[1])
        command = [_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(server.port), "-k", ""]
        command += [] if durable else ["-F"]
        with (
            Path(folder, "log").open("w") as log,
            subprocess.Popen(command, cwd=folder, stderr=log, **user) as process,
        ):
            try:
                while not _answers(server):
                    assert process.poll() is None, Path(folder, "log").read_text()
                    time.sleep(0.05)
                yield server
            finally:
                process.send_signal(signal.SIGQUIT)


def _answers(server):
    try:
        server.execute("SELECT 1")
    except psycopg.OperationalError:
        return False
    return True
