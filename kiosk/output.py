"""What commands print."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from kiosk.errors import KioskError
from logs_db.files import keep_private
from logs_db.records import Input


@contextmanager
def results(as_json: bool) -> Iterator[Callable[[Mapping[str, object], str], None]]:
    """Yield `show(fields, sentence)`, which prints one or the other. Whatever else prints goes to standard error."""
    stdout = sys.stdout

    def show(fields: Mapping[str, object], sentence: str) -> None:
        print(json.dumps(fields, default=str) if as_json else one_line(sentence), file=stdout, flush=True)

    with redirect_stdout(sys.stderr):
        yield show


@contextmanager
def drafted(target: Path) -> Iterator[Path]:
    """Yield a path to write a private file or folder at, which takes the target's place only once it is whole."""
    target = target.resolve()
    try:
        with TemporaryDirectory(prefix=".kiosk-", dir=target.parent) as folder:
            yield Path(folder, "draft")
            keep_private(Path(folder, "draft"))
            Path(folder, "draft").replace(target)
    except OSError as error:
        raise KioskError(f"{target}: cannot be written: {error.strerror}") from error


def one_line(text: str) -> str:
    """Without line breaks or a terminal's control codes, which a visitor can type."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def warn(message: str) -> None:
    print(f"kiosk: {one_line(message)}", file=sys.stderr, flush=True)


def describe(entry: Input) -> str:
    """What was heard and what came of it."""
    direction = "" if entry.azimuth is None else f" at {entry.azimuth:.0f} degrees"
    words = f' "{entry.text}"' if entry.text else ""
    outcome = (entry.reply or "(silence)") if entry.accepted else f"(ignored: {entry.reason})"
    return f"{entry.sound or entry.source}{direction}{words} -> {outcome}"
