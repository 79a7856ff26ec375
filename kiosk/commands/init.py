"""`kiosk init`: a new site to edit."""

import json
from pathlib import Path
from typing import Annotated

import typer

from dialogue.templates import copy_site
from kiosk import paths


def init(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    name: Annotated[str | None, typer.Option(help="The name of the place. Default: the folder's.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Start from the whole demo site.")] = False,
) -> None:
    """Start a site: settings, a few answers and a small menu, ready to edit."""
    copy_site(paths.DEMO_SITE if demo else paths.DEMO_SITE.with_name("starter"), folder)
    if name or not demo:
        settings = folder / "site.toml"
        _, rest = settings.read_text(encoding="utf-8").split("\n", 1)
        quoted = json.dumps((name or "").strip() or folder.resolve().name, ensure_ascii=False)
        settings.write_text(f"name = {quoted}\n{rest}", encoding="utf-8")
    print(f"Started a site in {folder}. Edit answers.csv, menu.csv and site.toml there, then try it:")
    print("\n".join(f'  kiosk {command} --site "{folder}"' for command in ("check", "ask", "run")))
