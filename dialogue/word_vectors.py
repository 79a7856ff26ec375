"""Sentences as sparse vectors of their words, of how those sound, and of the letters in them."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from dialogue.english.cues import STOP_WORDS
from dialogue.english.text import singular, sound_key

_DIMENSIONS = 1 << 15
_STEM, _SOUND, _LETTERS = 0.35, 0.25, 0.4  # shares of a word's squared length
_STOP_WORD_WEIGHT = 0.5


@lru_cache(maxsize=1 << 16)
def _features(word: str) -> dict[int, float]:
    padded = f"<{word}>"
    grams = [padded[start : start + 4] for start in range(max(1, len(padded) - 3))]
    shares = {f"={singular(word)}": _STEM, f"~{sound_key(singular(word))}": _SOUND}
    shares |= dict.fromkeys(grams, _LETTERS / len(grams))
    return {zlib.crc32(name.encode()) % _DIMENSIONS: share**0.5 for name, share in shares.items()}


class WordVectors:
    """Words weigh more the fewer of the examples hold them; one that none holds weighs most."""

    def __init__(self, examples: Sequence[str]) -> None:
        self._count = len(examples)
        self._holders: dict[str, int] = {}
        for text in examples:
            for word in set(text.split()):
                self._holders[word] = self._holders.get(word, 0) + 1

    def __call__(self, texts: Sequence[str]) -> sparse.csr_array:
        """(text, dimension), of unit length."""
        vocabulary: dict[str, int] = {}
        rows = [{vocabulary.setdefault(word, len(vocabulary)): 1.0 for word in text.split()} for text in texts]
        spellings = _matrix([_features(word) for word in vocabulary], _DIMENSIONS)
        weights = sparse.diags_array(np.array([self._weight(word) for word in vocabulary], np.float32))
        vectors = _matrix(rows, len(vocabulary)) @ weights @ spellings
        lengths = np.sqrt(vectors.multiply(vectors).sum(axis=1)).clip(1e-9)
        return sparse.csr_array(sparse.diags_array(1 / lengths) @ vectors)

    def _weight(self, word: str) -> float:
        rarity = 1 + float(np.log((1 + self._count) / (1 + self._holders.get(word, 0))))
        return rarity * (_STOP_WORD_WEIGHT if word in STOP_WORDS else 1)


def _matrix(rows: Sequence[dict[int, float]], width: int) -> sparse.csr_array:
    values = np.array([value for row in rows for value in row.values()], np.float32)
    columns = np.array([column for row in rows for column in row], np.int32)
    return sparse.csr_array((values, columns, np.cumsum([0, *map(len, rows)])), shape=(len(rows), width))
