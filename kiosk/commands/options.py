"""The options that several commands share. Like every command module, it imports nothing heavy."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.errors import KioskError
from kiosk.paths import default_data

if TYPE_CHECKING:
    from logs_db.database import Database


class Recognizer(StrEnum):
    AUTO = "auto"
    MFT = "mft"
    NEURAL = "neural"


class Features(StrEnum):
    AUTO = "auto"
    NETWORK = "network"
    PAPER = "paper"


class PipelineName(StrEnum):
    DEFAULT = "default"
    TAKAHASHI = "takahashi"
    GOMEZ = "gomez"


DEFAULT_DATA = default_data()

DataOption = Annotated[Path, typer.Option("--data", metavar="DIR", help="Where the log and retrained models are kept.")]
CentralOption = Annotated[
    bool, typer.Option("--central", help="Work on the fleet's central database instead of this machine's log.")
]
ArrayOption = Annotated[
    str | None, typer.Option("--array", metavar="NAME|FILE", help="A microphone array: a preset or an array file.")
]
PipelineOption = Annotated[
    PipelineName | None, typer.Option("--pipeline", help="The array's front end: the best, or one paper's.")
]
MicrophoneOption = Annotated[
    str | None, typer.Option("--microphone", metavar="NAME", help="The input device, by any part of its name.")
]
SpeakerOption = Annotated[
    str | None, typer.Option("--speaker", metavar="NAME", help="The output device, by any part of its name.")
]
RecognizerOption = Annotated[Recognizer, typer.Option("--recognizer", help="Which recognition passes to use.")]
FeaturesOption = Annotated[
    Features, typer.Option(help="What the five mixtures judge: the best at hand, what needs no download, or MFCC.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON lines and nothing else.")]


def existing(data: Path) -> Path:
    """A mistyped folder would look like a kiosk that nobody has used."""
    if data != DEFAULT_DATA and not data.is_dir():
        raise KioskError(f"{data}: no such data folder; give the one that `kiosk run` uses")
    return data


def open_log(data: Path, central: bool) -> Database:
    """The data folder's own log, or the central database that its settings name."""
    if central:
        from kiosk.fleet.connecting import open_central

        return open_central(existing(data))
    from logs_db.database import Database

    return Database(existing(data))
