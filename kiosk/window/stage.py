"""The agent's side of the screen: the agent, its captions, and what the microphone hears."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPaintEvent, QPixmap, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QWidget

from dialogue.site import Site
from kiosk.window import english
from kiosk.window.agent import Agent, Puppet
from kiosk.window.layout import Card, column, row
from kiosk.window.motion import Motion
from kiosk.window.pictures import load_picture
from kiosk.window.text import Block, Label, capitalised, fit
from kiosk.window.theme import BLACK, MUTED, WHITE, Theme, blend

_BARS = (0.45, 0.75, 1.0, 0.75, 0.45)
_LEVEL_STEPS = 8


class Bubble(QWidget):
    """What the visitor said, and under it what the agent says."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.heard = self.said = ""

    def say(self, said: str, heard: str = "") -> None:
        self.said, self.heard = said, english.QUOTED.format(capitalised(heard)) if heard else ""
        self.setAccessibleName(said)
        self.update()

    def holds_it_all(self) -> bool:
        return self._blocks()[2].whole

    def _blocks(self) -> tuple[QRectF, Block, Block]:
        px = self._theme.px
        box = QRectF(self.rect()).adjusted(px(30), px(22), -px(30), -px(22))
        box.adjust(*((px(22), 0, 0, 0) if self._theme.portrait else (0, 0, 0, -px(22))))
        heard = fit(self._theme, self.heard, QRectF(0, 0, box.width(), px(70)), 28)
        room = box.adjusted(0, heard.height + px(16) if self.heard else 0, 0, 0)
        return box, heard, fit(self._theme, self.said, room, 46 if len(self.said) < 70 else 38, bold=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, px = self._theme, self._theme.px
        box, heard, said = self._blocks()
        gap = px(16) if self.heard else 0
        height = heard.height + gap + said.height
        box.setTop(box.center().y() - height / 2 if theme.portrait else box.bottom() - height)
        box.setHeight(height)
        outline = box.adjusted(-px(30), -px(22), px(30), px(22))
        root = (
            QPointF(outline.left() + 1, box.center().y())
            if theme.portrait
            else QPointF(box.center().x(), outline.bottom() - 1)
        )
        tail = ((0, -16), (-22, 10), (0, 16)) if theme.portrait else ((-20, 0), (0, 22), (20, 0))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(WHITE)
            painter.drawRoundedRect(outline, px(32), px(32))
            painter.drawPolygon(QPolygonF([root + QPointF(x, y) * theme.scale for x, y in tail]))
            if self.heard:
                painter.fillRect(QRectF(box.left(), box.top() + heard.height + px(7), box.width(), px(2)), theme.tint)
            heard.draw(painter, box.adjusted(0, 0, 0, heard.height - height), MUTED, centred=True)
            said.draw(painter, box.adjusted(0, heard.height + gap, 0, 0), theme.ink, centred=True)


class Meter(QWidget):
    """The microphone's level, in steps, so that a steady hall repaints nothing."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self.step = theme, 0
        self.setFixedSize(theme.px(86), theme.px(48))

    def show_level(self, level: float) -> None:
        step = round(level * _LEVEL_STEPS)
        if step != self.step:
            self.step = step
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch = self.width() / len(_BARS)
        width = 0.6 * pitch
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._theme.highlight)
            for index, reach in enumerate(_BARS):
                height = width + (self.height() - width) * reach * self.step / _LEVEL_STEPS
                bar = QRectF(index * pitch + 1, (self.height() - height) / 2, width, height)
                painter.drawRoundedRect(bar, width / 2, width / 2)


class Stage(QWidget):
    def __init__(self, theme: Theme, site: Site, motion: Motion) -> None:
        super().__init__()
        self._theme, self._site = theme, site
        self._scenery = QPixmap()
        self.agent = Agent(Puppet(theme, site.folder, site.settings.artwork), motion)
        self.bubble, self.meter = Bubble(theme), Meter(theme)
        self.status = Label(theme, "", 28, bold=True, colour=WHITE, centred=True)
        px = theme.px
        self.status.setFixedWidth(px(300))
        pill = Card(theme, row(px(8), 1, self.meter, self.status, 1), blend(theme.strong, BLACK, 0.35), 8)
        pill.setFixedWidth(px(450))
        if theme.portrait:
            layout = row(0, (self.agent, 47), (column(px(12), (self.bubble, 1), row(0, 1, pill, 1)), 53))
        else:
            layout = column(px(8), (self.bubble, 43), (self.agent, 57), row(0, 1, pill, 1))
        layout.setContentsMargins(px(8 if theme.portrait else 24), px(24), px(24), px(20))
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        theme, ratio = self._theme, self.devicePixelRatioF()
        self._scenery = QPixmap(self.size() * ratio)
        self._scenery.setDevicePixelRatio(ratio)
        self._scenery.fill(theme.paper)
        box, outline = QRectF(self.rect()), QPainterPath()
        outline.addRoundedRect(box, theme.px(36), theme.px(36))
        with QPainter(self._scenery) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(Qt.PenStyle.NoPen)
            self._paint_scenery(painter, box)
            outline.addRect(box.adjusted(-1, -1, 1, 1))
            painter.fillPath(outline, theme.paper)  # the corners

    def _paint_scenery(self, painter: QPainter, box: QRectF) -> None:
        site, colour = self._site, QColor(self._theme.colours.primary)
        sky = QLinearGradient(box.topLeft(), box.bottomLeft())
        sky.setColorAt(0, colour)
        sky.setColorAt(1, blend(colour, WHITE, 0.16))
        painter.fillRect(box, sky)
        if backdrop := load_picture(site.folder, site.settings.backdrop, self._scenery.size() * 2):
            covered = QRectF(
                QPointF(), backdrop.size().toSizeF().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatioByExpanding)
            )
            covered.moveCenter(box.center())
            painter.drawImage(covered, backdrop)
            return
        agent = QRectF(self.agent.geometry())
        radius = 0.5 * min(agent.width(), agent.height())
        centre = QPointF(agent.center().x(), agent.bottom() - 0.93 * radius)
        for reach, opacity in ((2.0, 12), (1.62, 16), (1.28, 26), (0.97, 130)):
            painter.setBrush(QColor(255, 255, 255, opacity))
            painter.drawEllipse(centre, reach * radius, reach * radius)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._scenery)
