"""`kiosk init`: a new site to edit."""

import json
import shutil
from pathlib import Path
from typing import Annotated

import typer

from kiosk import paths
from kiosk.errors import KioskError


def init(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    name: Annotated[str | None, typer.Option(help="The name of the place. Default: the folder's.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Start from the whole demo site.")] = False,
) -> None:
    """Start a site: settings, a few answers and a small menu, ready to edit."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise KioskError(f"{folder}: already exists and is not an empty folder; choose another name")
    template = paths.DEMO_SITE if demo else paths.DEMO_SITE.with_name("starter")
    # File by file, since installed assets may be read-only and their copies must not be.
    for source in filter(Path.is_file, template.rglob("*")):
        target = folder / source.relative_to(template)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        if target.suffix == ".csv":  # Excel takes a CSV file for UTF-8 only by its byte order mark
            target.write_text(source.read_text(encoding="utf-8"), encoding="utf-8-sig")
    if name or not demo:
        settings = folder / "site.toml"
        _, rest = settings.read_text(encoding="utf-8").split("\n", 1)
        quoted = json.dumps((name or "").strip() or folder.resolve().name, ensure_ascii=False)
        settings.write_text(f"name = {quoted}\n{rest}", encoding="utf-8")
    print(f"Started a site in {folder}. Edit answers.csv, menu.csv and site.toml there, then try it:")
    print("\n".join(f'  kiosk {command} --site "{folder}"' for command in ("check", "ask", "run")))
