"""Files that are to outlast a power cut, and folders that are their user's alone."""

import os
import stat
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def flush(path: Path) -> None:
    """A file's bytes, or a folder's names."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def open_private(path: Path) -> BinaryIO:
    """For writing, and for this user only."""
    return open(path, "wb", opener=partial(os.open, mode=0o600))


def write_privately(path: Path, text: str) -> None:
    """Whole or not at all, and readable by this user only."""
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            draft.write(text)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    flush(path.parent)


def private_folder(folder: Path) -> Path:
    """Make it, or take everybody else's rights from the one that is there."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    keep_private(folder)
    return folder


def keep_private(path: Path) -> None:
    mode = stat.S_IMODE(path.stat().st_mode)
    if mode & _OTHERS and not mode & stat.S_ISVTX:  # a sticky folder, such as /tmp, is everybody's by design
        with suppress(PermissionError):  # FAT knows no rights; `kiosk doctor` reports a data folder that stays open
            path.chmod(mode & ~_OTHERS)
