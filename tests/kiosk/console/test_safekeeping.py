import pytest
from PySide6.QtWidgets import QFileDialog

from kiosk.console import safekeeping
from kiosk.console.inputs import InputList
from tests.kiosk.privacy.fixtures import cache  # noqa: F401
from tests.kiosk.privacy.visits import ago, holding, visit
from tests.logged import log

PAGE = "Backup and privacy"


@pytest.fixture
def asked(monkeypatch):
    """The questions that the console puts. The first is answered with no."""
    questions = []
    monkeypatch.setattr(safekeeping, "confirmed", lambda _, question: questions.append(question) or bool(questions[1:]))
    return questions


def listed(clerk):
    return clerk.window.findChildren(InputList)[0].lines.topLevelItemCount()


def test_forgetting_says_what_goes_and_takes_it_off_the_screen(clerk, asked):
    visit(clerk.database, "zebedee", ago(days=3))
    visit(clerk.database, "mabel", ago(minutes=1))
    clerk.open().inputs.seek("")
    page = clerk.open(PAGE)
    assert page.policy.text().startswith("Nothing is erased for its age.")
    clerk.type("teatime", into=page.end)
    clerk.click(page.eraser)
    assert "is not a day or a time" in clerk.message
    clerk.type("yesterday", into=page.end)
    clerk.click(page.eraser)
    assert (asked[0].startswith("This erases 1 input before"), listed(clerk)) == (True, 2)
    clerk.click(page.eraser)
    assert (clerk.message.startswith("Erased 1 input"), listed(clerk)) == (True, 1)
    assert holding("zebedee", clerk.database.folder) == []


def test_a_backup_and_its_restore(clerk, asked, tmp_path, monkeypatch):
    visit(clerk.database, "mabel", ago(hours=1))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(next(tmp_path.glob("*.tar"))), ""))
    page = clerk.open(PAGE)
    clerk.click(page.saver)
    clerk.wait(lambda: not page.command.busy)
    assert clerk.message.startswith("Saved 1 input and 2 recordings")
    visit(clerk.database, "aldous", ago(minutes=1))
    for _ in range(2):
        clerk.click(page.restorer)
    clerk.wait(lambda: not page.command.busy)
    assert clerk.message.startswith("Restored 1 input")
    clerk.open().inputs.seek("")
    clerk.wait()
    assert listed(clerk) == 1


def test_an_input_that_was_logged_without_sound_can_be_labelled(clerk):
    log(clerk.database, {"audio": None, "text": "where is the loo"})
    page = clerk.open()
    assert page.inputs.current.entry.text == "where is the loo"
    clerk.press("1")
    assert clerk.message.startswith("Labelled as")
