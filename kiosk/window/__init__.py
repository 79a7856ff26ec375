"""The visitor's screen. It knows the engine only through `kiosk.events`."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kiosk.events import Controls

STAFF_EXIT = 10  # the exit status after which systemd does not start the kiosk again


def show_window(controls: Controls, fullscreen: bool, data: Path, site: Path) -> int:
    """Returns the exit status when the window is closed, or the engine has stopped. Call it on the main thread."""
    from kiosk.settings import load_settings
    from kiosk.window.application import application, present
    from kiosk.window.staff.door import StaffDoor
    from kiosk.window.staff.lock import Lock
    from kiosk.window.visitor import VisitorWindow

    running = application()
    window = VisitorWindow(controls, load_settings(data))
    present(window, fullscreen)
    door = StaffDoor(window, data, site, lambda: running.exit(STAFF_EXIT))
    door.console_shown.connect(lambda shown: controls.pause(shown))  # it would answer the recordings that staff play
    if fullscreen:
        lock = Lock(window)
        door.console_shown.connect(lambda shown: lock.hold(not shown))
    status = running.exec()
    door.console.close()
    return status
