"""The one kind of control: a large, rounded button with wrapped plain text."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from kiosk.window.icons import draw_icon
from kiosk.window.pictures import draw_within
from kiosk.window.text import fit
from kiosk.window.theme import ALARM, BLACK, WHITE, Theme, blend

type Kind = Literal["plain", "soft", "strong", "highlight", "danger"]
TOUCH = 80  # the least side of anything that is tapped


class Button(QAbstractButton):
    """With `shape` "tile", text is set left and fills the cell; "stack" has the icon above; "icon" hides the text."""

    def __init__(
        self,
        theme: Theme,
        text: str,
        action: Callable[[], object] | None = None,
        *,
        kind: Kind = "plain",
        icon: str | None = None,
        shape: Literal["pill", "tile", "stack", "icon", "key"] = "pill",
        size: int = 30,
    ) -> None:
        super().__init__()
        self._theme, self._kind, self._icon, self._shape, self._size = theme, kind, icon, shape, size
        self.detail = ""  # a second, quieter line
        self.picture: QImage | None = None
        self.tint = theme.tint  # of a soft one
        self.setText(text)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(theme.px(TOUCH), theme.px(TOUCH))
        self.setSizePolicy(
            QSizePolicy.Policy.Fixed if shape == "icon" else QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred
        )
        if action:
            self.clicked.connect(lambda: action())

    def sizeHint(self) -> QSize:
        px = self._theme.px
        if self._shape != "pill":
            return QSize(px(TOUCH + 8), px(TOUCH))
        words = QFontMetricsF(self._theme.font(self._size, bold=True)).horizontalAdvance(self.text())
        return QSize(round(words) + px(60) + (px(self._size * 1.7) if self._icon else 0), px(TOUCH))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        event.accept()  # a finger that slides off must not drag what the button stands on

    def _colours(self) -> tuple[QColor, QColor, QColor]:
        """Surface, edge and text."""
        theme = self._theme
        if not self.isEnabled():
            return QColor("#f1f2f4"), QColor("#e3e5e8"), QColor("#69727d")
        surface, edge, ink = {
            "plain": (WHITE, theme.line, theme.strong),
            "soft": (self.tint, self.tint, theme.ink),
            "strong": (theme.strong, theme.strong, WHITE),
            "highlight": (theme.highlight, blend(theme.highlight, BLACK, 0.15), theme.ink),
            "danger": (WHITE, blend(ALARM, WHITE, 0.6), ALARM),
        }["strong" if self.isChecked() else self._kind]
        return (theme.ink, theme.ink, WHITE) if self.isDown() else (surface, edge, ink)

    def paintEvent(self, event: QPaintEvent) -> None:
        px = self._theme.px
        surface, edge, ink = self._colours()
        box = QRectF(self.rect()).adjusted(px(1), px(1), -px(1), -px(1))
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(QPen(edge, px(2)))
            painter.setBrush(surface)
            painter.drawRoundedRect(box, px(22), px(22))
            margin = px(20) if self._shape == "tile" else px(10)
            box.adjust(margin, px(4), -margin, -px(4))
            if self.picture:
                side = min(box.height() - px(16), box.width() * 0.36)
                draw_within(painter, self.picture, QRectF(box.left(), box.center().y() - side / 2, side, side))
                box.setLeft(box.left() + side + px(14))
            if self._icon:
                box = self._draw_icon(painter, self._icon, box, ink)
            if self._shape != "icon":
                self._draw_words(painter, box, ink)

    def _draw_icon(self, painter: QPainter, icon: str, box: QRectF, ink: QColor) -> QRectF:
        """Returns the room that is left for words."""
        px = self._theme.px
        side = px(44 if self._shape == "stack" else self._size * 1.3)
        place = QRectF(0, 0, side, side)
        place.moveCenter(box.center())
        rest = QRectF(box)
        if self._shape == "stack":
            place.translate(0, -px(18))
            rest.setTop(place.bottom())
        elif self._shape == "tile":
            place.moveLeft(box.left())
            rest.setLeft(place.right() + px(18))
            ink = self._theme.strong if ink == self._theme.ink else ink
        elif self._shape == "pill":
            gap = px(12)
            words = fit(self._theme, self.text(), box.adjusted(side + gap, 0, 0, 0), self._size, bold=True).width + 1
            place.moveLeft(box.center().x() - (side + gap + words) / 2)
            rest.setLeft(place.right() + gap)
            rest.setWidth(words)
        draw_icon(painter, icon, ink, place)
        return rest

    def _draw_words(self, painter: QPainter, box: QRectF, ink: QColor) -> None:
        centred = self._shape != "tile"
        detail = fit(self._theme, self.detail, QRectF(0, 0, box.width(), self._theme.px(36)), min(28, self._size - 4))
        title = fit(self._theme, self.text(), box.adjusted(0, 0, 0, -detail.height), self._size, bold=True)
        top = box.center().y() - (title.height + detail.height) / 2
        title.draw(painter, QRectF(box.left(), top, box.width(), title.height), ink, centred)
        below = QRectF(box.left(), top + title.height, box.width(), detail.height)
        detail.draw(painter, below, ink, centred)


class HeldButton(Button):
    """Stays down until the finger lifts, wherever it has drifted."""

    def hitButton(self, position: QPoint) -> bool:
        return True
