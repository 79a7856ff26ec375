"""The console's look, and the small parts that its pages are made of. Text in them is always plain."""

from collections.abc import Callable, Sequence
from datetime import datetime

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QCompleter,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QTreeWidget,
    QWidget,
)

from dialogue.site import Site
from kiosk.window.theme import ALARM, MUTED, WHITE, Theme

PERIODS = {"All time": None, "Today": 1, "Last 7 days": 7, "Last 30 days": 30, "Last year": 365}


class Page(QWidget):
    edits_site = False

    def refresh(self) -> None:
        """It has come into view."""

    def unfinished(self) -> str | None:
        """What closing the console now would lose."""
        return None


def dress(window: QWidget, theme: Theme) -> None:
    strong, tint, line, ink = (colour.name() for colour in (theme.strong, theme.tint, theme.line, theme.ink))
    palette = QPalette(theme.paper, theme.paper)  # a light one, also on a dark desktop
    palette.setColor(QPalette.ColorRole.Base, WHITE)
    palette.setColor(QPalette.ColorRole.Highlight, theme.strong)
    window.setPalette(palette)
    window.setStyleSheet(f"""
        QWidget {{ font-family: "{theme.font(14).family()}"; font-size: 14px; color: {ink}; }}
        QDialog, #console {{ background: {theme.paper.name()}; }}
        QLabel#heading {{ font-size: 22px; font-weight: bold; color: {strong}; }}
        QLabel#section {{ font-size: 16px; font-weight: bold; color: {strong}; }}
        QLabel#note {{ color: {MUTED.name()}; }}
        QLabel#trouble {{ background: {ALARM.name()}; color: white; padding: 5px 10px; border-radius: 6px; }}
        QLabel#message {{ color: {MUTED.name()}; padding: 5px 0; }}
        #banner {{ background: {theme.highlight.name()}; border-radius: 6px; }}
        #side {{ background: {strong}; }}
        #side QLabel {{ color: white; }}
        #side QListWidget {{ background: transparent; border: none; color: white; font-size: 16px; outline: none; }}
        #side QListWidget::item {{ padding: 8px; border-radius: 6px; }}
        #side QListWidget::item:selected {{ background: {theme.paper.name()}; color: {strong}; }}
        QPushButton {{ background: white; border: 1px solid {line}; border-radius: 6px; padding: 6px 12px; }}
        QPushButton:hover, QPushButton:focus {{ background: {tint}; border-color: {strong}; }}
        QPushButton#main {{ background: {strong}; color: white; font-weight: bold; }}
        QPushButton:disabled, QPushButton#main:disabled {{ background: transparent; color: #7c858d; }}
        QLineEdit, QPlainTextEdit, QTextEdit, QTreeWidget, QTableWidget, QListView {{
            background: white; border: 1px solid {line}; border-radius: 4px; placeholder-text-color: #6b747c;
            selection-background-color: {strong}; selection-color: white; }}
        QLineEdit {{ padding: 4px; }}
        QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {strong}; }}
        QComboBox {{ padding: 4px 8px; background: white; }}
        QTreeWidget {{ outline: none; }}
        QTreeWidget:disabled {{ color: #7c858d; }}
        QTreeWidget::item {{ padding: 3px 4px; }}
        QTreeWidget::item:selected {{ background: {strong}; color: white; }}
        QHeaderView::section {{ background: {tint}; border: none; padding: 5px 7px; font-weight: bold; }}
    """)


def text(words: str = "", kind: str = "", wrap: bool = True) -> QLabel:
    label = QLabel(words, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setObjectName(kind)
    return label


def button(words: str, pressed: Callable[[], object], main: bool = False) -> QPushButton:
    made = QPushButton(words)
    made.setObjectName("main" if main else "")
    made.clicked.connect(lambda: pressed())
    return made


def chooser(options: Sequence[str], chosen: Callable[[], object], first: str = "") -> QComboBox:
    box = QComboBox()
    box.addItems(list(options))
    box.setCurrentText(first)
    box.activated.connect(lambda _: chosen())
    return box


def table(*headings: str, stretch: int, widths: Sequence[int] = ()) -> QTreeWidget:
    made = QTreeWidget()
    made.setHeaderLabels(headings)
    made.setRootIsDecorated(False)
    made.setUniformRowHeights(True)
    made.header().setStretchLastSection(False)
    for index, width in enumerate(widths):
        made.setColumnWidth(index, width)
    made.header().setSectionResizeMode(stretch, QHeaderView.ResizeMode.Stretch)
    return made


def waiting() -> QProgressBar:
    bar = QProgressBar(maximum=0, textVisible=False)
    bar.setFixedSize(120, 10)
    bar.hide()
    return bar


Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a number is its share of the spare room


def across(*parts: Part) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts)


def down(*parts: Part) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts)


def _box(direction: QBoxLayout.Direction, parts: Sequence[Part]) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(8)
    for part in parts:
        inner, share = part if isinstance(part, tuple) else (part, 0)
        if inner is None:
            box.addStretch(1)
        elif isinstance(inner, QWidget):
            box.addWidget(inner, share)
        else:
            box.addLayout(inner, share)
    return box


def confirmed(parent: QWidget, question: str) -> bool:
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Question, "Kiosk console", question, buttons.Yes | buttons.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(buttons.No)
    answer = box.exec()
    box.deleteLater()
    return answer == buttons.Yes


class AnswerField(QLineEdit):
    """Names one of the site's answers, by any part of its title or id."""

    def __init__(self) -> None:
        super().__init__()
        self._ids: dict[str, str] = {}
        self._names = QStringListModel(self)
        self.choices = QCompleter(self._names, self)
        self.choices.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.choices.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(self.choices)

    def offer(self, site: Site | None, others: dict[str, str]) -> None:
        self._ids = others | {f"{answer.title} ({answer.id})": answer.id for answer in (site.answers if site else ())}
        self._names.setStringList(list(self._ids))

    def name(self, identifier: str | None) -> str:
        return next((name for name, known in self._ids.items() if known == identifier), identifier or "")

    def chosen(self) -> str | None:
        """None unless the text fits exactly one."""
        typed = self.text().strip().lower()
        exact = [known for name, known in self._ids.items() if typed in (name.lower(), known.lower())]
        fitting = exact or [known for name, known in self._ids.items() if typed in name.lower()]
        return fitting[0] if typed and len(fitting) == 1 else None


def when(moment: datetime | None) -> str:
    return f"{moment.astimezone():%d %b %Y %H:%M}" if moment else ""
