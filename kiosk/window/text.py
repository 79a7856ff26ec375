"""Plain text that wraps, and shrinks to fit its box. Nothing here ever reads text as markup."""

from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPalette, QTextLayout
from PySide6.QtWidgets import QLabel, QWidget

from kiosk.window.theme import Theme

LEADING = 1.22
SMALLEST = 22  # below this size, text is cut short instead


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _wrap(text: str, font: QFont, width: float, most: int) -> list[str]:
    """At most `most` lines, and then all that is left as one more."""
    units = " ".join(text.split()).encode("utf-16-le", "replace")  # Qt counts in these
    layout = QTextLayout(units.decode("utf-16-le"), font)
    layout.beginLayout()
    starts: list[int] = []
    while len(starts) <= most and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        starts.append(2 * line.textStart())
    layout.endLayout()
    return [units[start:end].decode("utf-16-le").strip() for start, end in pairwise([*starts, len(units)]) if units]


@dataclass(frozen=True)
class Block:
    lines: tuple[str, ...]
    font: QFont
    whole: bool  # nothing was cut

    @property
    def height(self) -> float:
        return len(self.lines) * self.font.pixelSize() * LEADING

    @property
    def width(self) -> float:
        return max(map(QFontMetricsF(self.font).horizontalAdvance, self.lines), default=0.0)

    def draw(self, painter: QPainter, box: QRectF, colour: QColor, centred: bool = False) -> None:
        """Centred vertically in `box`."""
        painter.setFont(self.font)
        painter.setPen(colour)
        across = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
        flags = across | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
        step, top = self.font.pixelSize() * LEADING, box.center().y() - self.height / 2
        for index, line in enumerate(self.lines):
            painter.drawText(QRectF(box.left(), top + index * step, box.width(), step), flags, line)


def fit(theme: Theme, text: str, box: QRectF, size: int, bold: bool = False) -> Block:
    """`text` at the largest size up to `size` at which it fits."""
    for trial in [*range(size, SMALLEST, -max(2, size // 16)), min(size, SMALLEST)]:
        font = theme.font(trial, bold)
        metrics, room = QFontMetricsF(font), int(box.height() / (font.pixelSize() * LEADING))
        lines = _wrap(text, font, box.width(), max(room, 1))
        if len(lines) <= room and all(metrics.horizontalAdvance(line) <= box.width() for line in lines):
            return Block(tuple(lines), font, whole=True)
    last = max(room, 1) - 1
    kept = [*lines[:last], " ".join(lines[last:])]
    cut = (metrics.elidedText(line, Qt.TextElideMode.ElideRight, box.width()) for line in kept if line)
    return Block(tuple(cut), font, whole=False)


class Label(QWidget):
    """Takes the room that the layout gives it, or `height`."""

    def __init__(
        self,
        theme: Theme,
        text: str,
        size: int,
        *,
        bold: bool = False,
        colour: QColor | None = None,
        centred: bool = False,
        height: int | None = None,
    ) -> None:
        super().__init__()
        self._theme, self._size, self._bold, self._centred = theme, size, bold, centred
        self.colour = colour or theme.ink
        self.set_text(text)
        if height:
            self.setFixedHeight(theme.px(height))

    def text(self) -> str:
        return self.accessibleName()

    def set_text(self, text: str) -> None:
        if text != self.text():
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect())
        with QPainter(self) as painter:
            fit(self._theme, self.text(), box, self._size, self._bold).draw(painter, box, self.colour, self._centred)


class Paragraph(QLabel):
    """Keeps its size, and takes the height that it needs."""

    def __init__(self, theme: Theme, text: str, size: int, *, bold: bool = False, colour: QColor | None = None) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self.setFont(theme.font(size, bold))
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.WindowText, colour or theme.ink)
        self.setPalette(palette)
