"""`kiosk run`"""

import gc
from typing import Annotated

import typer

from kiosk.commands.chosen_site import SiteOption
from kiosk.commands.options import (
    DEFAULT_DATA,
    ArrayOption,
    DataOption,
    Features,
    FeaturesOption,
    MicrophoneOption,
    PipelineOption,
    Recognizer,
    RecognizerOption,
    SpeakerOption,
)

InputOption = Annotated[
    str | None, typer.Option("--input", metavar="FILE", help="Hear this recording instead of the microphone.")
]
WindowOption = Annotated[bool, typer.Option(help="Without a window, lines on standard input count as typed.")]


def run(
    site: SiteOption = None,
    data: DataOption = DEFAULT_DATA,
    array: ArrayOption = None,
    pipeline: PipelineOption = None,
    recognizer: RecognizerOption = Recognizer.AUTO,
    rejector: FeaturesOption = Features.AUTO,
    microphone: MicrophoneOption = None,
    speaker: SpeakerOption = None,
    recording: InputOption = None,
    window: WindowOption = True,
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")] = False,
) -> None:
    """Start the kiosk."""
    gc.disable()  # an eighth of the start-up, for no garbage; `run_kiosk` turns it on again
    from audition.hearing import Choices
    from kiosk.running import Setup, run_kiosk

    hearing = Choices(recognizer.value, rejector=rejector.value)
    setup = Setup(site, data, array, pipeline, hearing, microphone, speaker, recording, window, fullscreen)
    raise typer.Exit(run_kiosk(setup))
