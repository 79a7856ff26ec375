"""Fills in the site's phrases and answers for one moment."""

from dataclasses import dataclass
from datetime import datetime

from dialogue.answers import FIELD
from dialogue.english import wording
from dialogue.site import Site


@dataclass(frozen=True)
class Script:
    site: Site
    now: datetime

    def say(self, key: str, **fields: str) -> str:
        settings = self.site.settings
        own = {"help": settings.help_message, "how_to_pay": settings.how_to_pay}.get(key)
        return wording.capitalised(self.fill(own or self.site.phrases[key].text, **fields).strip())

    def fill(self, text: str, **fields: str) -> str:
        """A field that is not known stays as it is written."""
        return FIELD.sub(lambda match: fields.get(match[1], self._field(match[1].lower()) or match[0]), text)

    def _field(self, name: str) -> str | None:
        match name:
            case "time":
                return wording.clock(self.now)
            case "date":
                return wording.calendar_day(self.now.date())
            case "open_now":
                return self._open_now()
            case "hours_today":
                return wording.spans(self.site.hours.on(self.now.date())) if self.site.hours.days else wording.OPEN
            case "name":
                return self.site.name
            case "agent":
                return self.site.settings.agent_name
        return None

    def _open_now(self) -> str:
        hours, phrases = self.site.hours, self.site.phrases
        if closes := hours.closes(self.now):
            return phrases["open_now"].text.replace("{closes}", wording.clock(closes))
        if opens := hours.opens(self.now):
            return phrases["closed_now"].text.replace("{opens}", wording.when(opens, self.now.date()))
        return phrases["closed" if hours.days else "always_open"].text


def joined(*sentences: str | None) -> str:
    return " ".join(filter(None, sentences))
