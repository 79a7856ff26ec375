"""Feeds the engine from a recording, as fast as it can go."""

from collections.abc import Callable
from pathlib import Path

from audition.recordings import read_blocks
from kiosk.engine.content import Content
from kiosk.engine.core import Engine, Outlets
from kiosk.engine.mouth import NoLoudspeaker
from kiosk.engine.scribe import Scribe
from kiosk.microphones import Stream
from logs_db.records import Input

BLOCK_SECONDS = 0.25


def replay_file(file: str, content: Content, stream: Stream, scribe: Scribe, logged: Callable[[Input], None]) -> None:
    engine = Engine(content, stream, Outlets(scribe, NoLoudspeaker(), lambda _: None, logged, _give_up))
    for block in read_blocks(Path(file), BLOCK_SECONDS):
        engine.hear(block)
        engine.settle()
    engine.finish()


def _give_up(error: Exception) -> None:
    raise error
