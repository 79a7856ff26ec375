"""Every check, in an order in which each has what it needs."""

from collections.abc import Iterator
from pathlib import Path

from audition.errors import AuditionError
from dialogue.check import check_site
from dialogue.site import Site, load_site
from kiosk.doctor import machine
from kiosk.doctor.findings import Finding, guarded
from kiosk.doctor.sound import check_sound
from kiosk.errors import KioskError
from kiosk.learning.bundle import load_bundle
from kiosk.microphones import resolve
from kiosk.paths import DEMO_SITE, cache, models_folder
from kiosk.settings import KioskSettings, load_settings
from kiosk.setup import downloads
from kiosk.setup.bench import spoken
from kiosk.sound.messages import Clip
from kiosk.supervision.lock import is_running

SENTENCE = "This is a test, so please keep quiet while I listen to my own voice in this room."
_MOST_PROBLEMS = 5  # of the content


class Rounds:
    def __init__(self, data: Path, site: Path | None) -> None:
        self._data, self._site_folder = data, site
        self._settings = KioskSettings()
        self._site: Site | None = None
        self._speech: Clip | None = None

    def findings(self) -> Iterator[Finding]:
        data, running = self._data, is_running(self._data)
        yield from guarded("settings", "Correct that line, or delete the file and run `kiosk setup`.", self._read())
        yield from guarded("content", "Correct it, or name the site with `kiosk setup --site DIR`.", self._content())
        yield from guarded("models", "Run `kiosk models --roll-back`, or install the kiosk again.", self._own_models())
        mend = (
            f"Run `kiosk fetch`, or with no network `kiosk fetch --from FILE`. If that fails, delete {cache()} first."
        )
        for what in ("second pass", "sentence encoder"):
            yield from guarded("models", mend, self._downloaded(what))
        yield from guarded("voice", "Install espeak-ng, correct `voice` in site.toml, or `kiosk fetch`.", self._voice())
        if running:
            # It may hold the devices, and it would answer the test sentence.
            for check in ("microphone", "loudspeaker", "levels", "echo"):
                yield Finding(check, "skipped", "the running kiosk watches its devices itself; stop it to test them")
        else:
            yield from guarded("microphone", "Choose the array again with `kiosk setup`.", self._sound())
        yield from guarded(
            "disk", "Give this user the folder, and see that its disk is sound.", machine.check_disk(data)
        )
        yield from guarded("log", "Bring back a backup with `kiosk restore`.", machine.check_log(data, running))
        if self._settings.central:
            mend = "Check the network, and the address: `kiosk setup --central URL`."
            yield from guarded("central", mend, machine.check_central(data))
        yield from guarded("power-on", "Run `kiosk setup`.", machine.check_start(self._settings))

    @property
    def _usable_site(self) -> Site:
        """The demo stands in for one that cannot be read."""
        return self._site or load_site(DEMO_SITE)

    def _read(self) -> Iterator[Finding]:
        self._settings = load_settings(self._data)
        yield Finding("settings", "ok", f'this is the kiosk "{self._settings.name}"')

    def _content(self) -> Iterator[Finding]:
        site = self._site = load_site(self._site_folder or self._settings.site or DEMO_SITE)
        problems = list(check_site(site, cache()))
        for problem in problems[:_MOST_PROBLEMS]:
            mend = f"Edit the site, in the console or by hand. `kiosk check` lists all {len(problems)}."
            yield Finding("content", "warning", problem, mend)
        if not problems:
            yield Finding("content", "ok", f"{site.name}: answers: {len(site.answers)}, items: {len(site.menu.items)}")

    def _own_models(self) -> Iterator[Finding]:
        version = load_bundle(models_folder(self._data)).models.version
        yield Finding("models", "ok", f"the first pass and the rejector load (version {version})")

    def _downloaded(self, what: str) -> Iterator[Finding]:
        fetch = downloads.fetch_second_pass if what == "second pass" else downloads.fetch_encoder
        try:
            fetch(self._usable_site)
        except AuditionError as error:  # its own words would speak of a download, which was not tried
            raise KioskError(f"the {what} is missing or damaged") from error
        yield Finding("models", "ok", f"the {what} is ready")

    def _voice(self) -> Iterator[Finding]:
        site, problems = self._usable_site, list[str]()
        try:
            self._speech = spoken(site, SENTENCE, problems.append)
        except KioskError as error:
            problems.append(str(error))
        if problems:
            raise KioskError(problems[0])
        yield Finding("voice", "ok", f"{site.settings.voice} speaks")

    def _sound(self) -> Iterator[Finding]:
        yield from check_sound(self._settings, resolve(self._settings.array, self._usable_site), self._speech)
