"""The log's audio files. A file is on the disk before the row that names it."""

import io
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import sqlalchemy as sa
from numpy.typing import NDArray

from logs_db.database import Database
from logs_db.errors import LogError, UnreadableAudioError
from logs_db.files import flush, open_private, private_folder
from logs_db.records import Input
from logs_db.schema import captures, inputs, recordings

type Audio = NDArray[np.floating[Any]]  # (sample,) or (sample, channel)

FLAC_CHANNELS = 8
_ROW_FOLLOWS = 30  # seconds after its file, at the latest


def write_audio(database: Database, name: str, audio: Audio, rate: int) -> str:
    """Store it losslessly, and return its path relative to the data folder."""
    kind = "flac" if audio.ndim == 1 or audio.shape[1] <= FLAC_CHANNELS else "wav"
    relative = f"audio/{date.today()}/{name}.{kind}"
    path = database.folder / relative
    encoded = io.BytesIO()  # libsndfile would report a full disk as "System error"
    soundfile.write(encoded, audio, rate, "PCM_24", format=kind)
    try:
        for folder in (path.parent.parent, path.parent):
            if not folder.is_dir():
                flush(private_folder(folder).parent)
        with open_private(path) as file:
            file.write(encoded.getbuffer())
            file.flush()
            os.fsync(file.fileno())
        flush(path.parent)
    except OSError as error:
        with suppress(OSError):
            path.unlink()
        raise LogError(f"{path}: {error.strerror}") from error
    return relative


def stored_for(relative: str) -> str:
    """The id of the input that a file is named after."""
    return relative.rpartition("/")[2].partition(".")[0]


def add_capture(connection: sa.Connection, stream_id: str, span: range, audio: str) -> None:
    row = {"stream_id": stream_id, "start_sample": span.start, "end_sample": span.stop, "audio": audio}
    connection.execute(captures.insert(), row)


def read_capture(database: Database, entry: Input) -> tuple[Audio, int]:
    """What the microphones delivered during a spoken input, and its rate."""
    if entry.audio is None or entry.audio_start is None:
        raise LogError(f"input {entry.id} has no audio: it was typed or tapped, or logged without")
    processed, rate = read_audio(database, entry.audio)
    start = round(entry.audio_start * rate)
    end = start + len(processed)
    query = captures.select().order_by(captures.c.start_sample)
    overlapping = captures.c.stream_id == entry.stream_id, captures.c.start_sample < end, captures.c.end_sample > start
    with database.reading() as connection:
        stretches = connection.execute(query.where(*overlapping)).all()
    if entry.origin == "import":
        return processed, rate
    spoken = min(end, round(entry.end * rate))
    edges = [start, *(edge for s in stretches for edge in (s.start_sample, s.end_sample)), spoken]
    if any(reached < following for reached, following in zip(edges[::2], edges[1::2], strict=True)):
        raise LogError(f"input {entry.id}: its raw capture is not kept, or was shared with an input that is erased")
    parts = [read_audio(database, s.audio)[0][max(start - s.start_sample, 0) : end - s.start_sample] for s in stretches]
    return np.concatenate(parts), rate


def read_audio(database: Database, relative: str) -> tuple[Audio, int]:
    try:
        audio, rate = soundfile.read(_source(database, relative), dtype="float32")
    except soundfile.SoundFileError as error:
        place = f"{database.name}: {relative}" if database.central else database.folder / relative
        raise UnreadableAudioError(f"{place}: is missing or damaged") from error
    return audio, rate


@dataclass(frozen=True, slots=True)
class Recording:
    """One talker's sound, in a kiosk's log or in the central one."""

    database: Database
    path: str

    def read(self) -> NDArray[np.float32]:
        return np.asarray(read_audio(self.database, self.path)[0], np.float32)


def _source(database: Database, relative: str) -> Path | io.BytesIO:
    """Central audio is never copied to this machine's disk, where no erasure would reach it."""
    if not database.central:
        return database.folder / relative
    with database.reading() as connection:
        return io.BytesIO(
            connection.scalar(sa.select(recordings.c.content).where(recordings.c.path == relative)) or b""
        )


def remove_audio(database: Database, files: Iterable[str]) -> None:
    """For good: the folders are flushed, so that a power cut brings nothing back."""
    paths = [database.folder / relative for relative in files]
    try:
        for path in paths:
            path.unlink(missing_ok=True)
        for folder in {path.parent for path in paths}:
            with suppress(FileNotFoundError):
                flush(folder)
    except OSError as error:
        raise LogError(f"{error.filename}: cannot be removed: {error.strerror}") from error


def stray_audio(database: Database, since: datetime | None, until: datetime) -> list[str]:
    """Files of that time which no row names: a kill, or a log that was set aside, leaves them behind."""
    slack = timedelta(days=2)  # folders are named by the local date, in whichever zone the machine then was
    first_day, last_day = str((since - slack).date()) if since else "", str((until + slack).date())
    written = {}
    for folder in (folder for folder in database.folder.glob("audio/*") if first_day <= folder.name <= last_day):
        for path in folder.glob("*"):
            with suppress(FileNotFoundError):
                moment = path.stat().st_mtime
                if (since is None or since.timestamp() <= moment) and moment < until.timestamp():
                    written[f"audio/{folder.name}/{path.name}"] = moment
    while written:
        first, last = min(written), max(written)
        with database.reading() as connection:
            for column in (inputs.c.audio, captures.c.audio):
                for named in connection.scalars(sa.select(column).where(column.between(first, last))):
                    written.pop(named, None)
        if not any(0 <= time.time() - moment < _ROW_FOLLOWS for moment in written.values()):
            break
        time.sleep(0.2)
    return list(written)
