"""Files that are to outlast a power cut, and folders that are their user's alone."""

import os
import stat
from pathlib import Path

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def flush(path: Path) -> None:
    """A file's bytes, or a folder's names."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def private_folder(folder: Path) -> Path:
    """Make it, or take everybody else's rights from the one that is there."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = stat.S_IMODE(folder.stat().st_mode)
    if mode & _OTHERS and not mode & stat.S_ISVTX:  # a sticky folder, such as /tmp, is everybody's by design
        folder.chmod(mode & ~_OTHERS)
    return folder
