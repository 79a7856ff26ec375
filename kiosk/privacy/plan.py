"""What forgetting a span of time will do, in words for whoever has to agree to it."""

from dataclasses import dataclass

from kiosk.output import counted
from kiosk.privacy.set_aside import damaged_logs
from kiosk.privacy.spans import Span
from logs_db.database import Database
from logs_db.erasing import Extent, measure
from logs_db.erasures import Erasure


@dataclass(frozen=True)
class Plan:
    erasure: Erasure
    extent: Extent
    lines: list[str]  # beforehand
    summary: str  # afterwards


def plan_erasure(database: Database, span: Span, kiosk_id: str | None, author: str) -> Plan:
    erasure = Erasure(kiosk_id=kiosk_id, since=span.since, until=span.until, author=author)
    extent = measure(database, erasure)
    inputs = counted(extent.inputs, "input")
    lines = [f"This erases {inputs} {span}: {extent.recordings:,} with audio, {extent.labelled:,} with labels."]
    if extent.orders:
        lines.append(
            f"The log keeps {counted(extent.orders, 'order')} of that time, without any allergy that was named."
        )
    lines += [
        f"It also deletes {folder}, a damaged log that may hold some."
        for folder in damaged_logs(database.folder, erasure)
    ]
    later = " Each kiosk follows when it next syncs." if database.central else ""
    return Plan(erasure, extent, lines, f"Erased {inputs} {span}.{later} Earlier backups and exports are not changed.")
