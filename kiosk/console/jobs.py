"""Work away from the window's thread: short jobs on threads, and long ones as `kiosk` commands."""

import json
import os
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, QProcess, Qt, Signal

from audition.errors import AuditionError
from dialogue.errors import SiteError
from kiosk.errors import KioskError
from logs_db.errors import LogError

_NICENESS = 15


def explain(error: BaseException) -> str:
    if isinstance(error, SiteError):
        return f"{error.path.name}{f', row {error.row}' if error.row else ''}: {error.cause}"
    if isinstance(error, AuditionError | LogError | KioskError | OSError):
        return str(error)
    traceback.print_exception(error)
    return f"Something went wrong in the console: {error!r}"


class Lane(QObject):
    """Runs jobs one after another, and hands each result to the window's thread."""

    _ended = Signal(object)

    def __init__(self, complain: Callable[[str], None]) -> None:
        super().__init__()
        self.pending = 0
        self._complain = complain
        self._pool = ThreadPoolExecutor(1)
        self._latest: dict[str, Future[Any]] = {}
        self._closed = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run[Result](
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object] = lambda _: None,
        failed: Callable[[str], object] | None = None,
        topic: str | None = None,
    ) -> None:
        """A job with a topic is dropped when a newer one of that topic comes."""
        if self._closed:
            return
        self.pending += 1
        job = self._pool.submit(work)
        if topic:
            self._latest.get(topic, Future()).cancel()
            self._latest[topic] = job
        job.add_done_callback(lambda _: self._ended.emit((job, then, failed or self._complain, topic)))

    def close(self) -> None:
        """Waits for the jobs that have no topic, since they may store something."""
        self._closed = True
        for job in self._latest.values():
            job.cancel()
        self._pool.shutdown()

    def _deliver(self, ended: tuple[Future[Any], Callable[[Any], object], Callable[[str], object], str | None]) -> None:
        job, then, failed, topic = ended
        self.pending -= 1
        if self._closed or (topic and self._latest[topic] is not job):
            return
        if error := job.exception():
            failed(explain(error))
        else:
            then(job.result())


class Command(QObject):
    """One `kiosk` command at a time, at a priority that leaves the processor to the running kiosk."""

    running = Signal(bool)
    progressed = Signal(str)
    succeeded = Signal(dict)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._said: list[str] = []
        self._stopped = False
        self._process = QProcess(self)
        self._process.setReadChannel(QProcess.ProcessChannel.StandardError)
        self._process.started.connect(self._lower)
        self._process.readyReadStandardError.connect(self._listen)
        self._process.finished.connect(self._finish)
        self._process.errorOccurred.connect(self._not_started)

    @property
    def busy(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def start(self, *words: object) -> None:
        self.stop()
        self._said, self._stopped = [], False
        self.running.emit(True)
        self._process.start(sys.executable, ["-m", "kiosk", *map(str, words), "--json"])

    def stop(self) -> None:
        if self.busy:
            self._stopped = True
            self._process.kill()
            self._process.waitForFinished(2000)

    def _lower(self) -> None:
        with suppress(OSError):  # it has ended already, or is lower still
            os.setpriority(os.PRIO_PROCESS, self._process.processId(), _NICENESS)

    def _listen(self) -> None:
        while self._process.canReadLine():
            if line := self._process.readLine().toStdString().strip().removeprefix("kiosk: "):
                self._said.append(line)
                self.progressed.emit(line)

    def _not_started(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.running.emit(False)
            self.failed.emit(f"The kiosk's program could not be started: {self._process.errorString()}")

    def _finish(self, code: int, status: QProcess.ExitStatus) -> None:
        self._listen()
        printed = self._process.readAllStandardOutput().toStdString().splitlines()
        self.running.emit(False)
        if self._stopped:
            return
        if status == QProcess.ExitStatus.CrashExit:
            self.failed.emit("It was ended before it had finished. The computer may be short of memory.")
        elif code or not printed:
            self.failed.emit(self._said[-1] if self._said else "It failed without saying why.")
        else:
            self.succeeded.emit(json.loads(printed[-1]))
