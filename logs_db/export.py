"""The log with its labels, as CSV, JSON Lines or a Kaldi data folder."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from itertools import groupby
from pathlib import Path

import soundfile
import sqlalchemy as sa

from logs_db.audio import read_audio
from logs_db.browsing import Item
from logs_db.database import Database
from logs_db.errors import UnreadableAudioError
from logs_db.inputs import oldest_first
from logs_db.labels import WITH_LABELS, split_row
from logs_db.records import Input
from logs_db.schema import inputs, labels

_LABEL_COLUMNS = {
    "label": "category",
    "transcript": "transcript",
    "right_answer": "answer",
    "right_order": "order",
    "sampled": "sampled",
    "labelled_by": "author",
    "labelled_at": "made_at",
}
COLUMNS = (*(field.name for field in fields(Input)), "path", *_LABEL_COLUMNS)
_NON_WORDS = {"laughter": "<laughter>", "coughing": "<cough>", "noise": "<noise>"}


def read_all(database: Database, labelled_only: bool) -> Iterator[Item]:
    """Oldest first."""
    query = sa.select(inputs, labels).select_from(WITH_LABELS).order_by(*oldest_first(database))
    query = query.where(labels.c.id.is_not(None)) if labelled_only else query
    with database.reading() as connection:
        yield from map(split_row, connection.execute(query.execution_options(yield_per=1_000)))


def _records(database: Database, items: Iterable[Item]) -> Iterator[dict[str, object]]:
    root = None if database.central else database.folder.resolve()  # central audio is in no file
    for entry, label in items:
        said = {column: None if label.empty else getattr(label, name) for column, name in _LABEL_COLUMNS.items()}
        yield vars(entry) | {"path": root and entry.audio and f"{root}/{entry.audio}"} | said


def spreadsheet_cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and (value.lstrip().startswith(tuple("=+-@")) or value.startswith(tuple("\t\r\n"))):
        return f"'{value}"
    return value


def write_csv(database: Database, items: Iterable[Item], target: Path) -> int:
    count = 0
    with target.open("w", encoding="utf-8-sig", newline="") as file:  # Excel knows UTF-8 only by its byte order mark
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)  # quoted, so that a semicolon starts no new cell
        writer.writerow(COLUMNS)
        for record in _records(database, items):
            writer.writerow([spreadsheet_cell(record[column]) for column in COLUMNS])
            count += 1
    return count


def write_json_lines(database: Database, items: Iterable[Item], target: Path) -> int:
    count = 0
    with target.open("w", encoding="utf-8") as file:
        for record in _records(database, items):
            file.write(json.dumps(record, default=str) + "\n")
            count += 1
    return count


def write_kaldi(
    database: Database, items: Iterable[Item], folder: Path, final: Path, report: Callable[[str], None]
) -> int:
    """Spoken inputs, with a visit's talker as the speaker. `folder` is to be renamed to `final`."""
    (folder / "wav").mkdir(parents=True)
    tables: dict[str, dict[str, str]] = {name: {} for name in ("wav.scp", "text", "utt2spk", "utt2dur", "utt2label")}
    for entry, label in items:
        if entry.audio is None:
            continue
        try:
            audio, rate = read_audio(database, entry.audio)
        except UnreadableAudioError as error:
            report(f"{error}; it is left out")
            continue
        speaker = f"{entry.visit_id}-{entry.talker:06d}"
        name = f"{speaker}-{entry.id}"  # Kaldi needs utterances to sort as their speakers do
        with (folder / "wav" / f"{name}.wav").open("wb") as file:
            soundfile.write(file, audio, rate, "PCM_16", format="wav")
        words = " ".join((label.transcript or "").split()) or _NON_WORDS.get(label.category or "", "<unk>")
        category = "_".join((label.category or "unlabelled").split())
        row = (f"{final.resolve()}/wav/{name}.wav", words, speaker, f"{len(audio) / rate:.3f}", category)
        for table, value in zip(tables.values(), row, strict=True):
            table[name] = value
    speakers = tables["utt2spk"]
    tables["spk2utt"] = {speaker: " ".join(names) for speaker, names in groupby(sorted(speakers), speakers.__getitem__)}
    for file_name, table in tables.items():
        lines = "".join(f"{key} {table[key]}\n" for key in sorted(table))
        (folder / file_name).write_text(lines, encoding="utf-8", newline="\n")
    return len(speakers)
