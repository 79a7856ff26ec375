"""`kiosk log`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, CentralOption, DataOption, JsonOption, open_log
from kiosk.output import describe, results

CaptureOption = Annotated[
    tuple[str, Path] | None,
    typer.Option(metavar="ID FILE", help="Instead, save what the microphones delivered for one input, as a WAV file."),
]


def log(
    data: DataOption = DEFAULT_DATA,
    central: CentralOption = False,
    capture: CaptureOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the logged inputs, oldest first."""
    from logs_db.fleet import read_members
    from logs_db.inputs import find_input, read_inputs

    database = open_log(data, central)
    if capture:
        import soundfile

        from logs_db.audio import read_capture

        input_id, target = capture
        audio, rate = read_capture(database, find_input(database, input_id))
        target.touch(mode=0o600, exist_ok=False)
        with target.open("wb") as file:
            soundfile.write(file, audio, rate, "PCM_24", format="wav")
        return
    with results(as_json) as show:
        names = {member.id: f"{member.name}: " for member in read_members(database)} if central else {}
        for entry in read_inputs(database):
            when = f"{entry.logged_at.astimezone():%Y-%m-%d %H:%M:%S}"
            show(vars(entry), f"{when}  {names.get(entry.kiosk_id, '')}{describe(entry)}")
