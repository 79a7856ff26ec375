"""`kiosk fetch`"""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, DataOption
from kiosk.commands.setup import ChosenSiteOption
from kiosk.errors import KioskError
from kiosk.paths import DEMO_SITE

ToOption = Annotated[Path | None, typer.Option("--to", metavar="FILE", help="Also pack them into this file.")]
FromOption = Annotated[
    Path | None, typer.Option("--from", metavar="FILE", help="Take them from such a file, with no network.")
]


def fetch(
    site: ChosenSiteOption = None, data: DataOption = DEFAULT_DATA, target: ToOption = None, source: FromOption = None
) -> None:
    """Download the models that a site needs, or carry them to a kiosk that has no network."""
    from dialogue.site import load_site
    from kiosk.settings import load_settings
    from kiosk.setup import downloads

    if target and target.exists():
        raise KioskError(f"{target}: exists already; name a new file")
    loaded = load_site(site or load_settings(data).site or DEMO_SITE)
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
