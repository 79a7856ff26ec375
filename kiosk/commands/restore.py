"""`kiosk restore`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, DataOption, JsonOption
from kiosk.output import counted, results, warn


def restore(
    backup: Annotated[Path, typer.Argument(help="A file that `kiosk backup` made.")],
    data: DataOption = DEFAULT_DATA,
    check: Annotated[bool, typer.Option("--check", help="Only say whether the backup is whole.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Bring a backup back, while the kiosk is stopped. What the data folder holds now is set aside, not deleted."""
    from kiosk.backups.archive import check_backup
    from kiosk.backups.restoring import restore_backup
    from logs_db.records import local_minute

    with results(as_json) as show:
        if check:
            made = check_backup(backup).made
            summary = f"The backup of {local_minute(made)} is whole."
            show({"made": made, "summary": summary}, summary)
            return
        restored = restore_backup(backup, data, warn)
        made = restored.made.astimezone()
        brought = f"Restored {counted(restored.inputs, 'input')} from the backup of {local_minute(made)}."
        summary = " ".join([brought, *restored.notes])
        show({"made": made, "inputs": restored.inputs, "summary": summary}, summary)
