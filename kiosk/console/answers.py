"""The page on which answers, their example questions and their pages are edited."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QDialog

from dialogue.answers import Answer, read_page
from dialogue.editing import AnswerEdit, remove_answer, save_answer
from dialogue.errors import SiteError
from kiosk.console.desk import Desk
from kiosk.console.forms import EditorPage, Field, Form
from kiosk.console.widgets import button, down, table
from kiosk.window.page import Document
from kiosk.window.theme import Theme

_FIELDS = (
    Field("title", "Title", "On its button; the first question if left empty"),
    Field("questions", "Questions", "Ways to ask it, one on each line", 5),
    Field("answer", "Answer", "What the kiosk says", 3),
    Field("child_answer", "For children", "Simpler words, if needed", 2),
    Field("markdown", "Page", "Shown beside the answer. # starts a heading, and - a list item", 4),
    Field("topic", "Topic", "Groups the buttons"),
    Field("link", "Link", "Shown as a QR code"),
    Field("from", "From", "Its first day, as in 2030-12-01"),
    Field("until", "Until", "Its last day"),
)


class AnswersPage(EditorPage):
    def __init__(self, desk: Desk) -> None:
        lines = table("Answer", "Topic", stretch=0, widths=(0, 125))
        super().__init__(desk, "Answers", lines, Form(_FIELDS), [button("New answer", lambda: self.start_new({}))])
        self._questions: Sequence[str] = ()  # as the form was filled
        self.tools.insertWidget(3, button("Add a picture…", lambda: self.take_picture(self.choose_picture())))
        self.tools.insertWidget(4, button("Preview", self._preview))
        self.relist()

    def _answers(self) -> Sequence[Answer]:
        return self.desk.site.answers if self.desk.site else ()

    def listing(self) -> list[tuple[str, Sequence[str]]]:
        return [(a.id, (a.title, a.topic, " ".join((a.id, a.text, *a.questions)))) for a in self._answers()]

    def cells(self, key: str) -> Mapping[str, str]:
        answer = next(answer for answer in self._answers() if answer.id == key)
        self._questions = answer.questions
        try:
            markdown = read_page(self.desk.site_folder, answer.page) if answer.page else ""
        except SiteError as error:
            markdown = ""
            self.desk.complain(f"The page {answer.page} cannot be read: {error.cause}")
        return {
            "title": answer.title,
            "questions": "\n".join(answer.questions),
            "answer": answer.text,
            "child_answer": answer.child_text,
            "markdown": markdown,
            "topic": answer.topic,
            "link": answer.link,
            "from": str(answer.first_day or ""),
            "until": str(answer.last_day or ""),
        }

    def save(self) -> None:
        if not (self.form["questions"] and self.form["answer"]):
            self.desk.complain("Not saved: it needs at least one question, and the answer.")
            return
        cells, before = self.form.changes(), self._questions if self.key else ()
        cells.pop("questions", None)
        page = cells.pop("markdown", None)
        now = [line.strip() for line in self.form["questions"].splitlines()]
        edit = AnswerEdit(
            self.key, cells, [q for q in now if q not in before], [q for q in before if q not in now], page
        )
        self.desk.edit_site(lambda folder: save_answer(folder, edit), self.saved)

    def remove(self, key: str) -> None:
        self.desk.edit_site(lambda folder: remove_answer(folder, key), self.saved)

    def place_picture(self, name: str) -> None:
        self.form["markdown"] = f"{self.form['markdown']}\n\n![]({name})".strip()

    def _preview(self) -> None:
        if not self.form["markdown"]:
            self.desk.say("This answer has no page yet. Write one, or add a picture.")
            return
        preview = QDialog(self)
        preview.setWindowTitle("The page as visitors see it")
        theme = Theme(self.desk.settings.colours, scale=0.6)
        preview.setLayout(down(Document(theme, self.form["markdown"], self.desk.site_folder)))
        preview.resize(640, 520)
        preview.finished.connect(preview.deleteLater)
        preview.open()
