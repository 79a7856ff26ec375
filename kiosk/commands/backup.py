"""`kiosk backup`"""

import signal
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, DataOption, JsonOption, existing
from kiosk.errors import KioskError
from kiosk.output import counted, results, warn
from kiosk.paths import ASSETS

SiteOption = Annotated[
    Path | None,
    typer.Option("--site", metavar="DIR", show_default="the one in the settings", help="The site's folder."),
]


def backup(
    target: Annotated[Path, typer.Argument(help="NAME.tar, or a folder to put a dated file in.")],
    data: DataOption = DEFAULT_DATA,
    site: SiteOption = None,
    replace: Annotated[bool, typer.Option("--replace", help="Write over a file of that name.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Save the log, its audio, the models, the settings and the site in one file. The kiosk may be running."""
    from kiosk.backups.saving import save_backup
    from kiosk.settings import load_settings

    if target.is_dir():
        target /= f"kiosk-backup-{datetime.now():%Y-%m-%d-%H%M%S}.tar"
    if target.exists() and not (replace and target.is_file()):
        raise KioskError(f"{target}: already exists; choose another name, or give --replace for a file")
    if site and not site.is_dir():
        raise KioskError(f"{site}: no such site folder")
    site = site or load_settings(existing(data)).site
    if site and not site.is_dir():
        warn(f"{site}: the site's folder is gone, so the backup will lack it")
    own_site = site if site and not site.resolve().is_relative_to(ASSETS.resolve()) else None
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the draft is removed
    with results(as_json) as show:
        saved = save_backup(existing(data), own_site, target, warn)
        held = f"{counted(saved.inputs, 'input')} and {counted(saved.recordings, 'recording')}"
        summary = f"Saved {held} in {target} ({saved.size / 1e6:,.1f} MB), and checked it."
        summary += f" It lacks {counted(saved.missing, 'recording')} that could not be found." if saved.missing else ""
        show({"file": target, **asdict(saved), "summary": summary}, summary)
