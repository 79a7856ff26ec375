"""Makes a backup, also while the kiosk runs."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from kiosk.backups.archive import AUDIO, MODELS, SITE, SMALL_FILES, VERSION, Header, Writer, check_backup
from kiosk.errors import KioskError
from kiosk.output import drafted
from logs_db.database import FILE_NAME as LOG
from logs_db.database import Database
from logs_db.files import flush, open_private
from logs_db.records import now
from logs_db.snapshot import Snapshot, snapshot

_REPORT_EVERY = 5000  # recordings


@dataclass(frozen=True)
class Saved:
    inputs: int
    recordings: int
    missing: int  # recordings that the log named, but that were gone or could not be read
    size: int  # bytes


def save_backup(data: Path, site: Path | None, target: Path, progress: Callable[[str], None]) -> Saved:
    """`target` appears only once it has been read back and found whole."""
    if not (data / LOG).is_file():
        raise KioskError(f"{data}: holds no log to back up")
    for folder in filter(None, (data, site)):
        if target.resolve().is_relative_to(folder.resolve()):
            raise KioskError(f"{target}: lies inside {folder}; a backup belongs elsewhere, best on another disk")
    current = data / MODELS / "current"
    link = str(current.readlink()) if current.is_symlink() else ""
    linked = link if re.fullmatch(VERSION, link) else None  # a link to anywhere else is copied as a folder
    header = Header(made=now(), data=data.resolve(), models=linked)
    with closing(Database(data)) as database, drafted(target) as draft:
        copy = draft.with_name(LOG)  # not in the data folder, whose disk may be nearly full
        with open_private(draft) as file:
            writer = Writer(file, header)
            with snapshot(database, copy) as log:
                recordings, missing = _add_audio(writer, log, data, progress)
                for name, path in _other_files(data, site, linked):
                    with _opened(path) as source:
                        writer.add(name, source)
            with copy.open("rb") as source:
                writer.add(LOG, source)
            writer.seal()
            file.flush()
            os.fsync(file.fileno())
            with suppress(AttributeError):  # so that the check reads the disk, where the system allows that
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        progress("Checking the backup")
        check_backup(draft)
    flush(target.resolve().parent)
    return Saved(log.inputs, recordings, missing, target.stat().st_size)


def _add_audio(writer: Writer, log: Snapshot, data: Path, progress: Callable[[str], None]) -> tuple[int, int]:
    """One lost file must not cost the whole backup."""
    added = missing = 0
    for relative in log.audio():
        try:
            source = (data / relative).open("rb") if relative.startswith(f"{AUDIO}/") else None
        except OSError:
            source = None
        if source is None:
            log.lose(relative)
            missing += 1
            continue
        with source:
            writer.add(relative, source)
        added += 1
        if added % _REPORT_EVERY == 0:
            progress(f"Copied {added:,} recordings")
    return added, missing


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:  # or it would be blamed on the target
        raise KioskError(f"{path}: cannot be read, so no backup was made: {error.strerror}") from error


def _other_files(data: Path, site: Path | None, linked: str | None) -> Iterator[tuple[str, Path]]:
    yield from ((name, data / name) for name in SMALL_FILES if (data / name).is_file())
    yield from _files_in(data / MODELS, MODELS, left_out=data / MODELS / "current" if linked else None)
    if site:
        inner = data.resolve()
        if site.resolve() == inner:
            raise KioskError(f"{site}: is both the site and the data folder; give each a folder of its own")
        yield from _files_in(site.resolve(), SITE, left_out=inner)


def _files_in(folder: Path, name: str, left_out: Path | None) -> Iterator[tuple[str, Path]]:
    """Without hidden ones, which are drafts, locks or a repository. Links are followed, but not round in a circle."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.name.startswith(".") or path == left_out:
            continue
        if path.is_file():
            yield f"{name}/{path.name}", path
        elif not any(parent.resolve().is_relative_to(path.resolve()) for parent in path.parents):
            yield from _files_in(path, f"{name}/{path.name}", left_out)
