"""Opens a staff screen for `benchmarks.commands`: `python -m benchmarks.staff_screens board|console SITE DATA`.

Prints a JSON object: the processor seconds of each step, of which the first includes Python's own start.
"""

import json
import os
import sys
import time
from pathlib import Path


def console(site, data):
    from PySide6.QtCore import QTimer

    from benchmarks.console import Silent, wait
    from kiosk.console.desk import Desk
    from kiosk.console.window import PAGES, open_console
    from kiosk.window.application import application
    from logs_db.database import Database

    waking = QTimer(application(), interval=20)  # some work ends without an event
    waking.start()
    window = open_console(Desk(Database(data), site, Silent()))
    wait(lambda: window.page.sound.drawn and not window.desk.busy)
    yield "console, start"
    for name in list(PAGES)[1:]:
        window.open(name)
        wait(lambda: not window.desk.busy)
        yield f"console, {name}"
    window.release()


def board(site, data):
    from benchmarks.finger import press, settle
    from dialogue.site import load_site
    from kiosk.board.window import BoardWindow
    from kiosk.window import english
    from kiosk.window.application import application, present
    from logs_db.board import Board
    from logs_db.database import Database

    application()
    window = BoardWindow(load_site(site), Board(Database(data)), lambda _: None)
    present(window, fullscreen=False)
    settle()
    yield "board, start"
    for _ in range(120):
        window.poll()
    yield "board, a minute of polling"
    window.poll(redraw=True)
    settle()
    yield "board, a change"
    press(window, english.VIEWS["stock"])
    yield "board, the menu"


def main(screen, site, data):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    seconds, began = {}, 0.0
    for step in {"board": board, "console": console}[screen](site, data):
        seconds[step], began = time.process_time() - began, time.process_time()
    print(json.dumps(seconds), flush=True)
    os._exit(0)  # taking Qt down is no part of any figure


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
