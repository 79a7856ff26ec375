"""Rewrites a caption so that any voice says it naturally: prices, times, dates, phone numbers and local names."""

import re
from collections.abc import Mapping

from dialogue.english.text import digit_words, number_words
from dialogue.money import Currency

_UNITS = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "¥": ("yen", "yen", "", ""),
    "₩": ("won", "won", "", ""),
    "₹": ("rupee", "rupees", "paisa", "paise"),
    "₱": ("peso", "pesos", "centavo", "centavos"),
    "kr ": ("krone", "kroner", "øre", "øre"),
    "CHF ": ("franc", "francs", "centime", "centimes"),
    "R": ("rand", "rand", "cent", "cents"),
}
_TIME = re.compile(r"\b([01]?\d|2[0-4])(?::([0-5]\d)(?: ?([ap])\.?m\b)?|(?:\.([0-5]\d))? ?([ap])\.?m\b)", re.I)
_TIME_RANGE = re.compile(r"(\d:\d\d|\d ?[ap]m|\b\d\d?) ?[-\u2013] ?(?=\d\d?(?::\d\d|(?:\.\d\d)? ?[ap]m))", re.I)
_PHONE = re.compile(r"(?<![\w.,])(?!\d{4}-\d\d-\d\d\b|\d{4} ?- ?(?:19|20)\d\d\b)\+?\(?\d(?:\)?[ -]?\d){6,14}(?![\w:])")
_EMERGENCY = re.compile(r"(?<=\b(?:call|dial|ring) )\d{3}\b", re.I)
_DAY = re.compile(r"\b([12]?\d|3[01]) (?=(?:Jan|Febr)uary|March|April|May|June|July|August|October|\w+ember\b)")


class Pronouncer:
    def __init__(self, currency: Currency, respellings: Mapping[str, str]) -> None:
        signs = "|".join(re.escape(sign) for sign in _UNITS if sign == currency.symbol or not sign[0].isalpha())
        self._price = re.compile(rf"(?<!\w)({signs})(\d{{1,9}}(?:,\d{{3}}){{0,2}})(?:\.(\d\d))?(?!\d|\.\d)")
        self._respellings = {word.lower(): said for word, said in respellings.items()}
        names = "|".join(map(re.escape, sorted(self._respellings, key=len, reverse=True)))
        self._names = re.compile(rf"(?<![\w{{])(?:{names or '(?!)'})(?!\w)", re.IGNORECASE)

    def __call__(self, text: str) -> str:
        text = self._names.sub(lambda match: self._respellings.get(match[0].lower(), match[0]), text)
        text = self._price.sub(_say_price, text)
        text = _TIME.sub(_say_time, _TIME_RANGE.sub(r"\1 to ", text))
        text = _PHONE.sub(_say_phone, text)
        text = _EMERGENCY.sub(_say_phone, text)
        return _DAY.sub(lambda match: f"the {number_words(int(match[1]), ordinal=True)} of ", text)


def _say_price(match: re.Match[str]) -> str:
    one, many, small_one, small_many = _UNITS[match[1]]
    whole, part = int(match[2].replace(",", "")), int(match[3] or 0)
    if part and not whole:
        return f"{number_words(part)} {small_one if part == 1 else small_many}"
    amount = f"{number_words(whole)} {one if whole == 1 else many}"
    return f"{amount} {number_words(part)}" if part else amount


def _say_time(match: re.Match[str]) -> str:
    hour, minute, half = int(match[1]), int(match[2] or match[4] or 0), (match[3] or match[5] or "").upper()
    if hour > 12 or hour == 0:
        half = "P" if 12 < hour < 24 else "A"
    if half and hour % 12 == 0 and not minute:
        return "noon" if half == "P" else "midnight"
    minutes = f"{'oh ' * (minute < 10)}{number_words(minute)}" if minute else "" if half else "o'clock"
    return " ".join(filter(None, (number_words(hour % 12 or 12), minutes, half and f"{half}M")))


def _say_phone(match: re.Match[str]) -> str:
    return "plus " * match[0].startswith("+") + ", ".join(map(digit_words, re.findall(r"\d+", match[0])))
