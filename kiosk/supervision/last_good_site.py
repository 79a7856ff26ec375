"""A copy of the last settings and tables that worked, so that a broken edit does not close the hall at power-on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ConfigDict, ValidationError

from dialogue.errors import SiteError
from dialogue.site import Site, defining_files, load_site, version_of
from logs_db.files import write_privately

FILE_NAME = "last-good-site.json"


class _Copy(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    folder: Path
    files: dict[str, bytes]


def remember_site(site: Site, data: Path) -> None:
    with suppress(OSError, SiteError):  # the older copy stays
        copy = _Copy(folder=site.folder.resolve(), files=defining_files(site.folder))
        if version_of(copy.files) == site.version:  # or it has been edited since it was read
            write_privately(data / FILE_NAME, copy.model_dump_json())


def site_or_last_good(folder: Path, data: Path, fell_back: Callable[[], None] = lambda: None) -> Site:
    """Pages and pictures come from the site's folder either way."""
    try:
        return load_site(folder)
    except SiteError:
        if not (site := _last_good(folder, data)):
            raise
    fell_back()
    return site


def _last_good(folder: Path, data: Path) -> Site | None:
    with suppress(OSError, ValidationError, SiteError), TemporaryDirectory() as scratch:
        copy = _Copy.model_validate_json((data / FILE_NAME).read_bytes())
        if copy.folder == folder.resolve():
            for name, content in copy.files.items():
                Path(scratch, Path(name).name).write_bytes(content)
            return replace(load_site(Path(scratch), with_pictures=False), folder=folder)
    return None
