"""Damaged models give way to the version before them, and in the end to the shipped ones."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from audition.models import Models, load_models
from kiosk.learning.lessons import Lessons, load_lessons
from kiosk.paths import SHIPPED_MODELS

_HASH = re.compile("[0-9a-f]{16}")


def load_soundest(data: Path, wanted: Path) -> tuple[Models, Lessons, str | None]:
    """With a line for the staff, if they are not the ones wanted. The choice of models itself is left as it is."""
    for folder in _lineage(data, wanted):
        with suppress(Exception):  # garbage makes zipfile, zlib and numpy raise many kinds
            models, lessons = load_models(folder), load_lessons(folder)
            if models.version == folder.name or not _HASH.fullmatch(folder.name):
                break
    else:
        folder, models, lessons = SHIPPED_MODELS, load_models(SHIPPED_MODELS), Lessons()
    instead = "the shipped ones" if folder == SHIPPED_MODELS else f"the previous ones ({folder.name})"
    damage = f"The models in {wanted} are damaged, so {instead} are used. Retrain, or choose with `kiosk models`."
    return models, lessons, None if folder == wanted else damage


def _lineage(data: Path, folder: Path) -> Iterator[Path]:
    seen = {SHIPPED_MODELS}
    while folder not in seen:
        yield folder
        seen.add(folder)
        try:
            folder = data / "models" / json.loads((folder / "record.json").read_bytes())["previous"]
        except OSError, ValueError, KeyError, TypeError:  # the record is damaged too: take the last one made
            made = [path for path in data.glob("models/*") if _HASH.fullmatch(path.name) and path.resolve() not in seen]
            folder = max(made, key=lambda path: path.stat().st_mtime, default=SHIPPED_MODELS)
        folder = folder if folder == SHIPPED_MODELS else folder.resolve()
