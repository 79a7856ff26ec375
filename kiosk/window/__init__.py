"""The visitor's screen. It knows the engine only through `kiosk.events`."""

from kiosk.events import Controls
from kiosk.window.application import application, present
from kiosk.window.visitor import VisitorWindow


def show_window(controls: Controls, fullscreen: bool) -> int:
    """Returns when the window is closed, or the engine has stopped. Call it on the main thread."""
    running = application()
    window = VisitorWindow(controls)
    present(window, fullscreen)
    return running.exec()
