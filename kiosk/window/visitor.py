"""The visitor's window: follows the engine's events, and returns to the attract loop when nobody is there."""

import math
import time
from datetime import datetime

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from dialogue.site import Site
from kiosk.events import (
    ActivityChanged,
    Availability,
    Controls,
    Event,
    Levels,
    Notice,
    Replied,
    SiteChanged,
    Sleep,
    Stopped,
    VisitEnded,
)
from kiosk.settings import KioskSettings
from kiosk.window import english
from kiosk.window.motion import Motion
from kiosk.window.night import Night
from kiosk.window.screen import Screen, Visit
from kiosk.window.theme import Theme

LINGER = 15.0  # seconds for which the last reply stays after a visit
ABANDONED = 60.0  # seconds after the last touch or reply, unless an order is open
SUGGESTION_TURN = 12.0
_HEARTBEAT_MS = 250  # also lets Python run its signal handlers
_TOUCHES = (QEvent.Type.MouseButtonPress, QEvent.Type.TouchBegin, QEvent.Type.KeyPress, QEvent.Type.Wheel)


class VisitorWindow(QWidget):
    _told = Signal(object)

    def __init__(self, controls: Controls, settings: KioskSettings) -> None:
        super().__init__()
        self._keeping = english.keeping(settings.retention_days, settings.log_audio)
        self._sleep = Sleep(False, None)
        self._controls = controls
        self._site: Site | None = None
        self._availability = Availability()
        self._notices: dict[str, str] = {}
        self._visit = Visit()
        self._touched, self._change_at = -math.inf, time.monotonic() + SUGGESTION_TURN
        self._turn = 0
        self.motion = Motion(time.monotonic())
        self.view: Screen | None = None
        self.night: Night | None = None
        self._heartbeat = QTimer(self, interval=_HEARTBEAT_MS)
        self._heartbeat.timeout.connect(lambda: self.tick(time.monotonic()))
        self._heartbeat.start()
        self._told.connect(self._follow, Qt.ConnectionType.QueuedConnection)
        controls.subscribe(self._told.emit)

    def tick(self, now: float) -> None:
        if not self.view:
            return
        if self.night:
            self.night.show_time(datetime.now())
            return
        self.view.show_time(datetime.now())
        if self.motion.activity == "speaking":
            self._change_at = max(self._change_at, now + LINGER)
        elif not self._visit.baskets and now >= self._change_at:
            self._attract(self.view, now, self._turn + 1 if self.motion.attracting else 0)

    def _follow(self, event: Event) -> None:
        match event:
            case Stopped():
                self.close()
            case SiteChanged(site):
                self._site = site
                self.setWindowTitle(site.name)
                self._rebuild(site)
            case Sleep():
                self._sleep = event
            case Availability():
                self._availability = event
            case Notice(topic, text):
                self._notices = {key: said for key, said in (self._notices | {topic: text}).items() if said}
            case ActivityChanged(activity, azimuth):
                self.motion.activity, self.motion.azimuth = activity, azimuth
        if self.view:
            self._show(self.view, event)

    def _show(self, view: Screen, event: Event) -> None:
        match event:
            case Levels(microphone, mouth):
                view.stage.meter.show_level(microphone)
                if mouth != self.motion.mouth:
                    self.motion.mouth = mouth
                    view.stage.agent.wake()
            case Availability():
                view.show_availability(event)
            case Notice():
                view.show_notices(self._notices)
                self._show_status(view)
            case ActivityChanged():
                self._show_status(view)
                view.stage.agent.wake()
            case Replied():
                self._show_reply(view, event)
            case VisitEnded():
                self._end_visit(view)
            case Sleep(asleep):
                if asleep:
                    self._attract(view, time.monotonic(), 0)
                self._show_sleep(view)

    def _show_sleep(self, view: Screen) -> None:
        if self.night:
            self.night.hide()
            self.night.deleteLater()
        self.night = Night(view.theme, view.site, self._sleep.opens) if self._sleep.asleep else None
        if self.night:
            self._fill_with(self.night)
        view.show_time(datetime.now())
        view.setVisible(not self.night)

    def _fill_with(self, part: Screen | Night) -> None:
        part.setParent(self)
        part.resize(self.size())
        part.show_time(datetime.now())
        part.lower()  # under the staff's keypad
        part.show()

    def _show_status(self, view: Screen) -> None:
        deaf = "microphone" in self._notices
        view.talk.setEnabled(not deaf)
        activity = self.motion.activity
        view.stage.status.set_text(english.DEAF if deaf and activity == "idle" else english.ACTIVITIES[activity])

    def _show_reply(self, view: Screen, replied: Replied) -> None:
        visit, reply = self._visit, replied.reply
        changed, visit.baskets = reply.baskets != visit.baskets, reply.baskets
        if all(basket.talker != visit.talker for basket in reply.baskets):
            visit.talker = 0
        if reply.text:
            visit.replied, visit.choices = replied, reply.choices
            self._change_at, self.motion.attracting = time.monotonic() + ABANDONED, False
            view.show_reply(replied, changed)
            view.stage.agent.perform("point" if reply.gesture == "none" and reply.page else reply.gesture)
        elif changed:
            view.show_baskets()

    def _end_visit(self, view: Screen) -> None:
        """The goodbye or the order number stays a while; the baskets go at once."""
        self._visit.close()
        view.show_baskets()
        if view.tab in (None, "home"):
            self._change_at = min(self._change_at, time.monotonic() + LINGER)

    def _attract(self, view: Screen, now: float, turn: int) -> None:
        self._turn = turn
        self._visit.close()
        self._visit.replied, self._change_at = None, now + SUGGESTION_TURN
        self.motion.attracting, self.motion.azimuth = True, None
        view.attract(self._turn)

    def _start_over(self) -> None:
        self._controls.end_visit()
        if self.view:
            self._attract(self.view, time.monotonic(), 0)

    def _rebuild(self, site: Site) -> None:
        old = self.view
        view = self.view = Screen(
            Theme.fitted(site.settings.colours, self.size()), site, self._controls, self.motion, self._visit
        )
        view.keeping.setText(self._keeping)
        view.start_over.clicked.connect(self._start_over)
        view.show_availability(self._availability)
        view.show_notices(self._notices)
        view.attract(self._turn)
        self._show_status(view)
        self._fill_with(view)
        self._show_sleep(view)
        if self._visit.replied:
            view.show_reply(self._visit.replied, baskets_changed=True)
        if old:
            view.take_over_from(old)
            old.hide()
            old.deleteLater()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.view and self.view.theme == Theme.fitted(self.view.theme.colours, self.size()):
            for part in filter(None, (self.view, self.night)):
                part.resize(self.size())
        elif self._site:
            self._rebuild(self._site)

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _TOUCHES:
            now = time.monotonic()
            self._change_at = now + ABANDONED
            if now - self._touched >= 1.0:
                self._touched = now
                self._controls.touch()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.view or self.night:
            return
        if not self.view.keyboard and event.text().strip() and event.text().isprintable():
            self.view.open("keyboard")
        if self.view.keyboard:
            self.view.keyboard.press(event)
