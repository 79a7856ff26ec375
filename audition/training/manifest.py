"""The tables that list training recordings."""

import csv
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from audition.errors import AuditionError
from audition.heard import Sound

AMBIENCE = "ambience"
LABELS = (*Sound, AMBIENCE)


@dataclass(frozen=True)
class Entry:
    path: Path
    label: str
    transcript: str
    group: str  # the speaker or source recording, which is never split between fitting and calibration

    @property
    def held_out(self) -> bool:
        """One group in five calibrates the rejector's threshold."""
        return zlib.crc32(self.group.encode()) % 5 == 0


def read_manifests(tables: Iterable[Path]) -> list[Entry]:
    """The rows for training: those whose `split` is `train`, blank or absent."""
    entries = []
    for table in tables:
        try:
            entries += list(_read(table))
        except OSError as error:
            raise AuditionError(f"{table}: {error.strerror}") from error
        except (UnicodeDecodeError, csv.Error) as error:
            raise AuditionError(f"{table}: not a UTF-8 CSV file; save it as 'CSV UTF-8' ({error})") from error
    if missing := [label for label in LABELS if not any(entry.label == label for entry in entries)]:
        raise AuditionError(f"the manifest has no training rows with the label {', '.join(missing)}")
    if not any(entry.transcript for entry in entries):
        raise AuditionError("the manifest has no speech with a transcript")
    return entries


def _read(table: Path) -> Iterator[Entry]:
    with table.open(newline="", encoding="utf-8-sig") as file:
        reader = csv.reader(file, skipinitialspace=True)
        rows = ([cell.strip() for cell in row] for row in reader if any(map(str.strip, row)))
        header = [name.lower() for name in next(rows, [])]
        if not {"path", "label"} <= set(header):
            raise AuditionError(f"{table}: the first row must name the columns path and label, separated by commas")
        for cells in rows:
            row, where = dict(zip(header, cells, strict=False)), f"{table}, row {reader.line_num}"
            if any(cells[len(header) :]):
                raise AuditionError(f"{where}: more cells than columns; put quotes around text that holds a comma")
            if row.get("split", "").lower() not in ("train", ""):
                continue
            path, label = table.parent / row.get("path", ""), row.get("label", "").lower()
            if label not in LABELS:
                raise AuditionError(f"{where}: the label {label!r} is not one of {', '.join(LABELS)}")
            if not path.is_file():
                raise AuditionError(f"{where}: there is no file {path}")
            transcript = row.get("transcript", "") if label in (Sound.ADULT, Sound.CHILD) else ""
            yield Entry(path, label, transcript, row.get("speaker") or row.get("group") or row["path"])
