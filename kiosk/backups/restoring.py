"""Puts a backup in a data folder's place. It is unpacked and checked apart, and what was there is set aside."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from tarfile import TarInfo

import sqlalchemy as sa

from kiosk.backups.archive import ARRAY, AUDIO, CONTENTS, MODELS, SITE, Header, Reader
from kiosk.errors import KioskError
from kiosk.fleet.lock import sole_sync
from kiosk.learning.versions import changing
from kiosk.privacy.forgetting import erasing_lock, finish_erasures
from kiosk.privacy.set_aside import REPLACED, STAGING
from kiosk.settings import FILE_NAME as SETTINGS
from kiosk.settings import KioskSettings, load_settings, save_settings
from kiosk.supervision.lock import sole_kiosk
from logs_db.database import FILE_NAME as LOG
from logs_db.database import Database, write_lock
from logs_db.erasures import add_erasure
from logs_db.files import flush, open_private, private_folder
from logs_db.salvage import SET_ASIDE
from logs_db.schema import inputs, kiosks
from logs_db.snapshot import is_sound, read_legacy
from logs_db.spool import FOLDER_NAME as SPOOL

_REPORT_EVERY = 5000  # files
_OF_THE_OLD_LOG = (LOG, f"{LOG}-wal", f"{LOG}-shm", SPOOL)


@dataclass(frozen=True)
class Restored:
    made: datetime
    inputs: int
    notes: list[str]


def restore_backup(backup: Path, data: Path, progress: Callable[[str], None]) -> Restored:
    with backup.open("rb") as file, ExitStack() as stack:
        reader = Reader(file, backup)
        stack.enter_context(sole_kiosk(data))
        stack.enter_context(sole_sync(data, patience=0))
        stack.enter_context(erasing_lock(private_folder(data)))
        if (data / MODELS).is_dir():
            stack.enter_context(changing(data))
        staged = data / STAGING
        shutil.rmtree(staged, ignore_errors=True)
        stack.callback(shutil.rmtree, private_folder(staged), ignore_errors=True)
        _unpack(reader, staged, data, progress)
        if not is_sound(staged / LOG):
            raise KioskError(f"{backup}: holds no sound log")
        progress("Erasing what has been forgotten since")
        kept, notes = _honour_earlier_logs(staged, data)
        notes += _settle_settings(staged, data, reader.header)
        os.sync()  # one flush for each of a year's recordings would take hours
        notes += _swap(staged, data)
    return Restored(reader.header.made, kept, notes)


def _unpack(reader: Reader, staged: Path, data: Path, progress: Callable[[str], None]) -> None:
    try:
        for number, (member, pieces) in enumerate(reader.members(), 1):
            path = staged / member.name
            if not path.parent.is_dir():
                private_folder(path.parent)
            _place(member, pieces, path, data / member.name)
            if number % _REPORT_EVERY == 0:
                progress(f"Unpacked {number:,} files")
        if reader.header.models and (staged / MODELS / reader.header.models).is_dir():
            (staged / MODELS / "current").symlink_to(reader.header.models, target_is_directory=True)
    except OSError as error:
        raise KioskError(f"{data}: the backup cannot be unpacked: {error.strerror}; nothing was changed") from error


def _place(member: TarInfo, pieces: Iterator[bytes], path: Path, present: Path) -> None:
    """A recording that the data folder still has is linked, so that a year of audio needs no room twice."""
    first = next(pieces, b"")
    if member.name.startswith(f"{AUDIO}/") and len(first) == member.size:
        with suppress(OSError):
            if present.read_bytes() == first:
                return path.hardlink_to(present)
    path.unlink(missing_ok=True)  # never write through such a link
    with open_private(path) as file:
        file.writelines(chain([first], pieces))
    return os.utime(path, (member.mtime, member.mtime))


def _honour_earlier_logs(staged: Path, data: Path) -> tuple[int, list[str]]:
    """What they erased stays erased, and their sequence numbers stay used. Returns the inputs left, and notes."""
    notes = []
    with closing(Database(staged)) as database:
        for log in (*data.glob(LOG), *data.glob(f"{REPLACED}*/{LOG}"), *data.glob(f"{SET_ASIDE}*/{LOG}")):
            if (legacy := read_legacy(log)) is None:
                notes.append(f"{log} cannot be read, so repeat any `kiosk forget` that came after this backup.")
                continue
            with database.writing() as connection:
                for erasure in legacy[0]:
                    add_erasure(connection, erasure)
                connection.execute(kiosks.update().values(last_sequence=sa.func.max(kiosks.c.last_sequence, legacy[1])))
        finish_erasures(database)
        with database.reading() as connection:
            return connection.scalar(sa.select(sa.func.count()).select_from(inputs)) or 0, notes


def _settle_settings(staged: Path, data: Path, header: Header) -> list[str]:
    """The backup's, except where this machine has since got a PIN or made a promise to visitors."""
    present = KioskSettings()
    with suppress(KioskError):  # a damaged file is one more reason to restore
        present = load_settings(data)
    if not (staged / SETTINGS).exists() and present.model_fields_set:
        shutil.copy(data / SETTINGS, staged)
    saved, notes = load_settings(staged), []
    changes: dict[str, object] = {}
    if present.pin_hash:
        changes["pin_hash"] = present.pin_hash
    if present.model_fields_set and present.retention_days != saved.retention_days:
        changes["retention_days"] = present.retention_days
        notes.append("The retention period stays as this machine has it; the backup had another.")
    if not present.log_audio:
        changes["log_audio"] = False
    if saved.array == str(header.data / ARRAY):
        changes["array"] = str(data.resolve() / ARRAY)
    if (staged / SITE).is_dir():
        copy = data.resolve() / SITE
        if saved.site and saved.site.is_dir() and saved.site != copy:
            notes.append(f"The site {saved.site} is left as it is; the backup's copy of it is in {copy}.")
        else:
            changes["site"] = copy
            notes.append(f"The site is now in {copy}.")
    elif saved.site == data.resolve() / SITE and saved.site.is_dir():
        shutil.copytree(saved.site, staged / SITE)
    if changes:
        save_settings(staged, **changes)
    return notes


def _swap(staged: Path, data: Path) -> list[str]:
    """The old log goes first and the new one comes last, so that no log ever stands beside the wrong audio."""
    used = (data / LOG).exists() or (data / AUDIO).exists()
    kind = SET_ASIDE if used and not is_sound(data / LOG) else REPLACED
    leaving = [data / name for name in dict.fromkeys((*_OF_THE_OLD_LOG, *CONTENTS)) if os.path.lexists(data / name)]
    stamp = f"{kind}{datetime.now():%Y%m%d-%H%M%S}"
    aside = next(folder for n in count() if not (folder := data / f"{stamp}{f'-{n}' if n else ''}").exists())
    with write_lock(data):
        for path in leaving:
            path.rename(private_folder(aside) / path.name)
        for name in CONTENTS:
            with suppress(FileNotFoundError):
                (staged / name).rename(data / name)
        flush(data)
    return [f"What was there before is in {aside}; delete that once all is well."] if leaving else []
