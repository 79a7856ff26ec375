"""`kiosk board`"""

from typing import Annotated

import typer

from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.options import DEFAULT_DATA, DataOption, existing

FullscreenOption = Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")]


def board(site: SiteOption = None, data: DataOption = DEFAULT_DATA, fullscreen: FullscreenOption = False) -> None:
    """Show the staff the orders and calls for help of a kiosk."""
    from kiosk.board import show_board
    from kiosk.supervision.last_good_site import site_or_last_good
    from logs_db.board import Board
    from logs_db.database import Database

    shown = site_or_last_good(chosen_site(site, data), data)
    raise typer.Exit(show_board(shown, Board(Database(existing(data))), fullscreen))
