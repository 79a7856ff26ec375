"""The options that several commands share. Like every command module, it imports nothing heavy."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kiosk.paths import default_data


class Recognizer(StrEnum):
    AUTO = "auto"
    MFT = "mft"
    NEURAL = "neural"


DEFAULT_DATA = default_data()

SiteOption = Annotated[Path, typer.Option("--site", metavar="DIR", show_default="the demo", help="The site's folder.")]
DataOption = Annotated[Path, typer.Option("--data", metavar="DIR", help="Where the log and retrained models are kept.")]
ArrayOption = Annotated[
    str | None, typer.Option("--array", metavar="NAME|FILE", help="A microphone array: a preset or an array file.")
]
RecognizerOption = Annotated[Recognizer, typer.Option("--recognizer", help="Which recognition passes to use.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON lines and nothing else.")]
