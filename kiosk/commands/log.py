"""`kiosk log`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, DataOption, JsonOption, existing
from kiosk.output import describe, results

CaptureOption = Annotated[
    tuple[str, Path] | None,
    typer.Option(metavar="ID FILE", help="Instead, save what the microphones delivered for one input, as a WAV file."),
]


def log(data: DataOption = DEFAULT_DATA, capture: CaptureOption = None, as_json: JsonOption = False) -> None:
    """Print the logged inputs, oldest first."""
    from logs_db.database import Database
    from logs_db.inputs import find_input, read_inputs

    database = Database(existing(data))
    if capture:
        import soundfile

        from logs_db.audio import read_capture

        input_id, target = capture
        audio, rate = read_capture(database, find_input(database, input_id))
        with target.open("xb") as file:
            soundfile.write(file, audio, rate, "PCM_24", format="wav")
        return
    with results(as_json) as show:
        for entry in read_inputs(database):
            show(vars(entry), f"{entry.logged_at.astimezone():%Y-%m-%d %H:%M:%S}  {describe(entry)}")
