"""All that audition knows of English: its phones, and how written words sound."""

import re
import unicodedata
from functools import cache
from typing import Any

CODE = "en"
ESPEAK_VOICE = "en-us"

# ruff: noqa: RUF001
# eSpeak's IPA, and the phones that stand for each symbol or group of symbols.
IPA = {
    "ɑ": "aa", "ɒ": "aa", "a": "ae", "æ": "ae", "ʌ": "ah", "ə": "ax", "ɐ": "ax", "ɔ": "ao", "o": "ao",
    "aʊ": "aw", "aɪ": "ay", "ɛ": "eh", "e": "eh", "ɜ": "er", "ɚ": "er", "eɪ": "ey", "ɪ": "ih", "ᵻ": "ih",
    "i": "iy", "oʊ": "ow", "əʊ": "ow", "ɔɪ": "oy", "ʊ": "uh", "u": "uw", "y": "uw",
    "b": "b", "tʃ": "ch", "d": "d", "ð": "dh", "ɾ": "dx", "f": "f", "ɡ": "g", "g": "g", "h": "hh", "dʒ": "jh",
    "k": "k", "x": "k", "l": "l", "ɬ": "l", "m": "m", "n": "n", "n̩": "ax n", "ɲ": "n y", "ŋ": "ng", "p": "p",
    "ɹ": "r", "r": "r", "ɜɹ": "er", "ɚɹ": "er", "s": "s", "ʃ": "sh", "t": "t", "ʔ": "t", "θ": "th", "v": "v",
    "w": "w", "j": "y", "z": "z", "ʒ": "zh",
}  # fmt: skip
PHONES = tuple(sorted({phone for phones in IPA.values() for phone in phones.split()}))

# Phones that colour their neighbours alike: the questions by which triphone states are tied.
PHONE_CLASSES = (
    "aa ae ah ao aw ax ay eh er ey ih iy ow oy uh uw", "iy ih ey eh ae", "uw uh ow ao oy", "aa ah ao aw ay",
    "ah ax er", "iy ih y", "iy ey ay oy y", "uw ow aw w", "ae eh aw", "ax ih", "er r", "l w", "l r w y",
    "m n ng", "p b m", "p b m f v w", "f v", "t d n dx", "t d n s z dx", "k g ng", "k g", "p t k", "b d g",
    "p t k b d g", "s z", "sh zh ch jh", "s z sh zh ch jh", "th dh", "f th s sh hh", "v dh z zh",
    "p t k f th s sh ch hh",
)  # fmt: skip

# Words that running speech says otherwise than eSpeak says them alone.
VARIANTS = {
    "a": ("ax", "ey"), "an": ("ae n", "ax n"), "and": ("ae n d", "ax n d", "ax n"), "are": ("aa r", "er"),
    "as": ("ae z", "ax z"), "at": ("ae t", "ax t"), "can": ("k ae n", "k ax n"), "for": ("f ao r", "f er"),
    "from": ("f r ah m", "f er m"), "get": ("g eh t", "g eh dx"), "bit": ("b ih t", "b ih dx"),
    "had": ("hh ae d", "ax d"), "have": ("hh ae v", "ax v"), "her": ("hh er", "er"), "his": ("hh ih z", "ih z"),
    "it": ("ih t", "ih dx"), "lot": ("l aa t", "l aa dx"), "of": ("ah v", "ax v", "ax"), "or": ("ao r", "er"),
    "some": ("s ah m", "s ax m"), "that": ("dh ae t", "dh ax t"), "the": ("dh ax", "dh iy"),
    "to": ("t uw", "t ax"), "twenty": ("t w eh n t iy", "t w eh n iy"), "want": ("w aa n t", "w aa n"),
    "was": ("w ah z", "w ax z"), "what": ("w ah t", "w ah dx"), "with": ("w ih dh", "w ih th"),
    "you": ("y uw", "y ax"), "your": ("y ao r", "y er"), "um": ("ah m",), "uh": ("ah",),
}  # fmt: skip

PUNCTUATION = ",.?!"
_ABBREVIATIONS = {"oz": "ounce", "ok": "okay", "mr": "mister", "mrs": "missus", "&": "and", "%": "percent"}
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: number for number, word in enumerate(f"{_UNITS} seventeen eighteen nineteen twenty".split())}


def spoken_words(text: str) -> list[str]:
    """Written text as the words that were said: lower case, no punctuation or accents, numbers spelled out."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))
    words: list[str] = []
    for token in re.findall(
        r"\d{1,9}(?:(?:st|nd|rd|th)\b)?|[^\W\d_]+(?:'[^\W\d_]+)*|[&%]", plain.replace("\u2019", "'")
    ):
        words += _number_words(token) if token[0].isdecimal() else [_ABBREVIATIONS.get(token, token)]
    return words


def written_forms(word: str) -> list[str]:
    """The usual ways to write a spoken word."""
    short = [written for written, spoken in _ABBREVIATIONS.items() if spoken == word]
    return [word, word.capitalize(), *short, *([str(_NUMBERS[word])] if word in _NUMBERS else [])]


def usual_form(word: str) -> str:
    """The likeliest way to write a spoken word."""
    if word == "i" or word.startswith("i'"):
        return word.capitalize()
    return str(_NUMBERS[word]) if _NUMBERS.get(word, 0) >= 10 else word


def _number_words(token: str) -> list[str]:
    digits = token.rstrip("stndrh")
    rules = "spellout-cardinal" if digits == token else "spellout-ordinal"
    return re.findall(r"[a-z]+", _speller().format_number(int(digits), ruleset_names=[rules]).text)


@cache
def _speller() -> Any:
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(CODE)
