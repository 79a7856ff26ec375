"""When the kiosk sleeps: outside opening hours, unless somebody is using it."""

import math
import time
from datetime import datetime

from dialogue.site import Site
from kiosk.events import Sleep
from kiosk.paths import DEMO_SITE

ROUSED_SECONDS = 120


class Bedtime:
    def __init__(self) -> None:
        self.state = Sleep(asleep=False)
        self._roused_until = -math.inf

    def rouse(self) -> None:
        self._roused_until = time.monotonic() + ROUSED_SECONDS

    def update(self, site: Site, in_use: bool) -> Sleep:
        """The demo never sleeps: its hours are make-believe, and it is tried at any time of day."""
        now = datetime.now()
        awake = in_use or time.monotonic() < self._roused_until or site.hours.is_open(now)
        awake = awake or site.folder.resolve() == DEMO_SITE.resolve()
        self.state = Sleep(asleep=False) if awake else Sleep(True, site.hours.opens(now))
        return self.state
