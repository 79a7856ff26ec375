"""The page of questions that got no answer, from which one step teaches the site."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem, QWidget

from dialogue.editing import AnswerEdit, save_answer
from kiosk.console.desk import Desk
from kiosk.console.widgets import PERIODS, AnswerField, Page, across, button, chooser, down, table, text, waiting
from kiosk.paths import cache
from logs_db.records import first_moment
from logs_db.statistics import read_unanswered

if TYPE_CHECKING:
    from dialogue.unanswered import Topic

MOST_WORDINGS = 1_000
_TICKED = 5  # the commonest wordings; the rare ones are often misheard


class UnansweredPage(Page):
    edits_site = True

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._topics: list[Topic] = []
        self.period = chooser(list(PERIODS), self.refresh, "Last 30 days")
        self.topics = table("Times", "Question", stretch=1, widths=(60,))
        self.wordings = table("Example to add (double-click to correct it)", "Times", stretch=0, widths=(0, 60))
        self.answer, self.reply = AnswerField(), QLineEdit(placeholderText="What the kiosk should say")
        self.answer.setPlaceholderText("Type a part of its title")
        self.extender, self.creator = (
            button("Add to this answer", self._extend, True),
            button("Add a new answer", self._create, True),
        )
        self._says, self._waiting, self._note = text(kind="note"), waiting(), text(kind="note", wrap=False)
        self.listener = button("Listen to the visitors", self._listen)
        self._teaching = QWidget()
        self._teaching.setLayout(
            down(
                (self.wordings, 1),
                across(self.listener, None),
                text("Add them to an answer that the site has", "section"),
                across((self.answer, 1), self.extender),
                self._says,
                text("Or write a new one", "section"),
                across((self.reply, 1), self.creator),
            )
        )
        heading = across(
            text("Unanswered questions", "heading", wrap=False), self._note, self._waiting, None, self.period
        )
        self.setLayout(down(heading, (across((self.topics, 1), (self._teaching, 1)), 1)))
        self.topics.currentItemChanged.connect(self._display)
        self.answer.textChanged.connect(self._quote)
        self.reply.returnPressed.connect(self._create)
        desk.site_read.connect(self._offer)
        self._offer()
        self._quote()
        self._display()

    def refresh(self) -> None:
        desk, since = self._desk, first_moment(PERIODS[self.period.currentText()])

        def group() -> list[Topic]:
            from dialogue.unanswered import group_unanswered

            asked = read_unanswered(desk.database, since, MOST_WORDINGS)
            return group_unanswered(desk.dialogue(), asked, cache()) if asked else []

        def failed(why: str) -> None:
            self._waiting.hide()
            desk.complain(why)

        self._waiting.show()
        desk.content.run(group, self._list, failed, topic="unanswered")

    def _offer(self) -> None:
        self.answer.offer(self._desk.site, {})

    def _list(self, topics: list[Topic]) -> None:
        self._waiting.hide()
        self.topics.clear()
        self._topics = topics
        self._note.setText("grouped by meaning" if topics else "There are none in this period.")
        for topic in topics:
            others = len(topic.wordings) - 1
            QTreeWidgetItem(
                self.topics,
                [f"{topic.count:,}", topic.wordings[0][0] + (f"  (and {others} like it)" if others else "")],
            )
        if first := self.topics.topLevelItem(0):
            self.topics.setCurrentItem(first)

    def _display(self) -> None:
        place = self.topics.currentIndex().row()
        self.wordings.clear()
        self._teaching.setEnabled(place >= 0)
        if place < 0:
            return
        for rank, (words, count) in enumerate(self._topics[place].wordings):
            line = QTreeWidgetItem(self.wordings, [words, f"{count:,}"])
            line.setFlags(line.flags() | Qt.ItemFlag.ItemIsEditable)
            line.setCheckState(0, Qt.CheckState.Checked if rank < _TICKED else Qt.CheckState.Unchecked)
        self.answer.setText(self.answer.name(self._topics[place].nearest))

    def _listen(self) -> None:
        wordings = self._topics[self.topics.currentIndex().row()].wordings
        self._desk.sought.emit(wordings[max(self.wordings.currentIndex().row(), 0)][0])

    def _quote(self) -> None:
        chosen = self.answer.chosen()
        answers = self._desk.site.answers if self._desk.site else ()
        self._says.setText(next((f"It says: {answer.text[:200]}" for answer in answers if answer.id == chosen), ""))
        self.extender.setEnabled(chosen is not None)

    def _extend(self) -> None:
        if chosen := self.answer.chosen():
            self._teach(chosen, {})

    def _create(self) -> None:
        if not self.reply.text().strip():
            self._desk.complain("First write what the kiosk should say.")
            return
        self._teach(None, {"answer": self.reply.text()})

    def _teach(self, identifier: str | None, cells: Mapping[str, str]) -> None:
        lines = filter(None, map(self.wordings.topLevelItem, range(self.wordings.topLevelItemCount())))
        questions = [line.text(0) for line in lines if line.checkState(0) == Qt.CheckState.Checked]
        if not questions:
            self._desk.complain("First tick at least one example.")
            return

        def taught(_: str) -> None:
            self.reply.clear()
            self._list([other for other in self._topics if other is not topic])

        topic = self._topics[self.topics.currentIndex().row()]
        self._desk.edit_site(lambda folder: save_answer(folder, AnswerEdit(identifier, cells, questions)), taught)
