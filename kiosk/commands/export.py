"""`kiosk export`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, CentralOption, DataOption, JsonOption, open_log
from kiosk.errors import KioskError
from kiosk.output import drafted, results, warn


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    KALDI = "kaldi"


_ENDINGS = {".csv": Format.CSV, ".jsonl": Format.JSONL, "": Format.KALDI}


def export(
    target: Annotated[Path, typer.Argument(help="NAME.csv, NAME.jsonl, or a new folder for Kaldi.")],
    data: DataOption = DEFAULT_DATA,
    central: CentralOption = False,
    kind: Annotated[Format | None, typer.Option("--format", help="Default: by the name's ending.")] = None,
    labelled: Annotated[bool, typer.Option("--labelled", help="Only inputs that have a label.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Write over a file of that name.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write the log with its labels as CSV, JSON Lines, or a Kaldi data folder with the audio."""
    from logs_db.export import read_all, write_csv, write_json_lines, write_kaldi

    if (kind := kind or _ENDINGS.get(target.suffix.lower())) is None:
        raise KioskError(f"{target}: end the name in .csv or .jsonl, or give --format")
    if kind is Format.KALDI and target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise KioskError(f"{target}: already exists and is not an empty folder; choose another name")
    if kind is not Format.KALDI and target.exists() and not (replace and target.is_file()):
        raise KioskError(f"{target}: already exists; choose another name, or give --replace for a file")
    database = open_log(data, central)
    items = read_all(database, labelled)
    with results(as_json) as show:
        with drafted(target) as draft:
            if kind is Format.KALDI:
                count = write_kaldi(database, items, draft, target, warn)
            else:
                count = (write_csv if kind is Format.CSV else write_json_lines)(database, items, draft)
        summary = f"Wrote {count:,} inputs to {target}."
        show({"inputs": count, "file": target, "summary": summary}, summary)
