"""The page on which the opening hours are edited."""

from dialogue.editing import save_hours
from dialogue.hours import WEEKDAY_KEYS
from kiosk.console.desk import Desk
from kiosk.console.forms import Field, Form
from kiosk.console.widgets import Page, across, button, down, text

_SPECIAL = "special"
_HELP = (
    "Write 9:00-17:30, several of those with commas, or closed. An empty day is closed; with no day filled in, "
    "the place never closes. Answers that say {open_now} or {hours_today} follow these hours; "
    "times that are written out in an answer or a page do not."
)


class HoursPage(Page):
    edits_site = True

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        special = Field(
            _SPECIAL, "Special days", "One on each line: “2030-04-19 closed”, or “12-24 9:00-13:00” for every year", 3
        )
        self.form = Form([*(Field(day, day.capitalize()) for day in WEEKDAY_KEYS), special])
        self.saver, self._discarder = button("Save", self._save, main=True), button("Discard changes", self._display)
        body = down(self.form, across(self.saver, self._discarder, None), None)
        self.setLayout(down(text("Opening hours", "heading"), text(_HELP, "note"), (across((body, 3), None), 1)))
        self.form.edited.connect(self._enable)
        desk.site_read.connect(lambda: None if self.form.changes() else self._display())
        self._display()

    def unfinished(self) -> str | None:
        return "opening hours that are not saved" if self.form.changes() else None

    def _written(self) -> dict[str, str]:
        return self._desk.site.settings.hours if self._desk.site else {}

    def _display(self) -> None:
        hours = {day.lower(): spans for day, spans in self._written().items()}
        special = "\n".join(f"{day} {spans}" for day, spans in hours.items() if day not in WEEKDAY_KEYS)
        self.form.display(hours | {_SPECIAL: special})

    def _enable(self) -> None:
        for widget in (self.saver, self._discarder):
            widget.setEnabled(bool(self.form.changes()))

    def _save(self) -> None:
        spelt = {day.lower(): day for day in self._written()}
        hours = {spelt.get(day, day): self.form[day] for day in WEEKDAY_KEYS if self.form[day]}
        for day, *spans in filter(None, map(str.split, self.form[_SPECIAL].splitlines())):
            hours[day] = " ".join(spans)
        shown = self.form.cells()
        self._desk.edit_site(lambda folder: save_hours(folder, hours), lambda _: self.form.display(shown))
