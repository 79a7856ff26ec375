"""An answer's page: Markdown with the site's own pictures, and a QR code in place of a link."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import segno
from markdown_it import MarkdownIt
from markdown_it.token import Token
from PySide6.QtCore import QRect, QSize, Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QTextEdit, QWidget

from kiosk.window import english
from kiosk.window.layout import Card, column, row
from kiosk.window.pictures import load_picture
from kiosk.window.scrolling import Arrows, Dragging
from kiosk.window.text import Label
from kiosk.window.theme import BLACK, MUTED, WHITE, Theme

_QUIET_ZONE = 4  # modules of white that a scanner needs around a code


def as_markdown(text: str) -> str:
    """A page that shows `text` as it is."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def to_html(markdown: str, folder: Path, within: QSize, theme: Theme) -> tuple[str, dict[str, QImage]]:
    """Raw HTML stays text, a link keeps only its words, and a picture that may not be shown gives its description."""
    pictures: dict[str, QImage] = {}

    def picture(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        image = load_picture(folder, unquote(str(tokens[index].attrs["src"])), within)
        if image is None:
            return escape(tokens[index].content)
        name = f"picture:{len(pictures)}"
        pictures[name] = image
        return f'<img src="{name}">'

    def cell(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        """Qt drops the border of a cell that has a style of its own."""
        side = str(tokens[index].attrs.get("style", "left")).removeprefix("text-align:")
        return f'<td align="{side}">'

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.add_render_rule("image", picture)
    parser.add_render_rule("td_open", cell)
    parser.add_render_rule("link_open", lambda *_: "<b>")
    parser.add_render_rule("link_close", lambda *_: "</b>")
    parser.add_render_rule("table_open", lambda *_: f'<table width="100%" cellpadding="{theme.px(8)}">')
    return parser.render(markdown).strip(), pictures


def _style(theme: Theme) -> str:
    px, strong = theme.px, theme.strong.name()
    return f"""
        h1, h2, h3, h4, h5, h6 {{ color: {strong}; margin-top: {px(8)}px; margin-bottom: {px(12)}px; }}
        h1 {{ font-size: x-large; }}
        h2 {{ font-size: large; }}
        p, ul, ol {{ margin-top: {px(8)}px; margin-bottom: {px(12)}px; }}
        li {{ margin-bottom: {px(6)}px; }}
        table {{ border-collapse: collapse; margin-top: {px(8)}px; margin-bottom: {px(12)}px; }}
        th {{ background-color: {theme.tint.name()}; color: {strong}; text-align: left; }}
        td {{ border-bottom: {px(2)}px solid {theme.tint.name()}; }}
        pre {{ white-space: pre-wrap; }}
    """


class Document(QTextEdit):
    def __init__(self, theme: Theme, markdown: str, folder: Path) -> None:
        super().__init__()
        self._theme, self._markdown, self._folder = theme, markdown, folder
        self._set_for = QSize()
        self.setReadOnly(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(f"QTextEdit {{ background: white; color: {theme.ink.name()}; border: none; }}")
        self.setFont(theme.font(34))
        self.document().setDefaultStyleSheet(_style(theme))
        self.document().setIndentWidth(theme.px(44))
        Dragging(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.size() == self._set_for:
            return
        self._set_for = self.size()
        px, ratio = self._theme.px, self.devicePixelRatioF()
        # A map is seen whole, under its heading.
        within = QSize(self.width() - px(16), max(px(240), self.height() - px(215))) * ratio
        html, pictures = to_html(self._markdown, self._folder, within, self._theme)
        self.clear()
        for name, image in pictures.items():
            image.setDevicePixelRatio(ratio)
            self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        self.setHtml(html)


class QrCode(QWidget):
    def __init__(self, code: segno.QRCode, side: int) -> None:
        super().__init__()
        self._modules = [list(line) for line in code.matrix_iter(border=_QUIET_ZONE)]
        self._module = max(2, side // len(self._modules))  # whole pixels, or scanners see grey seams
        self.setFixedSize(QSize(1, 1) * self._module * len(self._modules))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for y, line in enumerate(self._modules):
                for x, dark in enumerate(line):
                    square = QRect(x * self._module, y * self._module, self._module, self._module)
                    painter.fillRect(square, BLACK if dark else WHITE)


def _link_card(theme: Theme, link: str) -> Card:
    try:
        code: QWidget | None = QrCode(segno.make_qr(link, error="m"), theme.px(230 if theme.portrait else 260))
    except segno.DataOverflowError:
        code = None
    words = column(
        0,
        Label(theme, english.SCAN, 32 if theme.portrait else 24, bold=True, centred=True, height=44) if code else None,
        Label(theme, QUrl(link).host() or link, 26, colour=MUTED, centred=True, height=34),
    )
    parts = (
        row(0, code, (column(0, 1, words, 1), 1)) if theme.portrait else column(theme.px(4), row(0, 1, code, 1), words)
    )
    card = Card(theme, parts, theme.tint, 14)
    card.setMinimumWidth(theme.px(288))
    return card


class Page(Card):
    def __init__(self, theme: Theme, markdown: str, link: str | None, folder: Path) -> None:
        self.document = Document(theme, markdown, folder)
        gap = theme.px(16)
        arrows = Arrows(theme, self.document, upright=theme.portrait or not link)
        if not link:
            layout = row(gap, (self.document, 1), column(0, 1, arrows))
        elif theme.portrait:
            layout = column(gap, (self.document, 1), row(gap, (_link_card(theme, link), 1), column(0, 1, arrows)))
        else:
            layout = row(gap, (self.document, 1), column(gap, _link_card(theme, link), 1, row(0, 1, arrows)))
        super().__init__(theme, layout, WHITE, 28, theme.line)
