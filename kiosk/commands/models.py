"""`kiosk models`"""

from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, DataOption, JsonOption, existing
from kiosk.errors import KioskError
from kiosk.output import results


def models(
    data: DataOption = DEFAULT_DATA,
    back: Annotated[bool, typer.Option("--roll-back", help="Return to the version before the one in use.")] = False,
    use: Annotated[
        str | None, typer.Option(metavar="VERSION", help='Switch to it: the beginning of its name, or "shipped".')
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the versions of the models, roll back, or choose one. A running kiosk follows."""
    from kiosk.learning.versions import list_versions, roll_back, use_version

    existing(data)
    if back and use is not None:
        raise KioskError("give either --roll-back or --use, not both")
    if back:
        roll_back(data)
    elif use is not None:
        use_version(data, use)
    with results(as_json) as show:
        for version in list_versions(data):
            made = f"{version.made.astimezone():%Y-%m-%d %H:%M}" if version.made else ""
            show(
                vars(version), f"{'in use' if version.current else '':6}  {version.name}  {made:16}  {version.summary}"
            )
