"""What every page of the console shares."""

import getpass
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Signal

from dialogue.errors import SiteError
from dialogue.settings import Settings, load_settings
from dialogue.site import Site, load_site
from kiosk import settings as kiosk_settings
from kiosk.console.jobs import Lane
from kiosk.console.sound import Loudspeaker
from kiosk.errors import KioskError
from kiosk.paths import ASSETS, cache, models_folder
from kiosk.window.theme import Theme
from logs_db.database import Database
from logs_db.fleet import Member

if TYPE_CHECKING:
    from dialogue.manager import Dialogue


_SAVED = "Saved. A running kiosk uses it within a few seconds."
_SAVED_CENTRALLY = "Saved on this computer. A sync does not carry the site: copy its folder to the kiosks."


class Desk(QObject):
    said = Signal(str, bool)  # a message, and whether it is of trouble
    site_read = Signal()
    members_read = Signal()
    sought = Signal(str)  # the inputs in which these words were heard should come up
    saving = Signal(bool)  # meanwhile nothing should be typed or pressed twice

    def __init__(self, database: Database, site_folder: Path, loudspeaker: Loudspeaker) -> None:
        super().__init__()
        self.database, self.site_folder, self.loudspeaker = database, site_folder, loudspeaker
        self.site: Site | None = None
        self.site_problem = ""
        self.members: dict[str, Member] = {}
        try:
            self.settings = load_settings(site_folder / "site.toml")
        except SiteError:  # labelling needs no site; the other pages say what is wrong
            self.settings = Settings(name=site_folder.resolve().name or "Kiosk")
        with suppress(KioskError):  # damaged settings are no reason not to label
            loudspeaker.name = kiosk_settings.load_settings(self.data).speaker
        self.theme = Theme(self.settings.colours)
        self._kept = QSettings(str(database.folder / "console.ini"), QSettings.Format.IniFormat)
        self.author = str(self._kept.value("author") or getpass.getuser())
        # Apart, so that a label never waits for the sentence encoder, nor a sound for the disk.
        self._lanes = self.log, self.sounds, self.content, self.health = [Lane(self.complain) for _ in range(4)]
        self._dialogue = lru_cache(maxsize=1)(self._build_dialogue)

    @property
    def busy(self) -> bool:
        return any(lane.pending for lane in self._lanes)

    @property
    def bundled(self) -> bool:
        return self.site_folder.resolve().is_relative_to(ASSETS.resolve())

    @property
    def data(self) -> Path:
        return self.database.folder.parent if self.database.central else self.database.folder

    @property
    def log_options(self) -> tuple[object, ...]:
        """What makes a command work on the same log."""
        return "--data", self.data, *["--central"] * self.database.central

    def know_members(self, members: list[Member]) -> None:
        self.members = {member.id: member for member in members}
        self.members_read.emit()

    def kiosk_name(self, kiosk_id: str) -> str:
        return self.members[kiosk_id].name if kiosk_id in self.members else ""

    def say(self, message: str) -> None:
        self.said.emit(message, False)

    def complain(self, message: str) -> None:
        self.said.emit(message, True)

    def sign(self, author: str) -> None:
        self.author = author.strip() or getpass.getuser()
        self._kept.setValue("author", self.author)

    def read_site(self) -> None:
        def read(site: Site | None, problem: str = "") -> None:
            self.site, self.site_problem = site, problem
            self.site_read.emit()

        self.content.run(lambda: load_site(self.site_folder), read, lambda why: read(None, why), topic="site")

    def edit_site[Result](self, edit: Callable[[Path], Result], then: Callable[[Result], object]) -> None:
        def work() -> Result:
            if self.bundled:
                raise KioskError("the demo is part of the program. Make a copy of it to edit, with the button above.")
            return edit(self.site_folder)

        def refused(why: str) -> None:
            self.saving.emit(False)
            self.complain(f"Not saved: {why}")

        def saved(result: Result) -> None:
            self.saving.emit(False)
            self.say(_SAVED_CENTRALLY if self.database.central else _SAVED)
            then(result)
            self.read_site()

        self.saving.emit(True)
        self.say("Saving…")
        self.content.run(work, saved, refused)

    def dialogue(self) -> Dialogue:
        """As the kiosk has it now. Call it in the content lane."""
        return self._dialogue(
            load_site(self.site_folder).version, self.site_folder, models_folder(self.database.folder)
        )

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()
        self.loudspeaker.stop()
        self._kept.sync()

    @staticmethod
    def _build_dialogue(_version: str, site: Path, models: Path) -> Dialogue:
        from dialogue.manager import Dialogue
        from kiosk.learning.lessons import load_lessons

        return Dialogue(load_lessons(models).taught(load_site(site)), cache())
