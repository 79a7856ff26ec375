"""`kiosk replay`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.options import (
    DEFAULT_DATA,
    ArrayOption,
    DataOption,
    Features,
    FeaturesOption,
    JsonOption,
    PipelineOption,
    Recognizer,
    RecognizerOption,
)
from kiosk.output import describe, results

DumpOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Save each file's tracks, features and masks.")]


def replay(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Recordings; each is a new visit.")],
    site: SiteOption = None,
    data: DataOption = DEFAULT_DATA,
    array: ArrayOption = None,
    pipeline: PipelineOption = None,
    recognizer: RecognizerOption = Recognizer.AUTO,
    rejector: FeaturesOption = Features.AUTO,
    dump: DumpOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run recordings through the kiosk, silently and at full speed."""
    from dialogue.site import load_site
    from kiosk.microphones import resolve

    loaded = load_site(chosen_site(site, data))
    microphones = resolve(array, loaded, pipeline)
    for file in files:
        microphones.check_recording(file)

    from audition.hearing import Choices
    from kiosk.engine.content import content_builder
    from kiosk.engine.replay import replay_file
    from kiosk.engine.scribe import Scribe
    from kiosk.settings import load_settings
    from logs_db.database import Database
    from logs_db.records import Input

    with results(as_json) as show:

        def logged(entry: Input) -> None:
            show(vars(entry), f"{entry.file} {entry.start:.2f}-{entry.end:.2f} s  {describe(entry)}")

        scribe = Scribe(Database(data), load_settings(data).log_audio)
        content = content_builder(data, Choices(recognizer.value, rejector=rejector.value), microphones)(loaded)
        stems = [Path(file).stem for file in files]
        for position, (file, stem) in enumerate(zip(files, stems, strict=True), 1):
            stream = microphones.stream("replay", file, data)
            if dump:
                folder = dump / (stem if stems.count(stem) == 1 else f"{stem}-{position}")
                stream = stream.dumped_to(folder, content.hearing.models.scoring.masks)
            replay_file(file, content, stream, scribe, logged)
