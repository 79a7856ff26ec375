"""What the kiosk made of an input, in an operator's words."""

from collections.abc import Mapping, Sequence
from html import escape

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from audition.heard import Sound
from kiosk.console.widgets import when
from kiosk.window.theme import MUTED, Theme
from logs_db.labels import Label
from logs_db.records import Input, Requested

NO_RIGHT_ANSWER = "No answer is right"
NO_ORDER = "no order"
_PASSES = {"mft": "first pass", "neural": "second pass", "both": "both passes"}
_WAYS = {"single": "", "group": ", with others", "import": ", imported", "undo": ", by undoing"}
_ROW = 22


def order_words(lines: Sequence[Requested]) -> str:
    said = (", ".join([f"{line['quantity']} {line['item']}", *line["options"].values()]) for line in lines)
    return "; ".join(said) or NO_ORDER


def label_words(label: Label) -> str:
    parts = (
        label.category,
        label.transcript and f"“{label.transcript}”",
        None if label.answer is None else f"answer: {label.answer or 'none'}",
        None if label.order is None else order_words(label.order),
    )
    return ", ".join(filter(None, parts))


def _signed(label: Label) -> str:
    return f"{label_words(label) or 'none'} ({label.author}, {when(label.made_at)}{_WAYS[label.way]})"


def why(entry: Input) -> str:
    if entry.origin == "import":
        return f"Imported from {entry.file}; it was never put to the kiosk."
    if not entry.accepted:
        return f"Ignored: {entry.reason}."
    doubt = ", but the kiosk was not sure" if entry.understood == "doubtful" or entry.asked else ""
    if entry.order:
        return f"It was taken for an order of {order_words(entry.order)}{doubt}."
    if entry.answer:
        return f"It was closest to the examples of the answer “{entry.answer}”{doubt}."
    if not entry.reply:
        return "It did not seem to be meant for the kiosk."
    if entry.understood == "no":
        return "No answer or menu item was close enough."
    return f"It was small talk, or a step in the conversation{doubt}."


def account(entry: Input, labels: Sequence[Label], kiosk: str) -> str:
    """As HTML."""
    guesses = [f"“{g['text']}”, {g['confidence']:.0%}, {_PASSES.get(g['source'])}" for g in entry.hypotheses[:3]]
    rows = {
        {"voice": "Heard", "typed": "Typed", "tap": "Tapped"}[entry.source]: [entry.text or "No words"],
        "Replied": [entry.reply or "Nothing"],
        "Why": [why(entry)],
        "Kiosk": [kiosk] if kiosk else [],
        "Labels": [_signed(label) for label in reversed(labels)],
        "Guesses": guesses,
    }
    cells = (
        f'<tr><td style="color: {MUTED.name()}">{name}&nbsp;</td><td>{"<br>".join(map(escape, lines))}</td></tr>'
        for name, lines in rows.items()
        if lines
    )
    return f'<table cellpadding="2">{"".join(cells)}</table>'


class Scores(QWidget):
    """The five log likelihoods. A longer bar is likelier, and the verdict's is dark."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._scores: Mapping[str, float] = {}
        self._verdict: str | None = None
        self.setFixedSize(190, _ROW * len(Sound))

    def display(self, entry: Input | None) -> None:
        self._scores, self._verdict = (entry.scores, entry.sound) if entry else ({}, None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        best, worst = max(self._scores.values(), default=0), min(self._scores.values(), default=0)
        with QPainter(self) as painter:
            for place, (name, score) in enumerate(self._scores.items()):
                row = QRect(0, place * _ROW, self.width(), _ROW)
                length = 3 + round(70 * (score - worst) / (best - worst or 1))
                colour = self._theme.strong if name == self._verdict else self._theme.line
                painter.fillRect(68, row.top() + 5, length, _ROW - 10, colour)
                painter.drawText(row, Qt.AlignmentFlag.AlignVCenter, name)
                painter.drawText(row, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{score:.1f}")
