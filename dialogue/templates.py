"""A new site as a copy of a bundled one."""

import shutil
from pathlib import Path

from dialogue.errors import SiteError


def copy_site(template: Path, folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SiteError(folder, "already exists and is not an empty folder; choose another name")
    # File by file, since installed assets may be read-only and their copies must not be.
    for source in filter(Path.is_file, template.rglob("*")):
        target = folder / source.relative_to(template)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        if target.suffix == ".csv":  # Excel takes a CSV file for UTF-8 only by its byte order mark
            target.write_text(source.read_text(encoding="utf-8"), encoding="utf-8-sig")
