"""The `--site` option, which falls back on the site that `kiosk setup` saved."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.paths import DEMO_SITE

SiteOption = Annotated[
    Path | None,
    typer.Option("--site", metavar="DIR", show_default="the saved one, or the demo", help="The site's folder."),
]


def chosen_site(given: Path | None, data: Path) -> Path:
    from kiosk.settings import load_settings

    return given or load_settings(data).site or DEMO_SITE
