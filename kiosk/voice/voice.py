"""The engine's end of the voice's process."""

import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from queue import PriorityQueue
from threading import Thread

from dialogue.site import Site
from kiosk.sound.messages import Clip
from kiosk.voice.process import serve
from kiosk.worker import Worker

DEFAULT_VOICE = "pyttsx3"
LOADING_SECONDS = 600  # a download included
DEFAULT_LOADING_SECONDS = 20
SENTENCE_SECONDS = 4
LETTERS_A_SECOND = 30  # on top of that
RETRY_SECONDS = 5  # before a voice that would not load is tried again
MOST_AHEAD = 400  # sentences


def sentences(speech: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.?!])\s+|\n", speech) if re.search(r"\w", sentence)]


@dataclass(order=True)
class _Request:
    rank: tuple[bool, int]  # whether it can wait, then its turn
    sentence: str = field(compare=False)
    speed: float = field(compare=False)
    clip: Future[Clip | None] = field(compare=False, default_factory=Future)


class Voice:
    """Renders sentences in turn. A voice that hangs is started again, and one that cannot load gives way to pyttsx3."""

    def __init__(self, site: Site, cache: Path, report: Callable[[str], None]) -> None:
        self.use(site)
        self._cache = cache
        self._report = report
        self._requests: PriorityQueue[_Request] = PriorityQueue()
        self._turns = count()
        self._worker: Worker | None = None
        self._loaded: str | None = None
        self._closed = False
        self._tried_at = 0.0
        self.problem: str | None = None  # why there is no voice at all
        Thread(target=self._work, name="voice", daemon=True).start()

    def use(self, site: Site) -> None:
        """Its voice, from the next sentence on."""
        kind, _, name = site.settings.voice.partition(":")
        self._name = f"{kind}:{site.folder / name}" if name.endswith(".onnx") else site.settings.voice

    def render(self, sentence: str, speed: float = 1.0, ahead: bool = False) -> Future[Clip | None]:
        """None if it could not be rendered. Cancel what is no longer needed."""
        request = _Request((ahead, next(self._turns)), sentence, speed)
        self._requests.put(request)
        return request.clip

    def render_ahead(self, speeches: Callable[[], Iterable[str]]) -> None:
        """Fill the cache whenever nothing else is asked for. A large site takes a while to list its speeches."""

        def ask() -> None:
            for sentence in islice((sentence for speech in speeches() for sentence in sentences(speech)), MOST_AHEAD):
                self.render(sentence, ahead=True)

        Thread(target=ask, name="render ahead", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self.render("")  # wakes the thread
        self._unload()

    def _work(self) -> None:
        with suppress(OSError):
            self._load()
        while (request := self._requests.get()) and not self._closed:
            if request.clip.set_running_or_notify_cancel():
                request.clip.set_result(self._render(request))

    def _render(self, request: _Request) -> Clip | None:
        try:
            return self._attempt(request) or self._attempt(request)
        except OSError as error:  # no memory or no descriptors for a process
            self._report(f"the voice cannot be started: {error}")
            return None

    def _attempt(self, request: _Request) -> Clip | None:
        retry = not (self._worker or request.rank[0]) and time.monotonic() - self._tried_at > RETRY_SECONDS
        if (self._loaded != self._name or retry) and not self._closed:
            self._load()
        if not (worker := self._worker):
            return None
        worker.send((request.sentence, request.speed))
        answer = worker.receive(SENTENCE_SECONDS + len(request.sentence) / LETTERS_A_SECOND)
        if isinstance(answer, Clip):
            return answer
        self._unload()
        if not self._closed:
            self._report(f"the voice failed and is started again: {answer or 'it gave no answer'}")
        return None

    def _load(self) -> None:
        self._unload()
        wanted = self._name
        for name in dict.fromkeys((wanted, DEFAULT_VOICE)):
            self._worker = worker = Worker(serve, name, self._cache)
            problem = worker.receive(DEFAULT_LOADING_SECONDS if name == DEFAULT_VOICE else LOADING_SECONDS)
            if problem == "" or self._closed:
                break
            self._unload()
            instead = "replies are only shown" if name == DEFAULT_VOICE else f"{DEFAULT_VOICE} speaks instead"
            self._report(f'the voice "{name}" cannot be used, so {instead}: {problem or "it did not start"}')
        self._loaded, self._tried_at = wanted, time.monotonic()
        self.problem = None if self._worker else problem or "the voice did not start"

    def _unload(self) -> None:
        worker, self._worker, self._loaded = self._worker, None, None
        if worker:
            worker.kill()
