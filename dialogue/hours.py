"""Opening hours: by weekday, with exceptions by date."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

WEEKDAY_KEYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SPAN = re.compile(r"(\d\d?)[:.](\d\d)\s*[-\u2013]\s*(\d\d?)[:.](\d\d)")
_DAY = timedelta(days=1)

Spans = tuple[tuple[timedelta, timedelta], ...]  # since midnight; an end may lie in the next day


@dataclass(frozen=True)
class Hours:
    """A day that is not listed is closed; with no day listed, the place never closes."""

    days: Mapping[str, Spans]

    @classmethod
    def parse(cls, written: Mapping[str, str]) -> Hours:
        return cls({_day_key(day): _spans(day, spans) for day, spans in written.items()})

    def on(self, day: date) -> list[tuple[datetime, datetime]]:
        midnight = datetime.combine(day, time())
        keys = (day.isoformat(), f"{day:%m-%d}", WEEKDAY_KEYS[day.weekday()])
        spans = next((self.days[key] for key in keys if key in self.days), ())
        return [(midnight + start, midnight + end) for start, end in spans]

    def closes(self, now: datetime) -> datetime | None:
        """The end of the span that `now` lies in."""
        now = now.replace(tzinfo=None)
        return next((end for start, end in self._around(now) if start <= now < end), None)

    def opens(self, now: datetime) -> datetime | None:
        """The next opening within a year."""
        now = now.replace(tzinfo=None)
        return next((start for start, _ in self._around(now, days=366) if start > now), None)

    def is_open(self, now: datetime) -> bool:
        return not self.days or self.closes(now) is not None

    def _around(self, now: datetime, days: int = 1) -> Iterator[tuple[datetime, datetime]]:
        for offset in range(-1, days):
            yield from self.on(now.date() + offset * _DAY)


def _day_key(day: str) -> str:
    if day.lower() in WEEKDAY_KEYS:
        return day.lower()
    try:
        yearly = len(day) == len("12-25")
        return date.fromisoformat(f"2000-{day}" if yearly else day).isoformat()[-len(day) if yearly else 0 :]
    except ValueError:
        raise ValueError(
            f'"{day}" is neither a weekday nor a date such as 2030-12-25, or 12-25 for every year'
        ) from None


def _spans(day: str, written: str) -> Spans:
    if written.strip().lower() == "closed":
        return ()
    spans = []
    for part in written.split(","):
        match = _SPAN.fullmatch(part.strip())
        numbers = [int(number) for number in match.groups()] if match else []
        if not numbers or max(numbers[::2]) > 24 or max(numbers[1::2]) > 59:
            raise ValueError(f'{day} is "{written}"; write "9:00-17:30", several of those with commas, or "closed"')
        start, end = (timedelta(hours=numbers[i], minutes=numbers[i + 1]) for i in (0, 2))
        spans.append((start, end if end > start else end + _DAY))
    return tuple(sorted(spans))
