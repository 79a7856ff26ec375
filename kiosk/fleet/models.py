"""Approving a model version for a fleet, and following what was approved."""

import shutil
from functools import partial
from pathlib import Path

from audition.errors import AuditionError
from kiosk.errors import KioskError
from kiosk.learning import versions
from kiosk.learning.unlearning import unlearn, unlearn_approved
from logs_db import approvals
from logs_db.approvals import Approval
from logs_db.database import Database
from logs_db.files import write_privately

_FOLLOWED, _ARRIVING = "followed", ".arriving"


def approve(central: Database, name: str, author: str) -> versions.Version:
    """One of the versions in `central.folder`."""
    unlearn(central)
    with versions.changing(central.folder):
        version = versions.switch_to(central.folder, name)  # which refuses a damaged one
        approval = Approval(version=version.name, base=version.base, author=author)
        folders = {each: versions.find_version(central.folder, each).folder for each in approval.versions}
        approvals.approve(central, approval, folders)
        write_privately(central.folder / "models" / _FOLLOWED, approval.id)
    unlearn_approved(central)  # an erasure may have come meanwhile
    return version


def roll_back_fleet(central: Database, author: str) -> versions.Version:
    """To what was approved before the present version first was."""
    history = approvals.approved_versions(central)
    if not history:
        raise KioskError("no version has been approved, so there is nothing to roll back")
    return approve(central, [versions.SHIPPED, *history][history.index(history[-1])], author)


def approved_version(central: Database) -> str | None:
    """It is fetched into `central.folder` if it was approved on another machine."""
    follow_approval(central, central)
    approval = approvals.latest_approval(central)
    return approval.version if approval else None


def follow_approval(central: Database, log: Database) -> str | None:
    """Switch the log's folder to a newly approved version, and return its name. Each approval is followed once, so
    that a roll-back or a retraining here stands until the next."""
    data = log.folder
    approval, mark = approvals.latest_approval(central), data / "models" / _FOLLOWED
    if approval is None or (mark.exists() and mark.read_bytes() == approval.id.encode()):
        return None
    with versions.changing(data):
        held = {version.name: version.folder for version in versions.list_versions(data)}
        for name in approval.versions:
            if name not in held or _hash(held[name]) != name:
                _fetch(central, data, name)
        shutil.rmtree(data / "models" / _ARRIVING, ignore_errors=True)
        unlearn(log)
        versions.switch_to(data, approval.version)
        write_privately(mark, approval.id)
    return approval.version


def _fetch(central: Database, data: Path, name: str) -> None:
    folder = data / "models" / _ARRIVING / name
    approvals.download(central, name, folder)
    if _hash(folder) != name:
        raise KioskError(f"the approved version {name} is damaged, or needs a newer kiosk, and is not used")
    versions.add_version(data, partial(shutil.copytree, folder, dirs_exist_ok=True))


def _hash(folder: Path) -> str | None:
    try:
        return versions.hash_of(folder)
    except AuditionError:
        return None
