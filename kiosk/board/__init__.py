"""The staff's order board: a window and process of its own, over the kiosk's log."""

import signal

from dialogue.site import Site
from kiosk.board.chime import chime
from kiosk.board.window import BoardWindow
from kiosk.window.application import application, present
from logs_db.board import Board


def show_board(site: Site, board: Board, fullscreen: bool) -> int:
    running = application()
    window = BoardWindow(site, board, chime)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: running.exit())
    present(window, fullscreen)
    status = running.exec()
    window.writes.close()
    return status
