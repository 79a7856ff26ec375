"""English text in the form that recognisers give it: lower case, no punctuation, numbers as words."""

import re
import unicodedata
from functools import cache, lru_cache

from unicode_rbnf import FormatPurpose, RbnfEngine

_SYMBOLS = str.maketrans({"\u2019": "'", "\u2018": "'", "`": "'", "&": " and ", "%": " percent ", "@": " at "})
_NUMBER = re.compile(r"(\d+(?:,\d{3})*)(?:(st|nd|rd|th)\b|\.(\d+))?")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_ABBREVIATIONS = {"oz": "ounce", "ok": "okay", "pls": "please", "plz": "please", "thx": "thanks"}
_LONGEST_NUMBER = 9


@cache
def _numbers() -> RbnfEngine:
    return RbnfEngine.for_language("en")


@lru_cache(maxsize=4096)
def number_words(number: int, ordinal: bool = False) -> str:
    purpose = FormatPurpose.ORDINAL if ordinal else FormatPurpose.CARDINAL
    return _numbers().format_number(number, purpose).text.replace("-", " ").replace(",", "")


def digit_words(digits: str) -> str:
    return " ".join(number_words(int(digit)) for digit in digits if digit.isdecimal())


def _spell(match: re.Match[str]) -> str:
    whole = match[1].replace(",", "")
    as_digits = len(whole) > _LONGEST_NUMBER or (whole.startswith("0") and len(whole) > 1)
    words = digit_words(whole) if as_digits else number_words(int(whole), ordinal=bool(match[2]))
    return f" {words} point {digit_words(match[3])} " if match[3] else f" {words} "


@lru_cache(maxsize=1 << 16)
def normalise(text: str) -> str:
    text = text.lower().translate(_SYMBOLS)
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(_ABBREVIATIONS.get(word, word) for word in _WORD.findall(_NUMBER.sub(_spell, text)))


def plural(name: str) -> str:
    """Of a menu name: "lattes", "cups of tea", "sandwiches", "fries"."""
    head, joint, rest = (re.split(r"( (?:of|with|on|in|au) )", name, maxsplit=1, flags=re.I) + [""] * 2)[:3]
    lower = head.lower()
    if re.search(r"(ss|us|x|z|ch|sh|tomato|potato)$", lower):
        head += "es"
    elif re.search(r"[^aeiou]y$", lower):
        head = head[:-1] + "ies"
    elif lower[-1:].isalpha() and not lower.endswith("s"):
        head += "s"
    return head + joint + rest


@lru_cache(maxsize=1 << 16)
def singular(name: str) -> str:
    """A guess that is only ever used as one more way to say a name."""
    return re.sub(r"(?<=ch|sh|ss)es$|(?<=[^su])s$", "", name) if len(name) > 3 else name


def sound_key(word: str) -> str:
    """A rough spelling of a word's sounds, so that "flour" meets "flower" and "wifi" meets "whyfy"."""
    for pattern, sound in _SOUNDS:
        word = pattern.sub(sound, word)
    return word


_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"[' ]|^[kg](?=n)|^w(?=r)|(?<=m)b$|(?<=[aeiou])gh", ""),
        (r"ph", "f"),
        (r"t?ch|sh|ti(?=on)", "C"),
        (r"th", "T"),
        (r"c(?=[eiy])|z", "s"),
        (r"ck|c|q", "k"),
        (r"x", "ks"),
        (r"d?g(?=[eiy])", "j"),
        (r"(?<=..[^aeiou])e(?=s?$)|(?<=.)h", ""),
        (r"[aeiouy][aeiouyw]*", "a"),
        (r"(.)\1+", r"\1"),
    )
]
