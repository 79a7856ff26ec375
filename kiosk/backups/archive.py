"""A backup's file: a plain tar with a header first, and last a SHA-256 of all that lies between.

It is written and read as a stream, so memory does not grow with the number of recordings.
"""

import hashlib
import io
import os
import tarfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import IO

from pydantic import BaseModel, Field, ValidationError

from kiosk.errors import KioskError
from kiosk.settings import FILE_NAME as SETTINGS
from logs_db.database import FILE_NAME as LOG
from logs_db.schema import REVISION

FORMAT = 1
AUDIO, MODELS, ARRAY, SITE = "audio", "models", "array.json", "restored-site"
SMALL_FILES = (SETTINGS, ARRAY, "console.ini")
CONTENTS = (AUDIO, MODELS, SITE, *SMALL_FILES, LOG)  # what it may hold, named as in a data folder
VERSION = r"^[0-9a-f]{16}$"
_HEADER, _SEAL = "backup.json", "backup.sha256"
_MOST_HEADER_BYTES = 100_000
_PIECE = 1 << 20


class Header(BaseModel):
    format: int = FORMAT
    revision: str = REVISION  # of the log's schema
    made: datetime
    data: Path  # where the data folder was
    models: str | None = Field(pattern=VERSION)  # the version that `models/current` led to


class _Hashed:
    """A member's bytes, which enter the backup's hash as they are read."""

    def __init__(self, member: tarfile.TarInfo, source: IO[bytes], digest: hashlib._Hash) -> None:
        self._source, self._digest = source, digest
        digest.update(f"{member.name}\0{member.size}\0".encode(errors="surrogateescape"))

    def read(self, size: int = _PIECE) -> bytes:
        piece = self._source.read(size)
        self._digest.update(piece)
        return piece


class Writer:
    def __init__(self, file: IO[bytes], header: Header) -> None:
        self._tar = tarfile.TarFile(mode="w", fileobj=file, format=tarfile.GNU_FORMAT, copybufsize=_PIECE)
        self._digest, self._made = hashlib.sha256(), header.made.timestamp()
        self._add_text(_HEADER, header.model_dump_json(indent=2))

    def add(self, name: str, source: IO[bytes]) -> None:
        status = os.fstat(source.fileno())
        self._add(name, source, status.st_size, status.st_mtime)

    def seal(self) -> None:
        self._add_text(_SEAL, self._digest.hexdigest())
        self._tar.close()

    def _add_text(self, name: str, text: str) -> None:
        self._add(name, io.BytesIO(text.encode()), len(text.encode()), self._made)

    def _add(self, name: str, source: IO[bytes], size: int, modified: float) -> None:
        member = tarfile.TarInfo(name)
        member.size, member.mtime, member.mode = size, int(modified), 0o600
        self._tar.addfile(member, _Hashed(member, source, self._digest))
        _drop_index(self._tar)


class Reader:
    """Nothing that it yields can be trusted until `members` has come to its end."""

    def __init__(self, file: IO[bytes], name: Path) -> None:
        self._name, self._digest = name, hashlib.sha256()
        try:
            self._tar = tarfile.TarFile(fileobj=file)
            first = self._tar.next()
            if not (first and first.isreg() and first.name == _HEADER and first.size < _MOST_HEADER_BYTES):
                raise tarfile.ReadError
            stored = self._open(first).read()
            self._refuse_newer(_Versions.model_validate_json(stored))
            self.header = Header.model_validate_json(stored)
        except tarfile.TarError, ValidationError:
            raise KioskError(f"{name}: is not a kiosk's backup, or its beginning is damaged") from None

    def members(self) -> Iterator[tuple[tarfile.TarInfo, Iterator[bytes]]]:
        try:
            while (member := self._tar.next()) and _is_expected(member):
                pieces = self._pieces(self._open(member))
                yield member, pieces
                for _ in pieces:  # whatever the caller has left unread
                    pass
                _drop_index(self._tar)
            expected = self._digest.hexdigest().encode()
            if not (member and member.isreg() and member.name == _SEAL and self._open(member).read() == expected):
                raise self._damaged()
        except tarfile.TarError:
            raise self._damaged() from None

    def _pieces(self, source: _Hashed) -> Iterator[bytes]:
        try:
            yield from iter(source.read, b"")
        except tarfile.TarError:
            raise self._damaged() from None

    def _open(self, member: tarfile.TarInfo) -> _Hashed:
        return _Hashed(member, self._tar.extractfile(member) or io.BytesIO(), self._digest)

    def _damaged(self) -> KioskError:
        return KioskError(f"{self._name}: is damaged or incomplete")

    def _refuse_newer(self, versions: _Versions) -> None:
        if versions.format > FORMAT or versions.revision > REVISION:
            raise KioskError(f"{self._name}: was made by a newer version of the kiosk; upgrade this one")


class _Versions(BaseModel):
    """The part of the header that every later format will have."""

    format: int
    revision: str


def check_backup(path: Path) -> Header:
    """Reads all of it."""
    with path.open("rb") as file:
        reader = Reader(file, path)
        for _ in reader.members():
            pass
    return reader.header


def _is_expected(member: tarfile.TarInfo) -> bool:
    parts = PurePosixPath(member.name).parts
    return member.isreg() and not member.issparse() and bool(parts) and parts[0] in CONTENTS and ".." not in parts


def _drop_index(tar: tarfile.TarFile) -> None:
    """`tarfile` remembers every member."""
    vars(tar)["members"].clear()
