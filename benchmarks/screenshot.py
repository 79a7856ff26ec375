"""Makes docs/screenshot.png from the demo site and the real dialogue: `python -m benchmarks.screenshot`."""

import os
from pathlib import Path

from PySide6.QtTest import QTest

from benchmarks.rehearsal import Rehearsal
from dialogue.site import load_site
from kiosk.events import ActivityChanged, Levels
from kiosk.paths import DEMO_SITE, cache
from kiosk.settings import KioskSettings
from kiosk.window.application import application
from kiosk.window.visitor import VisitorWindow


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    engine = Rehearsal(load_site(DEMO_SITE), cache())
    window = VisitorWindow(engine, KioskSettings())
    window.resize(1440, 810)
    window.show()
    engine.say("where is the library")
    engine.tell(ActivityChanged("speaking"))
    engine.tell(Levels(microphone=0.5, mouth=0.8))
    QTest.qWait(800)  # until the gesture is at its height
    window.grab().save(str(Path(__file__).parents[1] / "docs" / "screenshot.png"), quality=0)


if __name__ == "__main__":
    main()
