"""Takes what was learnt of erased inputs out of every model version, and out of the cache."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import sqlalchemy as sa

from dialogue.encoder import forget_learnt
from kiosk.errors import KioskError
from kiosk.learning.lessons import FILE_NAME, Lessons, load_lessons
from kiosk.paths import cache
from logs_db.central import FOLDER_NAME as CENTRAL
from logs_db.database import Database
from logs_db.erasures import Erasure, read_erasures
from logs_db.files import write_privately
from logs_db.records import now
from logs_db.schema import model_files


def unlearn(database: Database) -> None:
    """By every erasure there ever was, since a version can come from elsewhere, or from an older reading of the log."""
    with database.reading() as connection:
        erasures = read_erasures(connection)
    if not erasures:
        return
    if database.central:
        unlearn_approved(database)
    files = [file for place in ("", f"{CENTRAL}/") for file in database.folder.glob(f"{place}models/**/{FILE_NAME}")]
    forget_learnt(cache(), {lesson.text for file in files for lesson in _unlearn_file(file, erasures)})


def _unlearn_file(file: Path, erasures: Sequence[Erasure]) -> Lessons:
    try:
        lessons = load_lessons(file.parent)
    except KioskError:  # what cannot be read cannot be sorted out, and is of no use
        file.unlink()
        return Lessons()
    if (left := _unerased(lessons, erasures)) != lessons:
        write_privately(file, left.to_json())
    return left


def unlearn_approved(central: Database) -> None:
    named = model_files.c.name == FILE_NAME
    with central.writing() as connection:
        erasures = read_erasures(connection)
        for version, stored in connection.execute(sa.select(model_files.c.version, model_files.c.content).where(named)):
            if (left := _unerased(Lessons.from_json(stored), erasures).to_json().encode()) != stored:
                this = model_files.update().where(named, model_files.c.version == version)
                connection.execute(this.values(content=left, sha256=hashlib.sha256(left).hexdigest()))


def _unerased(lessons: Lessons, erasures: Sequence[Erasure]) -> Lessons:
    oldest = min((lesson.source.logged_at for lesson in lessons), default=now())
    recent = [erasure for erasure in erasures if erasure.until > oldest]  # not a year of nightly ones
    return lessons.where(lambda lesson: not any(erasure.covers(*lesson.source) for erasure in recent))
