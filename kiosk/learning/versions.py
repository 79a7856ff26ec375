"""The model versions of a data folder: `models/NAME`, and the link `models/current` to the one in use.

A version is renamed into place when it is whole, and the link is replaced in one step, so a kill changes nothing.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from kiosk.errors import KioskError
from kiosk.paths import SHIPPED_MODELS, models_folder
from logs_db.files import flush, private_folder

SHIPPED = "shipped"
_RECORD, _DRAFT = "record.json", ".draft"


class Record(BaseModel):
    """How a retrained version came about."""

    made: datetime
    base: str  # the version, never retrained itself, that it was adapted from
    previous: str  # the one that it replaced
    summary: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Version:
    name: str  # its hash, which every input that it handled carries
    folder: Path
    current: bool
    made: datetime | None = None
    base: str | None = None
    previous: str | None = None
    summary: str = "Not retrained."
    lines: tuple[str, ...] = ()  # its report


def list_versions(data: Path) -> list[Version]:
    """Newest first, and the shipped one last."""
    current, shipped = models_folder(data), hash_of(SHIPPED_MODELS)
    folders = {folder.name: folder for folder in (data / "models").glob("[0-9a-f]" * 16)}
    if current not in (SHIPPED_MODELS, *map(Path.resolve, folders.values())):  # from `kiosk train`, and put there
        folders[hash_of(current)] = current
    kept = folders.pop(shipped, SHIPPED_MODELS)
    versions = [_read(name, folder, folder.resolve() == current) for name, folder in folders.items()]
    versions.sort(key=lambda version: -version.made.timestamp() if version.made else 0)
    in_use = current in (SHIPPED_MODELS, kept.resolve())
    return [*versions, Version(shipped, kept, in_use, summary="The models that came with the kiosk.")]


def find_version(data: Path, name: str | None = None) -> Version:
    """By "shipped" or the beginning of its name; the current one by default."""
    versions = list_versions(data)
    if name == SHIPPED:
        return versions[-1]
    found = [version for version in versions if (version.name.startswith(name) if name else version.current)]
    if len(found) == 1:
        return found[0]
    problem = "several versions begin with" if found else "there is no version"
    raise KioskError(f'{problem} "{name}"; `kiosk models` lists them')


def use_version(data: Path, name: str) -> Version:
    with changing(data):
        return switch_to(data, name)


def roll_back(data: Path) -> Version:
    """To the version that the current one replaced."""
    with changing(data):
        previous = find_version(data).previous
        if previous is None:
            raise KioskError("the models in use were never retrained, so there is nothing to roll back")
        return switch_to(data, previous)


@contextmanager
def changing(data: Path) -> Iterator[None]:
    """The functions below need this lock."""
    private_folder(private_folder(data) / "models")
    try:
        with FileLock(data / "models" / ".lock", timeout=0, mode=0o600):
            yield
    except Timeout:
        raise KioskError(f"{data}: is being retrained; wait until that has finished") from None


def switch_to(data: Path, name: str) -> Version:
    version, link = find_version(data, name), data / "models" / "current"
    if hash_of(version.folder) != version.name:
        raise KioskError(f"{version.folder}: has been changed or damaged since it was made")
    _check_lessons(version.folder)
    if version.current:
        return version
    if link.is_dir():
        keep(data, find_version(data))
    if link.is_dir() and not link.is_symlink():
        shutil.rmtree(link.with_name(_DRAFT), ignore_errors=True)
        link.rename(link.with_name(_DRAFT))
    if version.name == hash_of(SHIPPED_MODELS):  # without a link, an upgrade of the kiosk brings its new models
        link.unlink(missing_ok=True)
    else:
        draft = link.with_name(".link")
        draft.unlink(missing_ok=True)
        draft.symlink_to(version.name, target_is_directory=True)
        draft.replace(link)
    flush(link.parent)
    return find_version(data, version.name)


def keep(data: Path, version: Version) -> None:
    """Copy models from elsewhere, since an upgrade would replace them under the versions that are adapted from them."""
    if not (data / "models" / version.name).is_dir():
        add_version(data, lambda draft: shutil.copytree(version.folder, draft, dirs_exist_ok=True))


def add_version(data: Path, write: Callable[[Path], object], record: Record | None = None) -> str:
    """`write` fills a folder. Returns the version's name."""
    draft = data / "models" / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    write(draft)
    if record:
        (draft / _RECORD).write_text(record.model_dump_json(indent=2), encoding="utf-8")
    for path in (*draft.iterdir(), draft):
        flush(path)
    name = hash_of(draft)
    if (folder := draft.with_name(name)).is_dir():  # made before, and rolled back: only its record is new
        for file in draft.iterdir():
            file.replace(folder / file.name)
    else:
        draft.rename(folder)
    return name


def _read(name: str, folder: Path, current: bool) -> Version:
    try:
        return Version(name, folder, current, **dict(Record.model_validate_json((folder / _RECORD).read_bytes())))
    except FileNotFoundError:
        return Version(name, folder, current)
    except ValidationError:
        return Version(name, folder, current, summary=f"Its {_RECORD} is damaged.")


def hash_of(folder: Path) -> str:
    from audition.models import load_models  # brings numba, which the console does not need to open

    return load_models(folder).version


def _check_lessons(folder: Path) -> None:
    from kiosk.learning.lessons import load_lessons

    load_lessons(folder)
