from dataclasses import replace

import pytest

from audition.hearing import Choices, Hearing
from audition.models import load_models
from dialogue.manager import Dialogue
from dialogue.site import load_site
from kiosk.learning import versions
from kiosk.learning.lessons import load_lessons
from kiosk.learning.retraining import Job, evaluate_version, retrain_models
from kiosk.paths import cache as user_cache
from kiosk.paths import models_folder
from kiosk.privacy.forgetting import forget
from logs_db.erasures import Erasure
from logs_db.labels import add_labels
from tests.kiosk.engine.rig import write_site
from tests.kiosk.learning.labelled import WORDS
from tests.kiosk.privacy.fixtures import cache, database  # noqa: F401
from tests.kiosk.privacy.visits import ago, holding
from tests.logged import log

DOWNLOADS = user_cache() / "models"


@pytest.fixture
def job(database, tmp_path):  # noqa: F811
    """Questions that were spoken, and logged without audio. One visitor gave a name."""
    for number, words in enumerate([*WORDS, "zebedee"]):
        row = {"text": f"any khazi near the {words}", "audio": None, "visit_id": f"loo{number}"}
        ids = log(database, row | {"logged_at": ago(hours=3 if words == "zebedee" else 1)})
        add_labels(database, ids, {"category": "child", "transcript": row["text"], "answer": "toilets"}, "clerk", ids)
    return Job(database.folder, load_site(write_site(tmp_path / "site")), Choices("mft"), lambda _: None)


def test_a_version_and_the_caches_lose_an_erased_visitors_words(job, database, cache):  # noqa: F811
    name = retrain_models(job)["version"]
    DOWNLOADS.mkdir(exist_ok=True)
    (cache / "models").symlink_to(DOWNLOADS)
    folder, site = (
        models_folder(job.data),
        replace(job.site, settings=job.site.settings.model_copy(update={"sentence_encoder": None})),
    )
    grammar = Dialogue(load_lessons(folder).taught(site), cache).grammar()
    Hearing(load_models(folder), load_lessons(folder).expectation(grammar), cache, job.choices, print)
    assert any("lessons" in file for file in holding("zebedee", job.data))
    assert all(file.endswith(".learnt") for file in holding("khazi", cache))

    forget(database, Erasure(until=ago(hours=2)))
    assert holding("zebedee", job.data, cache) == []
    assert len(load_lessons(folder).questions) == len(WORDS)
    assert versions.use_version(job.data, name).current
    assert evaluate_version(job, None)["answers"]["inputs"] == len(WORDS)


def test_what_is_erased_during_a_retraining_is_not_learnt(job, database):  # noqa: F811
    def erase(_):
        forget(database, Erasure(until=moment))

    moment = ago(hours=2)
    assert retrain_models(replace(job, progress=erase))["switched"]
    assert holding("zebedee", job.data) == []
