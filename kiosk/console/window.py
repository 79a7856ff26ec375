"""The console's window: the list of pages, the page in view, and a line for messages."""

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QFrame, QLineEdit, QListWidget, QMessageBox, QStackedWidget, QWidget

from dialogue.templates import copy_site
from kiosk.console.answers import AnswersPage
from kiosk.console.dashboard import DashboardPage
from kiosk.console.desk import Desk
from kiosk.console.files import FilesPage
from kiosk.console.health import HealthBanner, HealthPage
from kiosk.console.hours import HoursPage
from kiosk.console.icon import NAME, PICTURE
from kiosk.console.inputs import InputList
from kiosk.console.jobs import Command
from kiosk.console.labelling import LabellingPage
from kiosk.console.menu import MenuPage
from kiosk.console.retraining import RetrainingPage
from kiosk.console.safekeeping import SafekeepingPage
from kiosk.console.sound import Loudspeaker
from kiosk.console.trying import TryBox
from kiosk.console.unanswered import UnansweredPage
from kiosk.console.widgets import Page, across, button, confirmed, down, dress, text
from kiosk.errors import KioskError
from kiosk.window.application import application
from logs_db.database import Database
from logs_db.errors import LogError

PAGES: dict[str, Callable[[Desk], Page]] = {
    "Label": LabellingPage,
    "Unanswered": UnansweredPage,
    "Answers": AnswersPage,
    "Menu": MenuPage,
    "Opening hours": HoursPage,
    "Dashboard": DashboardPage,
    "Health": HealthPage,
    "Retrain": RetrainingPage,
    "Import and export": FilesPage,
    "Backup and privacy": SafekeepingPage,
}


class ConsoleWindow(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self._pages: dict[str, Page] = {}  # each is built when it is first opened
        self._stack, self._names = QStackedWidget(), QListWidget()
        self.message, self.trying = text(kind="message"), TryBox(desk)
        self.author = QLineEdit(desk.author, maxLength=60)
        self._warning, self._banner = text(), QFrame()
        self.health = HealthBanner(desk)
        self._copier = button("Make a copy to edit…", self._copy_demo)
        self.setObjectName("console")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setWindowTitle(f"{desk.settings.name}: kiosk console{', all kiosks' * desk.database.central}")
        self.setWindowIcon(QIcon(str(PICTURE)))
        dress(self, desk.theme)
        self._lay_out()
        self._names.currentTextChanged.connect(self._turn_to)
        self.author.textEdited.connect(desk.sign)
        self.author.returnPressed.connect(lambda: self.page.setFocus())
        desk.said.connect(self._say)
        desk.site_read.connect(self._warn)
        desk.sought.connect(self._seek)
        desk.saving.connect(self._stack.setDisabled)
        for digit, name in zip("1234567890", PAGES, strict=False):
            QShortcut(QKeySequence(f"Ctrl+{digit}"), self).activated.connect(lambda name=name: self.open(name))
        self.open("Label")

    def _lay_out(self) -> None:
        self._names.addItems(list(PAGES))
        self._names.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side = QFrame()
        side.setObjectName("side")
        side.setFixedWidth(192)
        self._banner.setObjectName("banner")
        title = self.desk.settings.name + ": all kiosks" * self.desk.database.central
        menu = down(text(title, "section"), (self._names, 1), text("Labels are signed by"), self.author)
        warning = across((self._warning, 1), self._copier)
        body = down(self.health, self._banner, (self._stack, 1), self.trying, self.message)
        menu.setContentsMargins(10, 16, 10, 14)
        warning.setContentsMargins(10, 4, 6, 4)
        body.setContentsMargins(8, 12, 16, 6)
        side.setLayout(menu)
        self._banner.setLayout(warning)
        self.setLayout(across(side, (body, 1)))

    @property
    def page(self) -> Page:
        return self._pages[self._names.currentItem().text()]

    def open(self, name: str) -> Page:
        self._names.setCurrentRow(list(PAGES).index(name))
        return self.page

    def _turn_to(self, name: str) -> None:
        if name not in self._pages:
            self._pages[name] = PAGES[name](self.desk)
            self._stack.addWidget(self._pages[name])
        page = self._pages[name]
        self._stack.setCurrentWidget(page)
        self.trying.setVisible(page.edits_site)
        self._say("", False)
        self._warn()
        self.desk.read_site()
        page.refresh()
        page.setFocus()

    def _seek(self, words: str) -> None:
        self.findChildren(InputList)[0].seek(words)
        self.open("Label")

    def _say(self, message: str, trouble: bool) -> None:
        self.message.setObjectName("trouble" if trouble else "message")
        self.message.style().polish(self.message)
        self.message.setText(message[:1].upper() + message[1:400])

    def _warn(self) -> None:
        desk = self.desk
        problem = desk.site_problem and f"The site cannot be read. {desk.site_problem}"
        self._warning.setText(problem or "This is the demo that came with the kiosk. It cannot be changed.")
        self._copier.setVisible(desk.bundled)
        self._banner.setVisible(bool(problem) or (desk.bundled and self.page.edits_site))

    def _copy_demo(self) -> None:
        name, _ = QFileDialog.getSaveFileName(self, "Name a new folder for the site", str(Path.home() / "kiosk-site"))

        def copied(_: None) -> None:
            self.desk.site_folder = Path(name)
            self.desk.read_site()
            self.desk.say(f'You are now editing the copy. To have the kiosk use it, run: kiosk setup --site "{name}"')

        if name:
            self.desk.content.run(lambda: copy_site(self.desk.site_folder, Path(name)), copied)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.page.setFocus()  # stores a transcript that was being typed
        unfinished = " and ".join(dict.fromkeys(filter(None, (page.unfinished() for page in self._pages.values()))))
        if unfinished and not confirmed(self, f"Close the console, and give up {unfinished}?"):
            event.ignore()
            return
        self.release()

    def release(self) -> None:
        for command in self.findChildren(Command):
            command.stop()
        self.desk.close()
        self.trying.close_voice()
        for page in self.findChildren(DashboardPage):
            page.release()


def open_console(desk: Desk) -> ConsoleWindow:
    application().setStyle("Fusion")
    window = ConsoleWindow(desk)
    window.setMinimumSize(1000, 620)
    window.resize(QSize(1400, 860).boundedTo(window.screen().availableSize()))
    window.show()
    gc.freeze()  # a sweep through all that was imported would hold up a key
    return window


def show_console(site: Path, open_log: Callable[[], Database]) -> int:
    running = application()
    running.setDesktopFileName(NAME)
    try:
        database = open_log()
    except (LogError, KioskError) as error:
        if not (sys.stderr.isatty() or running.platformName() == "offscreen"):  # started by its icon
            QMessageBox.critical(None, "Kiosk console", f"The console cannot start.\n\n{error}")
        raise
    window = open_console(Desk(database, site, Loudspeaker()))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: running.exit())
    waking = QTimer(interval=500)  # Python handles a signal only when it runs
    waking.timeout.connect(lambda: None)
    waking.start()
    status = running.exec()
    window.release()
    return status
