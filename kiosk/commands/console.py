"""`kiosk console`"""

from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, DataOption, SiteOption, existing
from kiosk.paths import DEMO_SITE

IconOption = Annotated[bool, typer.Option("--install-icon", help="Instead, make a desktop icon that opens it so.")]


def console(site: SiteOption = DEMO_SITE, data: DataOption = DEFAULT_DATA, icon: IconOption = False) -> None:
    """Open the operator's console: label inputs, edit the site, see the figures and retrain."""
    if icon:
        from dialogue.site import load_site
        from kiosk.console.icon import install_icon

        for path in install_icon(load_site(site).folder, existing(data)):
            print(f"Wrote {path}")
        return
    from kiosk.console.window import show_console
    from logs_db.database import Database

    raise typer.Exit(show_console(site, lambda: Database(existing(data))))
