"""`kiosk fetch`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.chosen_site import SiteOption, chosen_site
from kiosk.commands.options import DEFAULT_DATA, DataOption
from kiosk.errors import KioskError

ToOption = Annotated[Path | None, typer.Option("--to", metavar="FILE", help="Also pack them into this file.")]
FromOption = Annotated[
    Path | None, typer.Option("--from", metavar="FILE", help="Take them from such a file, with no network.")
]


def fetch(
    site: SiteOption = None, data: DataOption = DEFAULT_DATA, target: ToOption = None, source: FromOption = None
) -> None:
    """Download the models that a site needs, or carry them to a kiosk that has no network."""
    from dialogue.site import load_site
    from kiosk.setup import downloads

    if target and target.exists():
        raise KioskError(f"{target}: exists already; name a new file")
    loaded = load_site(chosen_site(site, data))
    if source:
        downloads.stay_offline()
        downloads.unpack(source)
    files = downloads.fetch_all(loaded)
    print(
        f"The models for {loaded.name} are here, and work ({sum(file.stat().st_size for file in files) // 10**6} MB)."
    )
    if target:
        downloads.pack(files, target)
        print(f"Wrote {target}. On the kiosk, run `kiosk fetch --from` with it.")
