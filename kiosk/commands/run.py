"""`kiosk run`"""

from typing import Annotated

import typer

from kiosk.commands.options import (
    DEFAULT_DATA,
    ArrayOption,
    DataOption,
    MicrophoneOption,
    PipelineOption,
    Recognizer,
    RecognizerOption,
    SiteOption,
    SpeakerOption,
)
from kiosk.paths import DEMO_SITE

InputOption = Annotated[
    str | None, typer.Option("--input", metavar="FILE", help="Hear this recording instead of the microphone.")
]
WindowOption = Annotated[bool, typer.Option(help="Without a window, lines on standard input count as typed.")]


def run(
    site: SiteOption = DEMO_SITE,
    data: DataOption = DEFAULT_DATA,
    array: ArrayOption = None,
    pipeline: PipelineOption = None,
    recognizer: RecognizerOption = Recognizer.AUTO,
    microphone: MicrophoneOption = None,
    speaker: SpeakerOption = None,
    recording: InputOption = None,
    window: WindowOption = True,
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")] = False,
) -> None:
    """Start the kiosk."""
    from kiosk.running import Choices, run_kiosk

    choices = Choices(site, data, array, pipeline, recognizer.value, microphone, speaker, recording, window, fullscreen)
    raise typer.Exit(run_kiosk(choices))
