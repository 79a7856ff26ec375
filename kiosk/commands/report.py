"""`kiosk report`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, CentralOption, DataOption, JsonOption, open_log
from kiosk.errors import KioskError
from kiosk.output import drafted, results


def report(
    file: Annotated[Path, typer.Argument(help="The HTML file to write.")] = Path("kiosk-report.html"),
    data: DataOption = DEFAULT_DATA,
    central: CentralOption = False,
    days: Annotated[int | None, typer.Option(min=1, max=36_500, help="Only this many days, up to today.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the console's dashboard as one HTML file."""
    if file.suffix.lower() not in (".html", ".htm"):
        raise KioskError(f"{file}: the report's name must end in .html")
    from kiosk.report.page import render_report
    from logs_db.records import first_moment

    with results(as_json) as show:
        database = open_log(data, central)
        with drafted(file) as draft:
            draft.write_text(render_report(database, first_moment(days)), encoding="utf-8")
        show({"file": file}, f"Wrote {file}")
