"""Puts lists, order lines, places and times into English."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime

from dialogue.english import vocabulary
from dialogue.english.text import normalise, number_words, plural
from dialogue.menu import Menu, Option

YES, NO, FINISH, NEITHER = "Yes", "No", "That's all", "Neither"
MENU, OPEN = "Menu", "open all day"
UNNAMED_ALLERGY = "not named: ask the customer"
MENU_HEADINGS = ("Item", "Price")
_MOST_SPOKEN = 6
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = vocabulary.phrases(
    "January, February, March, April, May, June, July, August, September, October, November, December"
)
_LIST_ENDS = ("are there", "do you have")
_AHEAD = 8  # degrees either side


def _join(parts: Sequence[str], word: str) -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def all_of(parts: Sequence[str]) -> str:
    return _join(parts, "and")


def all_of_long(parts: Sequence[str]) -> str:
    """With a pause before the last, where the parts have an "and" or a "with" of their own."""
    return _join([*parts[:-2], f"{parts[-2]},", parts[-1]], "and") if " with " in "".join(parts[:-1]) else all_of(parts)


def plainest_first(names: Sequence[str]) -> list[str]:
    return sorted(names, key=vocabulary.is_amount)


def priced(name: str, price: str) -> str:
    return f"{name} at {price}"


def left_out(name: str) -> str:
    return f"no {name}"


def removal(order: str) -> str:
    return f"to take off {order}"


def quoted(title: str) -> str:
    return f"\u201c{title.rstrip('?.!')}\u201d"


def one_of(parts: Sequence[str]) -> str:
    return _join([*parts[: _MOST_SPOKEN - 1], "another"] if len(parts) > _MOST_SPOKEN else parts, "or")


def some_of(parts: Sequence[str]) -> str:
    return all_of([*parts[: _MOST_SPOKEN - 1], "more"] if len(parts) > _MOST_SPOKEN else parts)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def question(text: str) -> str:
    return f"{capitalised(text)}?"


def sentence(text: str) -> str:
    return f"{capitalised(text)}."


def describe_line(quantity: int, item: str, options: Sequence[Option], without: Sequence[str]) -> str:
    """ "Two large lattes with soy milk and no sugar"."""
    counts = Counter(options)
    sizes = [option for option in counts if option.group.lower() in vocabulary.SIZE_GROUPS]
    before = sizes + [option for option in counts if option not in sizes and _is_adjective(option)]
    after = [
        option.name if count == 1 else f"{number_words(count)} {plural(option.name)}"
        for option, count in counts.items()
        if option not in before
    ] + [left_out(name) for name in without]
    head = " ".join([number_words(quantity), *(o.name for o in before), item if quantity == 1 else plural(item)])
    return f"{head} with {all_of(after)}" if after else head


def menu_questions(menu: Menu) -> list[str]:
    """What people ask about a menu, as examples for the recogniser."""
    about_items = ("how much is the {}", "do you have {}", "what's in the {}")
    asked = [form.format(item.name) for item in menu.items for form in about_items]
    asked += [f"what {plural(name)} {end}" for name in (g.name for g in menu.groups) for end in _LIST_ENDS]
    asked += [f"what {name} {end}" for name in menu.categories if name for end in _LIST_ENDS]
    allergens = (*menu.allergens, "nuts", "peanuts", "gluten", "dairy", "eggs") if menu.items else ()
    about_allergens = ("i'm allergic to {}", "i have a {} allergy", "is there {} in the", "does it contain {}")
    return asked + [form.format(name) for name in allergens for form in about_allergens]


def _is_adjective(option: Option) -> bool:
    by_group = option.group.lower() in vocabulary.ADJECTIVE_GROUPS
    return by_group or normalise(option.name).split()[-1] in vocabulary.ADJECTIVE_ENDS


def contrast(first: str, second: str) -> tuple[str, str]:
    """ "Soy" and "skim", of "a lot of soy milk" and "a lot of skim milk"."""
    a, b = first.split(), second.split()
    while min(len(a), len(b)) > 1 and a[0] == b[0] and a[0] not in vocabulary.ARTICLES:
        a, b = a[1:], b[1:]
    for amount in vocabulary.AMOUNTS:
        if " ".join(a).startswith(f"{amount} ") and " ".join(b).startswith(f"{amount} "):
            return contrast(" ".join(a).removeprefix(amount), " ".join(b).removeprefix(amount))
    while min(len(a), len(b)) > 1 and a[-1] == b[-1] and "of" not in (a[-2], b[-2]):
        a, b = a[:-1], b[:-1]
    return " ".join(a), " ".join(b)


def addressed_to(text: str, azimuth: float, others: Sequence[float]) -> str:
    """Say whom a reply is for, by where they stand among the others. Positive azimuths are the agent's left."""
    further_left, further_right = any(o > azimuth for o in others), any(o < azimuth for o in others)
    if further_left and further_right:
        place = "In the middle"
    elif abs(azimuth) <= _AHEAD and all(abs(other) > _AHEAD for other in others):
        place = "In front of me"
    elif further_right:
        place = "On my left" if azimuth > 0 else "Further to my left"
    else:
        place = "On my right" if azimuth < 0 else "Further to my right"
    keeps_case = text.split()[0].split("'")[0] == "I"
    return f"{place}, {text if keeps_case else text[:1].lower() + text[1:]}"


def clock(moment: datetime) -> str:
    minutes = f":{moment.minute:02d}" if moment.minute else ""
    return f"{moment.hour % 12 or 12}{minutes} {'am' if moment.hour < 12 else 'pm'}"


def calendar_day(day: date) -> str:
    return f"{_WEEKDAYS[day.weekday()]}, {day.day} {_MONTHS[day.month - 1]}"


def when(moment: datetime, today: date) -> str:
    ahead = (moment.date() - today).days
    day = _WEEKDAYS[moment.weekday()] if ahead < 7 else calendar_day(moment.date())
    return f"{('today', 'tomorrow')[ahead] if ahead < 2 else f'on {day}'} at {clock(moment)}"


def spans(hours: Sequence[tuple[datetime, datetime]]) -> str:
    return all_of([f"open from {clock(start)} to {clock(end)}" for start, end in hours]) or "closed"
