"""The page on which one key labels an input, and the next one plays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QPushButton, QTextBrowser

from audition.units import RATE
from dialogue.turn import Words
from kiosk.console.desk import Desk
from kiosk.console.details import NO_ORDER, NO_RIGHT_ANSWER, Scores, account, order_words
from kiosk.console.inputs import QUEUE, InputList, Row
from kiosk.console.sound import Drawn, SoundView, read_drawn
from kiosk.console.widgets import AnswerField, Page, across, button, down, text
from kiosk.errors import KioskError
from logs_db.audio import Recording
from logs_db.browsing import Item, count_labels, read_items
from logs_db.categories import CATEGORIES, read_extra_classes
from logs_db.labels import NO_ANSWER, Changes, Label, add_labels, history, undo
from logs_db.records import Requested

KEYS = (*"1234567890", *(f"F{number}" for number in range(1, 6)))
_MOST_PLAYED = 20  # of a group
_REASONS = {
    "doubt": "the kiosk was in doubt",
    "disagreement": "its judgements disagreed",
    "variety": "unlike those before it",
    "random": "drawn at random, for a fair test",
}


class LabellingPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._actions: list[str] = []  # only the log's lane touches it, so an undo follows the label before it
        self._categories: list[str] = []
        self._played: list[Row] = []
        self._mute = False
        self.inputs = InputList(desk)
        self.sound, self._scores, self.account = SoundView(desk.theme), Scores(desk.theme), QTextBrowser()
        self.account.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._title, self._tally = text(kind="section", wrap=False), text(kind="note", wrap=False)
        self._title.setMinimumWidth(1)
        self.transcript = QLineEdit(placeholderText="Type what was really said, then Enter", maxLength=1000)
        self.answer, self.order = AnswerField(), QLineEdit(maxLength=1000)
        self.answer.setPlaceholderText("Type a part of its title, or “no answer”")
        self.order.setPlaceholderText(f"Type it as a visitor would say it, or “{NO_ORDER}”")
        self._keys = QGridLayout()
        self._lay_out()
        self._arriving = QTimer(self, singleShot=True)  # a move and the selection that goes with it show once
        self._arriving.timeout.connect(self._display)
        self.inputs.moved.connect(self._moved)
        self.sound.clicked.connect(self._play)
        self.sound.reached.connect(lambda place: self.inputs.mark_playing(next(iter(self._played[place:]), None)))
        self.answer.choices.activated.connect(lambda _: self._leave(self.answer))
        desk.site_read.connect(self._offer_answers)
        for key, action in {"/": self.inputs.search.setFocus, "Esc": self._abandon, "Ctrl+Z": self._undo}.items():
            self._bind(key, action)
        for place, key in enumerate(KEYS):
            self._bind(key, partial(self._categorise, place))
        self.setFocusProxy(self.inputs.lines)

    def _lay_out(self) -> None:
        form = QFormLayout()
        fields = (
            ("T", "Transcript", self.transcript, self._store_transcript),
            ("A", "Right answer", self.answer, self._store_answer),
            ("O", "Right order", self.order, self._store_order),
        )
        for key, name, field, store in fields:
            form.addRow(text(f"{name}  ({key})", wrap=False), field)
            self._bind(key, partial(self._enter, field))
            field.returnPressed.connect(partial(self._leave, field))
            field.editingFinished.connect(partial(self._finish, field, store))
        actions: tuple[tuple[str, str, Callable[[], None]], ...] = (
            ("Space", "Play again", self._play),
            ("G", "Similar sounds", self.inputs.gather_similar),
            ("S", "Skip", self.inputs.advance),
            ("Z", "Undo", self._undo),
        )
        for key, _, action in actions:
            self._bind(key, action)
        tools = [_key_button(f"{name}  ({key})", action) for key, name, action in actions]
        right = down(self._title, (self.sound, 2), (across((self.account, 1), down(self._scores, None)), 3), form)
        heading = across(text("Label", "heading", wrap=False), self._tally, None, *tools)
        share = 7 if self._desk.database.central else 5  # its list has one more column
        self.setLayout(down(heading, (across((self.inputs, share), (right, 6)), 1), self._keys))

    def _bind(self, key: str, action: Callable[[], object]) -> None:
        shortcut = QShortcut(QKeySequence(key), self)
        shortcut.setAutoRepeat(False)  # a key that is held down must not label what nobody heard
        shortcut.activated.connect(action)

    def refresh(self) -> None:
        database = self._desk.database
        self._desk.log.run(lambda: read_extra_classes(database), self._offer_categories)
        if not self.inputs.current:
            self.inputs.reload()
        self._count()

    def _count(self) -> None:
        def counted(counts: dict[str, int]) -> None:
            self._tally.setText(f"{sum(counts.values()):,} labelled")

        self._desk.log.run(lambda: count_labels(self._desk.database), counted, topic="count")

    def _offer_categories(self, extras: Sequence[str]) -> None:
        self._categories = list(dict.fromkeys((*CATEGORIES, *extras)))[: len(KEYS)]
        self.inputs.offer_categories(self._categories)
        while (item := self._keys.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        for place, category in enumerate(self._categories):
            name = category.capitalize().replace("&", "&&")
            key = _key_button(f"{KEYS[place]}   {name}", partial(self._categorise, place))
            if place < 5:
                key.setStyleSheet(f"background: {self._desk.theme.pastel(place).name()}; font-weight: bold;")
            self._keys.addWidget(key, *divmod(place, 5))

    def _offer_answers(self) -> None:
        self.answer.offer(self._desk.site, {NO_RIGHT_ANSWER: NO_ANSWER})

    def _moved(self) -> None:
        self.inputs.mark_playing(None)
        self._fill_fields()
        self._arriving.start()

    def _display(self) -> None:
        row = self.inputs.current
        self._scores.display(row.entry if row else None)
        self.account.clear()
        if row is None:
            queue = self.inputs.view.currentText() == QUEUE
            self._title.clear()
            self._desk.sounds.run(lambda: None, topic="draw")
            self.sound.display(None, "Nothing is waiting for a label." if queue else "Nothing more fits the filters.")
            return
        reason = f"  ·  {_REASONS[row.why]}" if row.why else ""
        self._title.setText(f"{row.entry.logged_at.astimezone():%a %d %b %Y, %H:%M:%S}{reason}")
        self._tell(row)
        self._play()

    def _tell(self, row: Row) -> None:
        def read() -> list[Label]:
            with self._desk.database.reading() as connection:
                return history(connection, row.entry.id)

        kiosk = self._desk.kiosk_name(row.entry.kiosk_id) if self._desk.database.central else ""

        def tell(labels: list[Label]) -> None:
            if row is self.inputs.current:
                self.account.setHtml(account(row.entry, labels, kiosk))

        tell([])
        if row.label.revision:
            self._desk.log.run(read, tell, topic="history")

    def _play(self) -> None:
        desk = self._desk
        self._played = [row for row in self.inputs.selected if row.entry.audio][:_MOST_PLAYED]
        sounds = [Recording(desk.database, str(row.entry.audio)) for row in self._played]

        def drawn(result: Drawn | None) -> None:
            self.sound.display(result, "This input has no sound: it was typed or tapped, or logged without.")
            if result and self.isVisible():
                play = partial(desk.loudspeaker.play, result.signal, RATE)
                desk.sounds.run(play, lambda _: self.sound.follow(), self._silent, topic="play")

        if self.inputs.current:
            self.sound.display(None)
            read = partial(read_drawn, sounds, desk.theme) if sounds else desk.loudspeaker.stop
            desk.sounds.run(read, drawn, partial(self.sound.display, None), topic="draw")

    def _silent(self, why: str) -> None:
        if not self._mute:
            self._desk.complain(f"Sounds cannot be played: {why}.")
        self._mute = True

    def _fill_fields(self) -> None:
        label = self.inputs.current.label if self.inputs.current else Label(input_id="")
        order = "" if label.order is None else order_words(label.order)
        shown = {
            self.transcript: label.transcript or "",
            self.answer: self.answer.name(label.answer),
            self.order: order,
        }
        for field, words in shown.items():
            field.setEnabled(bool(self.inputs.current))
            if not field.hasFocus():
                field.setText(words)

    def _enter(self, field: QLineEdit) -> None:
        """What was heard is offered for correction. It is stored only if the operator changes or confirms it."""
        if field is self.transcript and not field.text() and (row := self.inputs.current):
            field.setText(row.entry.text or "")
        field.setFocus()
        field.selectAll()

    def _leave(self, field: QLineEdit) -> None:
        field.setModified(field.isModified() or field is not self.order)
        QTimer.singleShot(0, self.inputs.lines, self.inputs.lines.setFocus)  # once a list of choices has closed

    def _finish(self, field: QLineEdit, store: Callable[[str], None]) -> None:
        if field.isModified():
            field.setModified(False)
            store(field.text().strip())

    def _abandon(self) -> None:
        for field in (self.transcript, self.answer, self.order):
            field.setModified(False)
        self.inputs.lines.setFocus()
        self._fill_fields()

    def _categorise(self, place: int) -> None:
        self.inputs.lines.setFocus()  # stores a field that was being typed in
        rows = self.inputs.selected
        if place < len(self._categories) and rows:
            category = self._categories[place]
            self._store(
                rows,
                {"category": category},
                f"Labelled {len(rows)} as {category}" if rows[1:] else f"Labelled as {category}",
            )
            self.inputs.advance()

    def _store_transcript(self, words: str) -> None:
        if (row := self.inputs.current) and (words or None) != row.label.transcript:
            self._store([row], {"transcript": words or None}, "Transcript saved")

    def _store_answer(self, words: str) -> None:
        answer = self.answer.chosen()
        if words and answer is None:
            self._desk.complain(f"Not saved: “{words}” is not the name of one answer. Choose from the list that opens.")
        elif rows := [row for row in self.inputs.selected if row.label.answer != answer]:
            for row in rows:  # Enter in the list of choices comes twice
                row.label = replace(row.label, answer=answer)
            self._store(rows, {"answer": answer}, "Right answer saved")

    def _store_order(self, words: str) -> None:
        rows = self.inputs.selected

        def read() -> list[Requested]:
            dialogue = self._desk.dialogue()
            _, reply = dialogue.step(dialogue.start(), Words(((words, 1.0),), 0.0, datetime.now()))
            if not reply.order or reply.asked or reply.understood != "sure":
                raise KioskError(f"Not saved: “{words}” is not clearly an order. Use the names in the menu.")
            return [Requested(item=line.item, quantity=line.quantity, options=line.options) for line in reply.order]

        def store(order: list[Requested] | None) -> None:
            self._store(rows, {"order": order}, f"Right order saved: {order_words(order)}" if order else "Saved")

        if words.lower() in ("", NO_ORDER):
            store([] if words else None)
        else:
            self._desk.content.run(read, store)

    def _store(self, rows: Sequence[Row], changes: Changes, message: str) -> None:
        database, author, ids = self._desk.database, self._desk.author, [row.entry.id for row in rows]
        # One that was fetched along with another is no longer a random draw.
        sampled = [row.entry.id for row in rows if row.why == "random" and row is self.inputs.current]

        def store() -> list[Item]:
            self._actions.append(add_labels(database, ids, changes, author, sampled))
            return read_items(database, ids)

        def stored(items: list[Item]) -> None:
            self._changed(items)
            self._desk.say(f"{message}. Z takes it back.")

        def failed(why: str) -> None:
            self._desk.complain(f"The label was not saved: {why}")
            self._desk.log.run(lambda: read_items(database, ids), self._changed)

        self._desk.log.run(store, stored, failed)

    def _undo(self) -> None:
        database, author = self._desk.database, self._desk.author

        def take_back() -> list[Item]:
            if not self._actions:
                return []
            ids = undo(database, self._actions[-1], author)
            self._actions.pop()
            return read_items(database, ids)

        def undone(items: list[Item]) -> None:
            self._desk.say("Undone." if items else "There is nothing to undo.")
            if items:
                self.inputs.gather(items)
                self._changed(items)

        self._desk.log.run(take_back, undone)

    def _changed(self, items: Sequence[Item]) -> None:
        self.inputs.update_items(items)
        if (row := self.inputs.current) and any(entry.id == row.entry.id for entry, _ in items):
            self._fill_fields()
            self._tell(row)
        self._count()


def _key_button(words: str, action: Callable[[], object]) -> QPushButton:
    made = button(words, action)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made
