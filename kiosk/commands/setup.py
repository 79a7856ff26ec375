"""`kiosk setup`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, ArrayOption, DataOption, MicrophoneOption, SpeakerOption


def setup(
    data: DataOption = DEFAULT_DATA,
    name: Annotated[str | None, typer.Option(help="What the console and alerts call this kiosk.")] = None,
    site: Annotated[str | None, typer.Option(metavar="DIR", help="The site's folder.")] = None,
    array: ArrayOption = None,
    microphone: MicrophoneOption = None,
    speaker: SpeakerOption = None,
    gain: Annotated[float | None, typer.Option(metavar="DB", help="For the microphone, from -30 to 30.")] = None,
    volume: Annotated[int | None, typer.Option(metavar="PERCENT", help="For the voice, from 1 to 100.")] = None,
    pin: Annotated[
        bool | None, typer.Option("--pin/--no-pin", help="Read a new PIN from standard input, or have none.")
    ] = None,
    retention: Annotated[
        str | None, typer.Option(metavar="DAYS|forever", help="After how long what visitors said is deleted.")
    ] = None,
    audio: Annotated[bool | None, typer.Option("--audio/--no-audio", help="Log the sound, or only the words.")] = None,
    alert_webhook: Annotated[str | None, typer.Option(metavar="URL", help="Where faults are reported.")] = None,
    central: Annotated[str | None, typer.Option(metavar="URL", help="The fleet's PostgreSQL database.")] = None,
    units: Annotated[
        Path | None, typer.Option(metavar="DIR", show_default="DATA/systemd", help="Where the systemd units go.")
    ] = None,
) -> None:
    """Choose this kiosk's settings, and write the units that start it at power-on.

    It asks, unless an option other than --data is given: then it changes only that. "none" takes a choice back.
    """
    from kiosk.setup.session import set_up

    given = {"name": name, "site": site, "array": array, "microphone": microphone, "speaker": speaker, "gain": gain}
    given |= {"volume": volume, "retention_days": retention, "log_audio": audio}
    given |= {"alert_webhook": alert_webhook, "central": central}
    set_up(data, {setting: value for setting, value in given.items() if value is not None}, pin, units)
