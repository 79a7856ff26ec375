"""Adds a table of labelled recordings to the log. A recording is known by its samples, whatever its name."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import UUID

import numpy as np

from audition.errors import AuditionError
from audition.heard import Verdict
from audition.recordings import read_mono
from audition.units import RATE, Signal
from dialogue.tables import Row, read_table
from logs_db.audio import write_audio
from logs_db.categories import CATEGORIES, read_extra_classes
from logs_db.database import Database
from logs_db.inputs import add_input
from logs_db.labels import Label, append_label, history
from logs_db.records import Input, new_id

MOST_ROWS = 500_000
LONGEST = 60  # seconds
_BATCH = 100  # recordings in one transaction
_PAPER_NAMES = {
    "distant background speech": "distant speech",
    "near background speech": "near speech",
    "level underflow": "too quiet",
    "level overflow": "too loud",
}


@dataclass(frozen=True)
class Recording:
    row: Row
    id: str
    category: str
    transcript: str | None


Judge = Callable[[Signal], tuple[Verdict, str]]  # the verdict, and the version of the models that gave it


def read_recordings(table: Path, database: Database) -> list[Recording]:
    """Checks every row and every file, so that a bad table adds nothing."""
    known = {name.lower(): name for name in (*CATEGORIES, *read_extra_classes(database))}
    recordings: dict[str, Recording] = {}
    for row in read_table(table, ("path", "label"), MOST_ROWS):
        written = row.required("label").lower().replace("_", " ")
        category = known.get(written) or _PAPER_NAMES.get(written)
        if category is None:
            raise row.error(f'the label "{row["label"]}" is not one of {", ".join(known.values())}')
        identity = str(UUID(bytes=hashlib.sha256(_signal(row).tobytes()).digest()[:16], version=4))
        first = recordings.setdefault(identity, Recording(row, identity, category, row["transcript"] or None))
        if first.category != category:
            raise row.error(f'this is the same recording as on row {first.row.number}, which says "{first.category}"')
    return list(recordings.values())


def add_recordings(
    database: Database, recordings: list[Recording], author: str, judge: Judge | None
) -> Iterator[tuple[Recording, str]]:
    """Each, once it is stored, with "added", "relabelled" (the table has changed since) or "known"."""
    action = new_id()
    for start in range(0, len(recordings), _BATCH):
        batch = recordings[start : start + _BATCH]
        with database.reading() as connection:
            new = [recording for recording in batch if not history(connection, recording.id)]
        entries = {recording.id: _entry(database, recording, judge) for recording in new}
        outcomes = []
        with database.writing() as connection:
            for recording in batch:
                labels = history(connection, recording.id)
                imported = [(label.category, label.transcript) for label in labels if label.way == "import"]
                category, transcript = recording.category, recording.transcript
                if imported and imported[-1][0] == category and transcript in (None, imported[-1][1]):
                    outcomes.append("known")  # a correction made in the console since then stands
                    continue
                if not labels:
                    add_input(connection, entries[recording.id])
                last = labels[-1] if labels else Label(input_id=recording.id)
                label = replace(last, category=category, transcript=transcript or last.transcript)
                append_label(connection, label, action, "import", author)
                outcomes.append("relabelled" if labels else "added")
        yield from zip(batch, outcomes, strict=True)


def _signal(row: Row) -> Signal:
    try:
        signal = read_mono(row.path.parent / row.required("path").replace("\\", "/"), LONGEST)
    except (AuditionError, ValueError) as error:
        raise row.error(str(error)) from None
    if not len(signal):
        raise row.error(f"{row['path']} holds no sound")
    return signal


def _entry(database: Database, recording: Recording, judge: Judge | None) -> Input:
    signal = _signal(recording.row)
    entry = Input(
        id=recording.id,
        file=recording.row["path"],
        start=0.0,
        end=len(signal) / RATE,
        accepted=False,
        reason="imported",
        audio=write_audio(database, recording.id, signal / max(1.0, np.abs(signal).max()), RATE),
        audio_start=0.0,
        source="voice",
        origin="import",
        visit_id=recording.id,
        stream_id=recording.id,
        model_version="",
        content_version="",
    )
    if judge is None:
        return entry
    verdict, version = judge(signal)
    scores = {sound.value: score for sound, score in verdict.scores.items()}
    return replace(
        entry, sound=verdict.sound.value, speech_score=verdict.speech_score, scores=scores, model_version=version
    )
