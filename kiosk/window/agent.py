"""The agent on screen: the named parts of one SVG, moved like a paper puppet."""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from string import Template

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent, QTransform
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from dialogue.turn import Gesture
from kiosk.window.motion import FRAME, Motion, Pose
from kiosk.window.pictures import load_picture
from kiosk.window.theme import ARTWORK, Theme

# Back to front.
PARTS = (
    *("shadow", "tail", "body", "right-ear", "left-ear", "head", "face", "brows"),
    *("eyes", "eyes-shut", "mouth", "mouth-open", "right-arm", "left-arm"),
)


def _about(pivot: QPointF, degrees: float = 0.0, stretch: float = 1.0) -> QTransform:
    move = QTransform().translate(pivot.x(), pivot.y()).rotate(degrees).scale(1.0, stretch)
    return move.translate(-pivot.x(), -pivot.y())


class Puppet:
    """The site's artwork, or else ours in the site's colours. A picture with no `head` moves as one piece."""

    def __init__(self, theme: Theme, folder: Path, artwork: str | None) -> None:
        self._whole = load_picture(folder, artwork, QSize(1, 1) * theme.px(900))
        self._svg = QSvgRenderer()
        if self._whole is None:
            ours = (ARTWORK / "agent.svg").read_text(encoding="utf-8")
            self._svg.load(Template(ours).substitute(vars(theme.colours)).encode())
        elif artwork and artwork.lower().endswith(".svg"):
            self._svg.load(str(folder / artwork))
        if self._svg.elementExists("head"):
            self._whole = None
        self.box = QRectF(self._whole.rect()) if self._whole else self._svg.viewBoxF()
        self._bounds = {part: self._svg.boundsOnElement(part) for part in PARTS if self._svg.elementExists(part)}

    def _point(self, part: str, across: float, down: float) -> QPointF:
        bounds = self._bounds.get(part, self.box)
        return bounds.topLeft() + QPointF(bounds.width() * across, bounds.height() * down)

    def _shoulder(self, arm: str) -> QPointF:
        return self._point(arm, 0.5, 0.0) + QPointF(0, self._bounds.get(arm, self.box).width() / 2)

    def placements(self, pose: Pose) -> Iterator[tuple[str, QRectF, QTransform]]:
        """Each visible part with its bounds and its move, in the drawing's coordinates."""
        unit = self.box.height() / 100
        body = QTransform.fromTranslate(0, -4 * unit * pose.hop)
        if self._whole:
            lean = _about(self._point("", 0.5, 1.0), 3 * (pose.turn + pose.tilt), 1 - 0.02 * pose.mouth)
            yield "", self.box, lean * body
            return

        def nearer(depth: float) -> QTransform:
            """What is nearer the viewer shifts further, which reads as a turn of the head."""
            return QTransform.fromTranslate(depth * unit * pose.turn, depth * unit * 0.5 * pose.nod)

        head = _about(self._point("head", 0.5, 0.9), 7 * pose.tilt + 3 * pose.turn) * nearer(1.5) * body
        face = nearer(3.6) * head
        talking = pose.mouth > 0.08
        moves = {
            "shadow": QTransform(),
            "tail": _about(self._point("tail", 0.0, 0.8), 7 * pose.tail) * body,
            "body": body,
            "right-ear": _about(self._point("right-ear", 0.6, 0.8), 10 * pose.ears) * nearer(-1) * head,
            "left-ear": _about(self._point("left-ear", 0.4, 0.8), -10 * pose.ears) * nearer(-1) * head,
            "head": head,
            "face": face,
            "brows": QTransform.fromTranslate(0, -1.6 * unit * pose.brows) * face,
            "eyes-shut" if pose.eyes_shut and "eyes-shut" in self._bounds else "eyes": nearer(0.6) * face,
            "right-arm": _about(self._shoulder("right-arm"), 180 * pose.right_arm) * body,
            "left-arm": _about(self._shoulder("left-arm"), -180 * pose.left_arm) * body,
        }
        if talking and "mouth-open" in self._bounds:
            moves["mouth-open"] = _about(self._point("mouth-open", 0.5, 0.0), 0, 0.25 + 0.8 * pose.mouth) * face
        else:
            moves["mouth"] = face
        yield from ((part, bounds, moves[part]) for part, bounds in self._bounds.items() if part in moves)

    def draw(self, painter: QPainter, part: str, bounds: QRectF) -> None:
        if self._whole:
            painter.drawImage(bounds, self._whole)
        else:
            self._svg.render(painter, part, bounds)


class Portrait(QWidget):
    """The puppet in one pose."""

    def __init__(self, puppet: Puppet, pose: Pose) -> None:
        super().__init__()
        self._puppet = puppet
        self._view = QTransform()
        self._placed = list(puppet.placements(pose))

    def resizeEvent(self, event: QResizeEvent) -> None:
        box = self._puppet.box
        zoom = min(self.width() / box.width(), self.height() / box.height())
        self._view = QTransform().translate(self.width() / 2, self.height()).scale(zoom, zoom)
        self._view.translate(-box.center().x(), -box.bottom())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for part, bounds, move in self._placed:
                placed = move * self._view
                if placed.mapRect(bounds).toAlignedRect().adjusted(-2, -2, 2, 2).intersects(event.rect()):
                    painter.setTransform(placed)
                    self._puppet.draw(painter, part, bounds)


class Agent(Portrait):
    """Sleeps between moves, and repaints only the parts that moved."""

    def __init__(self, puppet: Puppet, motion: Motion) -> None:
        super().__init__(puppet, motion.pose)
        self._motion = motion
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start(0)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def wake(self) -> None:
        """Call after a change to the motion."""
        if self._timer.remainingTime() > 1000 * FRAME + 1:
            self._timer.start(0)

    def perform(self, gesture: Gesture) -> None:
        self._motion.perform(gesture, time.monotonic())
        self.wake()

    def _advance(self) -> None:
        self._timer.start(math.ceil(1000 * self._motion.advance(time.monotonic())))
        before, self._placed = self._placed, list(self._puppet.placements(self._motion.pose))
        moved = QRectF()
        for placement in before + self._placed:
            if placement not in before or placement not in self._placed:
                _, bounds, move = placement
                moved |= (move * self._view).mapRect(bounds)
        if not moved.isEmpty():
            self.update(moved.toAlignedRect().adjusted(-3, -3, 3, 3))
