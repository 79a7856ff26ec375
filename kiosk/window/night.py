"""What the screen shows outside opening hours. Nothing on it moves but the clock."""

from datetime import datetime

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from dialogue.site import Site
from kiosk.window import english
from kiosk.window.agent import Portrait, Puppet
from kiosk.window.layout import column, row
from kiosk.window.motion import ASLEEP
from kiosk.window.text import Label
from kiosk.window.theme import BLACK, WHITE, Theme, blend


class Night(QWidget):
    def __init__(self, theme: Theme, site: Site, opens: datetime | None) -> None:
        super().__init__()
        self._opens = opens
        px, dark, pale = theme.px, blend(theme.strong, BLACK, 0.7), blend(theme.strong, WHITE, 0.75)
        self._clock = Label(theme, "", 30, colour=pale, centred=True)
        self._clock.setFixedWidth(px(330))
        self._opening = Label(theme, "", 48, colour=WHITE, centred=True, height=80)
        sleeper = Portrait(Puppet(theme, site.folder, site.settings.artwork), ASLEEP)
        sleeper.setFixedHeight(px(440))
        layout = column(
            px(18),
            row(px(18), (Label(theme, site.name, 40, bold=True, colour=pale, height=72), 1), self._clock),
            1,
            sleeper,
            Label(theme, english.CLOSED, 72, bold=True, colour=WHITE, centred=True, height=110),
            self._opening,
            Label(theme, english.WAKE, 32, colour=pale, centred=True, height=60),
            2,
        )
        layout.setContentsMargins(px(28), px(24), px(28), px(12))
        self.setLayout(layout)
        self.setPalette(QPalette(dark, dark))
        self.setAutoFillBackground(True)

    def show_time(self, now: datetime) -> None:
        self._clock.set_text(english.clock(now))
        self._opening.set_text(english.opening(self._opens, now) if self._opens else "")
