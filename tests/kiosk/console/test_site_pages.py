from decimal import Decimal

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog

from dialogue.site import load_site
from kiosk.paths import DEMO_SITE
from tests.logged import log


def test_one_step_answers_an_unanswered_question_and_the_reply_is_heard(clerk):
    asked = ["is there a sauna", "is there a sauna", "have you got a sauna", "do you sell stamps"]
    log(clerk.database, *({"text": text, "understood": "no", "reply": "Sorry.", "audio": None} for text in asked))
    page = clerk.open("Unanswered")
    assert [page.topics.topLevelItem(n).text(0) for n in range(2)] == ["3", "1"]
    clerk.click(page.listener)
    assert (clerk.window.page.inputs.current.entry.text, clerk.window.page.inputs.lines.topLevelItemCount()) == (
        asked[0],
        2,
    )
    clerk.open("Unanswered")
    clerk.type("It is upstairs.", into=page.reply)
    clerk.press("Return")
    page.answer.setText("toilets")
    clerk.click(page.extender)
    _, toilets, _, sauna = load_site(clerk.site).answers
    assert sauna.questions == ("is there a sauna", "have you got a sauna")
    assert toilets.questions[-1] == "do you sell stamps"
    assert page.topics.topLevelItemCount() == 0
    clerk.type("have you got a sauna", into=clerk.window.trying.question)
    clerk.press("Return")
    assert clerk.window.trying.reply.text().startswith("It is upstairs.")
    assert 0.5 < clerk.loudspeaker.seconds[-1] < 4


def test_an_answer_is_edited_and_a_bad_edit_stays_in_the_form(clerk, tmp_path):
    page = clerk.open("Answers")
    before = (clerk.site / "answers.csv").read_bytes()
    clerk.type("Always.", into=page.form.boxes["answer"])
    clerk.type("soon", into=page.form.boxes["until"])
    assert not page.lines.isEnabled()
    clerk.click(page.saver)
    assert clerk.message.startswith("Not saved: answers.csv, row 2: until")
    assert (clerk.site / "answers.csv").read_bytes() == before
    clerk.open("Menu")
    clerk.open("Answers")
    assert page.unfinished()
    page.form["until"], page.form["questions"] = "", "When are you open?\nAre you open?"
    QImage(8, 8, QImage.Format.Format_RGB32).save(str(tmp_path / "door.png"))
    page.take_picture(tmp_path / "door.png")
    clerk.wait()
    clerk.click(page.saver)
    hours = load_site(clerk.site).answers[0]
    assert (hours.text, hours.questions) == ("Always.", ("When are you open?", "Are you open?"))
    assert (clerk.site / hours.page).read_text() == "![](pictures/door.png)\n"
    assert page.lines.isEnabled()


def test_the_menu_and_the_hours_are_edited(clerk):
    menu = clerk.open("Menu")
    clerk.type("2.75", into=menu.form.boxes["price"])
    clerk.click(menu.saver)
    menu.start_new({"group": "item"})
    assert not menu.unfinished()
    menu.form["name"], menu.form["price"] = "scone", "2"
    clerk.click(menu.saver)
    assert menu.lines.currentItem().text(0) == "scone"
    hours = clerk.open("Opening hours")
    hours.form["sunday"], hours.form["special"] = "10:00-12:00", "12-25 closed"
    clerk.click(hours.saver)
    site = load_site(clerk.site)
    assert [(item.name, item.price) for item in site.menu.items[::3]] == [("coffee", Decimal("2.75")), ("scone", 2)]
    assert (site.settings.hours["sunday"], site.settings.hours["12-25"]) == ("10:00-12:00", "closed")


def test_the_bundled_demo_is_never_written_to(clerk):
    clerk.site = DEMO_SITE
    edits = []
    clerk.open("Opening hours")
    clerk.window.desk.edit_site(edits.append, edits.append)
    clerk.wait()
    assert not edits
    assert "Make a copy" in clerk.message


def test_a_broken_site_does_not_stop_the_labelling(clerk):
    (clerk.site / "site.toml").write_text("name =")
    log(clerk.database, {})
    assert clerk.open().inputs.current
    assert clerk.window.desk.site_problem.startswith("site.toml: ")
    for name in ("Unanswered", "Answers", "Menu", "Opening hours", "Import and export"):
        assert clerk.open(name).isVisible()


def test_the_dashboard_shows_the_report_and_leaves_no_copy_unasked(clerk, tmp_path, monkeypatch):
    log(clerk.database, {"text": "<b>pool</b>", "answer": "pool", "reply": "Left."})
    page = clerk.open("Dashboard")
    clerk.wait(lambda: not page.command.busy)
    assert "<b>pool</b> (pool)" in page.report.toPlainText()
    assert not page._file.exists()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "saved.html"), ""))
    page._save()
    clerk.wait()
    assert "&lt;b&gt;pool" in (tmp_path / "saved.html").read_text()
