"""Spans of local time, as people type them."""

import re
import warnings
from datetime import date, datetime, timedelta
from typing import NamedTuple

from dateutil.parser import UnknownTimezoneWarning, parse

from kiosk.errors import KioskError

_UNITS = {"minutes": 60, "mins": 60, "hours": 3600, "hrs": 3600, "days": 86_400, "weeks": 7 * 86_400}
_DAYS_AGO = {"today": 0, "yesterday": 1}
_YEARS = range(1971, 3000)
_LONGEST = 100  # characters
# What a text leaves out shows as a difference between its readings under these two defaults.
_EARLY, _LATE = datetime(2000, 1, 1), datetime(2004, 3, 15, 23, 59, 59)


class Span(NamedTuple):
    since: datetime | None
    until: datetime  # not included

    def __str__(self) -> str:
        until = _written(self.until)
        return f"from {_written(self.since)} until {until}" if self.since else f"before {until}"


def read_span(start: str | None, end: str | None, last: str | None, now: datetime) -> Span:
    """The day or minute that `end` names is included. An `end` with no day lies on the day of `start`."""
    if last is not None and start is None and end is None:
        return Span(now - _duration(last), now)
    if last is not None or (start is None and end is None):
        raise KioskError('give either a start, an end or both ("--from 14:00 --to 14:30"), or a length ("--last 10m")')
    today = now.astimezone().date()
    since = None if start is None else _period(start, today, today, now)[0]
    until = now if end is None else _period(end, since.astimezone().date() if since else today, today, now)[1]
    if since and since >= now:
        raise KioskError(f'"{start}" is {_written(since)}, which has not come yet')
    if since and since >= until:
        raise KioskError(f'"{end}" is not after "{start}"')
    if not since and until.astimezone().date() > today + timedelta(1):  # a slip in the year would erase everything
        raise KioskError(f'"{end}" has not come yet; to erase everything, end at "now"')
    return Span(since, min(until, now))


def _duration(text: str) -> timedelta:
    parts = re.fullmatch(r"(\d{1,4}(?:\.\d+)?)?\s*([a-z]+)", text.strip().lower())
    unit = parts and next((seconds for name, seconds in _UNITS.items() if name.startswith(parts[2])), None)
    if not (parts and unit and float(parts[1] or 1)):
        raise KioskError(f'"{text[:_LONGEST]}" is not a length of time; write it like "10 minutes", "2h" or "3 days"')
    return timedelta(seconds=unit * float(parts[1] or 1))


def _period(text: str, day: date, today: date, now: datetime) -> tuple[datetime, datetime]:
    """The start and the end of the day, minute or second that it names. `day` stands in where it names none."""
    words = " ".join(text.lower().split())
    if words == "now":
        return now, now
    for name, ago in _DAYS_AGO.items():
        words = words.replace(name, str(today - timedelta(ago)))
    try:
        if len(words) > _LONGEST:
            raise ValueError(words)
        early, late = (_parsed(words, default) for default in (_EARLY, _LATE))
        if not re.search(r"\b\d{4}[-/.]\d|^\d{8}", words) and _parsed(words, _EARLY, dayfirst=True) != early:
            raise KioskError(f'"{text}" could be either of two days; write the year first, like {today}')
        moment = datetime.combine(_day(early, late, day, today), early.timetz())
        if moment.year not in _YEARS:
            raise ValueError(words)
        if early.hour != late.hour:
            return moment.astimezone(), (moment + timedelta(1)).astimezone()
        length = timedelta(seconds=1 if early.second == late.second else 60)
        return moment.astimezone(), moment.replace(fold=1).astimezone() + length  # clocks go back: take both hours
    except ValueError, ArithmeticError, UnknownTimezoneWarning:
        examples = f'"14:30", "yesterday 2pm" or "{today} 14:30"'
        raise KioskError(f'"{text[:_LONGEST]}" is not a day or a time; write it like {examples}') from None


def _parsed(words: str, default: datetime, dayfirst: bool = False) -> datetime:
    with warnings.catch_warnings(action="error", category=UnknownTimezoneWarning):
        moment: datetime = parse(words.upper(), default=default, dayfirst=dayfirst)
    return moment


def _day(early: datetime, late: datetime, unnamed: date, today: date) -> date:
    """A weekday, or a day with no year, is the last one that there was."""
    match early.year == late.year, early.month == late.month, early.day == late.day:
        case True, True, True:
            return early.date()
        case False, True, True:
            return early.date().replace(year=today.year - ((early.month, early.day) > (today.month, today.day)))
        case False, False, False if early.weekday() == late.weekday():
            return today - timedelta((today.weekday() - early.weekday()) % 7)
        case False, False, False:
            return unnamed
    raise ValueError("a part of the date is missing")


def _written(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local:%a} {local.day} {local:%b %Y %H:%M}" + (f":{local:%S}" if local.second else "")
