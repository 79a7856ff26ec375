import hashlib
import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from datetime import timedelta

import pytest

from kiosk.errors import KioskError
from kiosk.fleet.models import approve, roll_back_fleet
from kiosk.learning import versions
from kiosk.learning.lessons import Lesson, Lessons, Source, load_lessons, save_lessons
from kiosk.paths import SHIPPED_MODELS, models_folder
from logs_db.errors import LogError
from logs_db.inputs import read_inputs
from logs_db.labels import add_labels
from logs_db.records import now
from logs_db.schema import approvals, model_files
from tests.kiosk.engine.rig import write_site
from tests.kiosk.fleet.rig import rows
from tests.kiosk.learning.labelled import WORDS
from tests.logged import log
from tests.speech import knock, scene


def make_version(fleet, *lessons):
    def write(draft):
        shutil.copytree(SHIPPED_MODELS, draft, dirs_exist_ok=True)
        save_lessons(Lessons(lessons), draft)

    with versions.changing(fleet.central.folder):
        return versions.add_version(fleet.central.folder, write)


def test_a_version_retrained_centrally_reaches_a_running_kiosk_only_once_approved(fleet, kiosk):
    hall, site = fleet.kiosk("hall"), write_site(fleet.folder / "site")
    for number, words in enumerate(WORDS):
        asked = {"text": f"any khazi near the {words}", "source": "typed", "audio": None, "visit_id": f"loo{number}"}
        [question] = log(hall.log, asked)
        add_labels(hall.log, [question], {"answer": "toilets"}, "clerk", [question])
    add_labels(hall.log, [hall.hear(signal=scene(0.3, knock(), 0.3))], {"category": "noise"}, "clerk")
    hall.sync()
    office = ["--central", "--data", fleet.office, "--json"]
    retrained = kiosk("retrain", *office, "--site", site, "--recognizer", "mft")
    assert retrained.returncode == 0, retrained.stderr
    assert "Listening to the labelled sounds: 0 of 1" in retrained.stderr
    assert "Left out" not in retrained.stderr
    version = json.loads(retrained.stdout)["version"]
    hall.sync()
    assert models_folder(hall.folder) == SHIPPED_MODELS
    listed = kiosk("models", *office, "--approve", version[:6]).stdout.splitlines()
    assert [json.loads(line)["approved"] for line in listed] == [True, False]

    command = [sys.executable, "-m", "kiosk", "run", "--no-window", "--recognizer", "mft", "--site", site]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*command, "--data", hall.folder], **pipes) as running:
        try:
            running.stdout.readline()
            for _ in range(300):
                print("\nany khazi please", file=running.stdin)
                running.stdout.readline()
                *_, last = read_inputs(hall.log)
                if last.model_version == version:
                    break
                time.sleep(0.3)
        finally:
            running.terminate()
    assert (last.model_version, last.answer) == (version, "toilets")


def test_a_download_goes_on_after_cuts_and_each_approval_is_followed_once(fleet):
    hall, version = fleet.kiosk("hall", lambda: (5_000_000, False)), make_version(fleet)
    approve(fleet.central, version, "office")
    for _ in range(6):
        with suppress(LogError):
            hall.sync()
    assert hall.proxy.breaks
    assert models_folder(hall.folder).name == version
    versions.use_version(hall.folder, "shipped")
    hall.sync()
    assert models_folder(hall.folder) == SHIPPED_MODELS
    approve(fleet.central, version, "office")
    hall.sync()
    assert models_folder(hall.folder).name == version
    roll_back_fleet(fleet.central, "office")
    hall.sync()
    assert models_folder(hall.folder) == SHIPPED_MODELS


def test_a_changed_version_is_refused_and_writes_nothing_outside_its_folder(fleet):
    hall = fleet.kiosk("hall")
    approve(fleet.central, make_version(fleet), "office")
    digest = model_files.update().where(model_files.c.name == "lessons-digest.npz")
    for change, why in (
        (digest.values(content=b"other"), "does not match its hash"),
        (digest.values(sha256=hashlib.sha256(b"other").hexdigest()), "is damaged"),
        (digest.values(name="../../../escaped.npz"), "holds other files than models"),
        (approvals.update().values(version="../../escaped"), "does not name a version"),
    ):
        with fleet.central.writing() as connection:
            connection.execute(change)
        heard = hall.hear()
        with pytest.raises((LogError, KioskError), match=why):
            hall.sync()
        assert heard in rows(fleet.central, "inputs", "id")
        assert models_folder(hall.folder) == SHIPPED_MODELS
    assert not list(fleet.folder.rglob("escaped*"))


def test_one_kiosks_erasure_takes_its_words_out_of_every_copy_of_a_version(fleet):
    hall, cafe, moment = fleet.kiosk("hall"), fleet.kiosk("cafe"), now() - timedelta(hours=1)
    lessons = [Lesson(k.folder.name, 0, None, Source(k.log.kiosk_id, moment, 1)) for k in (hall, cafe)]
    approve(fleet.central, make_version(fleet, *lessons), "office")
    cafe.sync()
    hall.forget(None, now())
    for kiosk in (hall, cafe):
        kiosk.sync()
        assert [lesson.text for lesson in load_lessons(models_folder(kiosk.folder))] == ["cafe"]
    with fleet.central.reading() as connection:
        stored = connection.execute(model_files.select().where(model_files.c.name == "lessons.json")).one().content
    assert [lesson.text for lesson in Lessons.from_json(stored)] == ["cafe"]
