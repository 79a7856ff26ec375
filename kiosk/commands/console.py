"""`kiosk console`"""

from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, CentralOption, DataOption, SiteOption, existing, open_log
from kiosk.paths import DEMO_SITE

IconOption = Annotated[bool, typer.Option("--install-icon", help="Instead, make a desktop icon that opens it so.")]


def console(
    site: SiteOption = DEMO_SITE,
    data: DataOption = DEFAULT_DATA,
    central: CentralOption = False,
    icon: IconOption = False,
) -> None:
    """Open the operator's console: label inputs, edit the site, see the figures and retrain."""
    if icon:
        from dialogue.site import load_site
        from kiosk.console.icon import install_icon

        for path in install_icon(load_site(site).folder, existing(data), central):
            print(f"Wrote {path}")
        return
    from kiosk.console.window import show_console

    raise typer.Exit(show_console(site, lambda: open_log(data, central)))
