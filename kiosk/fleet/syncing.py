"""One sync of a kiosk: its log, and then its models."""

import hashlib
import socket
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from kiosk.fleet.connecting import central_url
from kiosk.fleet.lock import sole_sync
from kiosk.fleet.models import follow_approval
from kiosk.learning.unlearning import unlearn_approved
from kiosk.learning.versions import SHIPPED
from kiosk.paths import SHIPPED_MODELS, models_folder
from kiosk.privacy.forgetting import finish_erasures
from kiosk.settings import load_settings
from logs_db.central import PATIENCE, Central
from logs_db.database import Database
from logs_db.erasures import unfinished
from logs_db.sync.exchange import client_name, exchange
from logs_db.sync.roll_call import Caller

_BOOT = Path("/proc/sys/kernel/random/boot_id")


@dataclass(frozen=True)
class Outcome:
    moved: Counter[str]
    version: str | None  # that it has switched to


def sync_kiosk(log: Database, upgrade: bool = False, patience: float = PATIENCE) -> Outcome:
    data = log.folder
    url = central_url(data)
    with ExitStack() as stack:
        stack.enter_context(sole_sync(data, patience))
        stack.callback(_finish_erasures, log)  # also those that came before a cut
        central = Central(data, url, patience=patience, upgrade=upgrade, client=client_name(log))
        stack.enter_context(closing(central))
        moved = exchange(log, central, _caller(data), unlearn_approved)
        return Outcome(moved, follow_approval(central, log))


def _finish_erasures(log: Database) -> None:
    if unfinished(log):
        finish_erasures(log)


def _caller(data: Path) -> Caller:
    models = models_folder(data)
    place = socket.gethostname(), data.resolve(), _BOOT.read_text() if _BOOT.exists() else ""
    return Caller(
        name=load_settings(data).name,
        models=SHIPPED if models == SHIPPED_MODELS else models.name,
        place=hashlib.sha256(repr(place).encode()).hexdigest()[:16],
    )
