"""The model versions that somebody has approved for a whole fleet, as files in the central database."""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from logs_db.database import Database
from logs_db.errors import LogError
from logs_db.records import new_id, now
from logs_db.schema import approvals, model_files

MOST_BYTES = 500_000_000  # in one version
_MOST_FILES = 200
_PIECE = 500_000  # bytes
_FILE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,80}\.(npz|json)")
_VERSION = re.compile(r"[0-9a-f]{16}")


@dataclass(frozen=True, kw_only=True)
class Approval:
    id: str = field(default_factory=new_id)
    version: str
    base: str | None  # the version that it was adapted from, which retraining on a kiosk needs too
    author: str
    approved_at: datetime = field(default_factory=now)

    @property
    def versions(self) -> list[str]:
        return [self.base, self.version] if self.base else [self.version]


def latest_approval(central: Database) -> Approval | None:
    query = sa.select(*(approvals.c[column.name] for column in fields(Approval))).order_by(approvals.c.number.desc())
    with central.reading() as connection:
        row = connection.execute(query.limit(1)).mappings().first()
    if row and not all(map(_VERSION.fullmatch, Approval(**row).versions)):
        raise LogError(f"{central.name}: the last approval does not name a version; approve one again")
    return Approval(**row) if row else None


def approved_versions(central: Database) -> list[str]:
    """Oldest first."""
    with central.reading() as connection:
        return list(connection.scalars(sa.select(approvals.c.version).order_by(approvals.c.number)))


def approve(central: Database, approval: Approval, folders: Mapping[str, Path]) -> None:
    """`folders` holds each of its versions. Those of earlier approvals go, with what they had learnt."""
    with central.writing() as connection:
        connection.execute(model_files.delete())
        for version, folder in folders.items():
            for path in (path for path in folder.iterdir() if _FILE_NAME.fullmatch(path.name)):
                content = path.read_bytes()
                row = {"version": version, "name": path.name, "sha256": hashlib.sha256(content).hexdigest()}
                connection.execute(model_files.insert(), row | {"content": content})
        connection.execute(approvals.insert(), vars(approval))


def download(central: Database, version: str, folder: Path) -> None:
    """Goes on from what the folder holds. Once it returns, the folder holds just the version's files, each checked."""
    columns = model_files.c.name, model_files.c.sha256, sa.func.length(model_files.c.content)
    with central.reading() as connection:
        files = connection.execute(sa.select(*columns).where(model_files.c.version == version)).all()
    names = [name for name, _, _ in files]
    if not files or not all(map(_FILE_NAME.fullmatch, names)):
        raise LogError(f"{central.name}: version {version} holds other files than models; approve one again")
    if len(files) > _MOST_FILES or sum(size for _, _, size in files) > MOST_BYTES:
        raise LogError(f"{central.name}: version {version} is over the limit of {_MOST_FILES} files and 500 MB")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    _keep_only(folder, names)
    for name, digest, size in files:
        path, this = folder / name, (model_files.c.version == version) & (model_files.c.name == name)
        with path.open("a+b") as file:
            for start in range(file.tell(), size, _PIECE):
                piece = sa.select(sa.func.substr(model_files.c.content, start + 1, _PIECE)).where(this)
                with central.reading() as connection:
                    file.write(connection.scalar(piece) or b"")
            file.seek(0)
            whole = hashlib.file_digest(file, "sha256").hexdigest() == digest
        if not whole:
            path.unlink()
            raise LogError(f"{central.name}: {name} of version {version} does not match its hash, and is not used")


def _keep_only(folder: Path, names: Collection[str]) -> None:
    for path in folder.iterdir():
        if path.name not in names:
            path.unlink()
