"""`kiosk models`"""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, CentralOption, DataOption, JsonOption, existing, open_log
from kiosk.errors import KioskError
from kiosk.output import results


def models(
    data: DataOption = DEFAULT_DATA,
    central: CentralOption = False,
    back: Annotated[bool, typer.Option("--roll-back", help="Return to the version before the one in use.")] = False,
    use: Annotated[
        str | None, typer.Option(metavar="VERSION", help='Switch to it: the beginning of its name, or "shipped".')
    ] = None,
    approve: Annotated[
        str | None, typer.Option(metavar="VERSION", help="With --central: have every kiosk switch to it.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the versions of the models, roll back, or choose one. A running kiosk follows."""
    from kiosk.learning.versions import list_versions, roll_back, use_version
    from logs_db.records import local_minute

    existing(data)
    if (use if central else approve) is not None:
        raise KioskError("--approve goes with --central, and --use without it")
    if back and (use, approve) != (None, None):
        raise KioskError(f"give either --roll-back or --{'approve' if central else 'use'}, not both")
    approved = None
    if central:
        data, approved = _change_fleet(data, back, approve)
    elif back:
        roll_back(data)
    elif use is not None:
        use_version(data, use)
    with results(as_json) as show:
        for version in list_versions(data):
            made = local_minute(version.made) if version.made else ""
            marks = {"approved": version.name == approved} if central else {}
            mark = f"{'approved' * marks['approved']:8}" if central else f"{'in use' * version.current:6}"
            show(vars(version) | marks, f"{mark}  {version.name}  {made:16}  {version.summary}")


def _change_fleet(data: Path, back: bool, name: str | None) -> tuple[Path, str | None]:
    """Returns the folder of the central versions, and the one that is approved."""
    from kiosk.fleet.models import approve, approved_version, roll_back_fleet

    central = open_log(data, central=True)
    if back:
        roll_back_fleet(central, getpass.getuser())
    elif name is not None:
        approve(central, name, getpass.getuser())
    return central.folder, approved_version(central)
