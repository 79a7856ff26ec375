"""`kiosk check`: what is wrong with a site, by file and row."""

import typer

from kiosk import paths
from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.options import DEFAULT_DATA, DataOption, JsonOption, existing
from kiosk.output import results


def check(site: SiteOption = None, data: DataOption = DEFAULT_DATA, as_json: JsonOption = False) -> None:
    """Look for duplicate or confusable questions, missing pages and menu names that sound alike."""
    from dialogue.check import check_site
    from dialogue.site import load_site

    with results(as_json) as show:
        loaded = load_site(chosen_site(site, existing(data)))
        problems = list(check_site(loaded, paths.cache()))
        for problem in problems:
            show({"problem": problem}, problem)
        counts = {"answers": len(loaded.answers), "items": len(loaded.menu.items), "problems": len(problems)}
        show(counts, f"{loaded.name}: " + ", ".join(f"{what}: {count}" for what, count in counts.items()))
    if problems:
        raise typer.Exit(1)
