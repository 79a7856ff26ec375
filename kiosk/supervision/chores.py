"""Periodic work of the running kiosk. Each chore has a thread, so that one that waits holds up nothing else."""

from collections.abc import Callable
from threading import Event, Thread

from audition.errors import AuditionError
from dialogue.errors import SiteError
from kiosk.errors import KioskError
from logs_db.errors import LogError


def explain(error: Exception) -> str:
    """Our own errors name their cause; others need their kind."""
    return (
        str(error)
        if isinstance(error, AuditionError | KioskError | LogError | SiteError)
        else f"{type(error).__name__}: {error}"
    )


class Chores:
    def __init__(self, report: Callable[[str, str | None], None]) -> None:
        """`report` gets a chore's name, and why it failed or None."""
        self._report = report
        self._closed = Event()

    def every(self, seconds: float, name: str, chore: Callable[[], object], first: float = 0) -> None:
        """A chore that raises is a standing fault until it next succeeds. The kiosk's end does not wait for it."""
        Thread(target=self._repeat, args=(seconds, name, chore, first), name=name, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _repeat(self, seconds: float, name: str, chore: Callable[[], object], wait: float) -> None:
        while not self._closed.wait(wait):
            wait, problem = seconds, None
            try:
                chore()
            except Exception as error:
                problem = f"{name.capitalize()} failed: {explain(error)}"
            if not self._closed.is_set():
                self._report(name, problem)
