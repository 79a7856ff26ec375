"""`kiosk sync`"""

from typing import Annotated

import typer

from kiosk.commands.options import DEFAULT_DATA, DataOption, JsonOption, open_log
from kiosk.output import results, warn

_UPGRADE = "Bring the central database to this version's schema. Older kiosks then cannot sync until upgraded."
_UP = {"inputs": "inputs", "recordings": "recordings", "orders": "orders", "labels up": "labels"}
_UP |= {"erasures up": "erasures"}
_DOWN = {"labels down": "labels", "erasures down": "erasures"}


def sync(
    data: DataOption = DEFAULT_DATA,
    upgrade: Annotated[bool, typer.Option("--upgrade", help=_UPGRADE)] = False,
    as_json: JsonOption = False,
) -> None:
    """Exchange with the fleet's central database. A running kiosk does so by itself."""
    from kiosk.fleet.syncing import sync_kiosk

    with results(as_json) as show:
        outcome = sync_kiosk(open_log(data, central=False), upgrade)
        moved = outcome.moved
        if moved["unreadable"]:
            warn(f"{moved['unreadable']:,} audio files could not be read; their inputs went up without them")
        sent, received = (
            ", ".join(
                f"{moved[kind]:,} {noun[: -1 if moved[kind] == 1 else None]}" for kind, noun in way if moved[kind]
            )
            for way in (_UP.items(), _DOWN.items())
        )
        summary = f"Sent {sent or 'nothing new'}; received {received or 'nothing new'}."
        summary += f" The kiosk now uses version {outcome.version}." if outcome.version else ""
        counts = {kind.replace(" ", "_"): moved[kind] for kind in (*_UP, *_DOWN, "unreadable")}
        show({**counts, "version": outcome.version, "summary": summary}, summary)
