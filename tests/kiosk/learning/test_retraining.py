import json
import shutil
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest

from audition.hearing import Choices
from audition.models import load_models
from audition.sound_judge import SoundJudge
from dialogue.site import load_site
from kiosk.errors import KioskError
from kiosk.learning import versions
from kiosk.learning.lessons import Lesson, Lessons, load_lessons
from kiosk.learning.retraining import Job, evaluate_version, retrain_models
from kiosk.paths import SHIPPED_MODELS, models_folder
from logs_db.categories import set_extra_class
from logs_db.database import Database
from logs_db.inputs import read_inputs
from logs_db.labels import NO_ANSWER
from tests.kiosk.engine.rig import ANSWERS, write_site
from tests.kiosk.learning.labelled import WORDS, announcement, example, label, label_a_hall_with_announcements, visitor
from tests.speech import say, scene


def job_in(folder, progress=lambda _: None):
    return Job(folder / "data", load_site(write_site(folder / "site")), Choices("mft"), progress)


def accepts(data, signal):
    return SoundJudge(load_models(models_folder(data)), None).classify(signal).accepted


def label_questions(data):
    for number, words in enumerate(WORDS):
        label(data, f"loo{number}", text=f"any khazi near the {words}", answer="toilets")


@pytest.fixture(scope="module")
def retrained_once(tmp_path_factory):
    job = job_in(tmp_path_factory.mktemp("hall"))
    label_a_hall_with_announcements(job.data)
    return job.data, retrain_models(job)


@pytest.fixture
def job(tmp_path, retrained_once):
    shutil.copytree(retrained_once[0], tmp_path / "data", symlinks=True)
    return job_in(tmp_path)


def test_the_halls_own_sounds_are_learnt_and_a_roll_back_undoes_it(job, retrained_once):
    result = retrained_once[1]
    assert result["switched"]
    assert [(v.name, v.current) for v in versions.list_versions(job.data)] == [
        (result["version"], True),
        (load_models(SHIPPED_MODELS).version, False),
    ]
    assert accepts(job.data, visitor("railway station"))
    assert not accepts(job.data, announcement("railway station"))
    assert versions.roll_back(job.data).name == result["previous"]
    assert accepts(job.data, announcement("railway station"))
    with pytest.raises(KioskError, match="nothing to roll back"):
        versions.roll_back(job.data)
    assert versions.use_version(job.data, result["version"][:6]).current


def test_the_same_labels_again_change_nothing_and_evaluate_gives_the_reports_figures(job, retrained_once):
    again, reported = retrain_models(job), retrained_once[1]["comparisons"][0]["figures"][0]
    assert not again["switched"]
    assert len(versions.list_versions(job.data)) == 2
    for name, side in ((None, "candidate"), ("shipped", "current")):
        assert evaluate_version(job, name)["sounds"][reported["name"]] == pytest.approx(reported[side])


def test_a_category_trains_nothing_until_it_is_made_an_extra_class(tmp_path):
    job = job_in(tmp_path)
    label_a_hall_with_announcements(job.data, "near speech")
    retrain_models(job)
    assert accepts(job.data, announcement("railway station"))
    with closing(Database(job.data)) as database:
        set_extra_class(database, "near speech", True)
    assert retrain_models(job)["switched"]
    assert not accepts(job.data, announcement("railway station"))


def test_labels_given_at_random_are_refused_and_lost_audio_is_left_out(tmp_path):
    notes = []
    job = job_in(tmp_path, notes.append)
    for number, category in enumerate(np.random.default_rng(0).choice(["adult", "noise"], 36)):
        label(job.data, f"input{number}", visitor(WORDS[number % 3]), category=str(category))
    next(job.data.glob("audio/*/input0.flac")).unlink()
    result = retrain_models(job)
    assert not result["switched"]
    assert "check them" in result["lines"][0]
    assert any("Left out 1" in note and "input0.flac" in note for note in notes)


def test_transcripts_teach_the_recogniser_new_words(tmp_path):
    job = job_in(tmp_path)
    names = [f"visit{number}" for number in range(100)]
    held_out = [name for name in names if example(name).fold == 0][:10]
    for number, name in enumerate(held_out + [name for name in names if example(name).fold][:10]):
        words = WORDS[1 + number % 5]
        label(job.data, name, scene(0.3, say(f"take me to the {words}"), 0.3), transcript=f"Take me to the {words}!")
    result = retrain_models(job)
    figure = result["comparisons"][1]["figures"][0]
    assert result["switched"]
    assert figure["candidate"] < figure["current"] / 3
    assert "take me to the bus stop" in [lesson.text for lesson in load_lessons(models_folder(job.data)).sentences]
    assert not np.array_equal(*(load_models(f).mixtures.means for f in (models_folder(job.data), SHIPPED_MODELS)))


def test_lessons_yield_to_the_site_and_to_the_majority(tmp_path):
    site = load_site(write_site(tmp_path))
    said = [("loo", "toilets"), ("loo", "library"), ("loo", "toilets"), ("where is the bathroom", "library")]
    said += [("any jobs", NO_ANSWER), ("is there a pool", "removed")]
    lessons = Lessons(questions=tuple(Lesson(text, fold % 5, answer) for fold, (text, answer) in enumerate(said)))
    taught = lessons.taught(site)
    assert [
        answer.questions[len(old.questions) :] for answer, old in zip(taught.answers, site.answers, strict=True)
    ] == [
        ("loo",),
        (),
    ]
    assert (taught.off_topic, lessons.without(4).taught(site).off_topic) == (("any jobs",), ())


def test_a_running_kiosk_follows_a_retraining_and_a_roll_back(tmp_path, kiosk):
    job, where = job_in(tmp_path), ["--site", tmp_path / "site", "--data", tmp_path / "data", "--recognizer", "mft"]
    label_questions(job.data)
    command = [sys.executable, "-m", "kiosk", "run", "--no-window", *where]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as running:

        def answers_with(version):
            for _ in range(200):
                print("\nany khazi please", file=running.stdin)
                running.stdout.readline()
                with closing(Database(job.data)) as database:
                    *_, last = read_inputs(database)
                if last.model_version == version:
                    return last.answer
                time.sleep(0.2)
            pytest.fail(f"the kiosk never used {version}")

        try:
            running.stdout.readline()
            result = retrain_models(job)
            assert answers_with(result["version"]) == "toilets"
            listed = kiosk("models", "--data", job.data, "--roll-back", "--json").stdout.splitlines()
            assert [json.loads(line)["current"] for line in listed] == [False, True]
            assert answers_with(result["previous"]) is None
        finally:
            running.terminate()
    assert (tmp_path / "site" / "answers.csv").read_text() == ANSWERS


@pytest.mark.parametrize("step", ["save_lessons", "flush"])
def test_a_retraining_that_is_killed_while_it_saves_changes_nothing(job, step):
    label_questions(job.data)
    before = versions.list_versions(job.data)
    module = "kiosk.learning.bundle" if step == "save_lessons" else "kiosk.learning.versions"
    script = f"import os, {module} as m, kiosk.cli; m.{step} = lambda *_: os.kill(os.getpid(), 9); kiosk.cli.main()"
    shutil.rmtree(job.data / "audio")  # only to be quick
    where = ["--data", job.data, "--site", job.site.folder, "--recognizer", "mft"]
    assert subprocess.run([sys.executable, "-c", script, "retrain", *where], capture_output=True).returncode == -9
    assert versions.list_versions(job.data) == before
    assert retrain_models(job)["previous"] == before[0].name
    assert not accepts(job.data, announcement("railway station"))  # what was learnt of sounds stays


def test_models_that_were_trained_elsewhere_are_the_base_and_are_kept(tmp_path):
    job = job_in(tmp_path)
    label_questions(job.data)
    own = shutil.copytree(SHIPPED_MODELS, job.data / "models" / "current")
    settings = json.loads((own / "model.json").read_text())
    (own / "model.json").write_text(json.dumps(settings | {"language": "mine"}))
    name = load_models(own).version
    assert retrain_models(job)["previous"] == name
    assert versions.find_version(job.data).base == name
    versions.roll_back(job.data)
    assert load_models(models_folder(job.data)).version == name


def test_a_damaged_version_can_be_left_but_not_chosen(job, retrained_once):
    (models_folder(job.data) / "lessons.json").write_bytes(b"")
    versions.roll_back(job.data)
    with pytest.raises(KioskError, match="damaged"):
        versions.use_version(job.data, retrained_once[1]["version"])
    assert models_folder(job.data) == SHIPPED_MODELS


def test_mistakes_get_one_line(job, kiosk, tmp_path):
    def refusal(*words):
        done = kiosk(*words)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        return done.stderr

    assert "no such data folder" in refusal("retrain", "--data", tmp_path / "mistyped")
    assert "holds no labels" in refusal("evaluate", "--data", job.site.folder)
    assert 'no version "beef"' in refusal("models", "--data", job.data, "--use", "beef")
    with versions.changing(job.data):
        assert "being retrained" in refusal("retrain", "--data", job.data)
