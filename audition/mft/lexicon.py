"""Pronunciations for any word, from eSpeak NG."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from audition import english
from audition.errors import AuditionError

type Pronunciation = tuple[int, ...]  # indices into english.PHONES

_PHONE_INDEX = {phone: index for index, phone in enumerate(english.PHONES)}
_SYMBOLS = re.compile("|".join(sorted(english.IPA, key=len, reverse=True)))
_MARKS = re.compile(r"\(.*?\)|[\u02c8\u02cc\u02d0]")  # language switches, stress and length
_LONGEST_WORD = 100  # letters; eSpeak breaks much longer ones over several lines


class Lexicon:
    def __init__(self, cache: Path | None = None, respellings: Iterable[tuple[str, str]] = ()) -> None:
        """`respellings` are (word, how it is said), written in ordinary letters."""
        self._file = cache and cache / f"pronunciations-{english.ESPEAK_VOICE}.json"
        self._respellings = dict(respellings)
        self._ipa: dict[str, str] = {}
        if self._file:
            with suppress(OSError, ValueError):
                self._ipa = json.loads(self._file.read_bytes())

    def pronounce(self, words: Iterable[str], remember: bool = True) -> dict[str, list[Pronunciation]]:
        """Every word gets at least one pronunciation. What visitors said must not be `remember`ed on disk."""
        spellings = {word: self._respellings.get(word, word) for word in words}
        missing = sorted({spelling for spelling in spellings.values() if spelling not in self._ipa})
        found = dict(zip(missing, _espeak(missing), strict=True)) if missing else {}
        if found and remember:
            self._ipa |= found
            self._save()
        return {
            word: _pronunciations(spelling, found[spelling] if spelling in found else self._ipa[spelling])
            for word, spelling in spellings.items()
        }

    def _save(self) -> None:
        if self._file:
            with suppress(OSError):  # without a cache the next start is only slower
                self._file.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.NamedTemporaryFile("w", dir=self._file.parent, delete=False) as draft:
                    json.dump(self._ipa, draft)
                Path(draft.name).replace(self._file)


def _pronunciations(spelling: str, ipa: str) -> list[Pronunciation]:
    spoken = " ".join(english.IPA[symbol] for symbol in _SYMBOLS.findall(_MARKS.sub("", ipa))) or "ax"
    variants = english.VARIANTS.get(spelling, dict.fromkeys([spoken, spoken.replace("dx", "t")]))
    return [tuple(_PHONE_INDEX[phone] for phone in variant.split()) for variant in variants]


def _espeak(spellings: list[str]) -> list[str]:
    """One line of IPA for each. Punctuation goes first: it would end a line or start a command."""
    lines = [re.sub(r"[^\w']|_", " ", spelling)[:_LONGEST_WORD].strip(" '") or "a" for spelling in spellings]
    command = ["espeak-ng", "-q", "--ipa", "-b", "1", "-v", english.ESPEAK_VOICE]
    try:
        done = subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, encoding="utf-8", check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise AuditionError(f"espeak-ng gives words their pronunciation and could not be run: {error}") from error
    spoken = done.stdout.splitlines()
    if len(spoken) == len(lines):
        return spoken
    if len(lines) == 1:
        return [" ".join(spoken)]
    half = len(lines) // 2
    return _espeak(spellings[:half]) + _espeak(spellings[half:])
