"""Scrolling by a finger or, for those who cannot drag, by two large arrows."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractScrollArea, QLayout, QScrollArea, QScrollBar, QSizePolicy, QWidget

from kiosk.window import english
from kiosk.window.button import Button
from kiosk.window.layout import column, holding, row
from kiosk.window.theme import Theme


class Dragging(QObject):
    """Not QScroller, whose every use leaves an enum class behind in PySide."""

    def __init__(self, area: QAbstractScrollArea) -> None:
        super().__init__(area)
        self._bar, self._anchor = area.verticalScrollBar(), 0.0
        area.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or not event.buttons():
            return False
        if event.type() == QEvent.Type.MouseMove:
            self._bar.setValue(round(self._anchor - event.globalPosition().y()))
        else:
            self._anchor = self._bar.value() + event.globalPosition().y()
        return True


def scrolling(layout: QLayout) -> QScrollArea:
    area, content = QScrollArea(), holding(layout)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidgetResizable(True)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    Dragging(area)
    return area


def keep_place(bar: QScrollBar, place: int) -> None:
    """Scroll to `place` once the content has been laid out."""
    bar.rangeChanged.connect(lambda: bar.setValue(place))


class Arrows(QWidget):
    """Seen only when there is more. Upright ones keep their room, or they would reflow what stands beside them."""

    def __init__(self, theme: Theme, area: QAbstractScrollArea, upright: bool = False) -> None:
        super().__init__()
        self._bar = area.verticalScrollBar()
        self._up = Button(theme, english.UP, lambda: self._turn(-1), icon="up", shape="icon")
        self._down = Button(theme, english.DOWN, lambda: self._turn(1), kind="highlight", icon="down", shape="icon")
        self.setLayout((column if upright else row)(theme.px(10), self._up, self._down))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(upright)
        policy.setHorizontalPolicy(QSizePolicy.Policy.Fixed)
        self.setSizePolicy(policy)
        self.hide()
        self._bar.rangeChanged.connect(self._offer)
        self._bar.valueChanged.connect(self._offer)

    def _turn(self, direction: int) -> None:
        self._bar.setValue(self._bar.value() + round(direction * 0.8 * self._bar.pageStep()))

    def _offer(self) -> None:
        self.setVisible(self._bar.maximum() > 0)
        self._up.setEnabled(self._bar.value() > 0)
        self._down.setEnabled(self._bar.value() < self._bar.maximum())
