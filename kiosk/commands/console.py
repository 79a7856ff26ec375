"""`kiosk console`"""

from typing import Annotated

import typer

from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.options import DEFAULT_DATA, CentralOption, DataOption, existing, open_log

IconOption = Annotated[bool, typer.Option("--install-icon", help="Instead, make a desktop icon that opens it so.")]


def console(
    site: SiteOption = None,
    data: DataOption = DEFAULT_DATA,
    central: CentralOption = False,
    icon: IconOption = False,
) -> None:
    """Open the operator's console: label inputs, edit the site, see the figures and retrain."""
    folder = chosen_site(site, data)
    if icon:
        from dialogue.site import load_site
        from kiosk.console.icon import install_icon

        load_site(folder)
        for path in install_icon(site, existing(data), central):
            print(f"Wrote {path}")
        return
    from kiosk.console.window import show_console

    raise typer.Exit(show_console(folder, lambda: open_log(data, central)))
