"""Sentences as sparse vectors of their words, of how those sound, and of the letters in them."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence, Sized
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dialogue.encoder import Vectors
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
        self._holders = Counter(word for text in examples for word in set(text.split()))

    def __call__(self, texts: Sequence[str]) -> sparse.csr_array:
        """(text, dimension), of unit length."""
        sentences = [dict.fromkeys(text.split()) for text in texts]
        vocabulary = {word: place for place, word in enumerate(dict.fromkeys(chain.from_iterable(sentences)))}
        places = np.fromiter(map(vocabulary.get, chain.from_iterable(sentences)), np.int32)
        weights = np.fromiter(map(self._weight, vocabulary), np.float32)
        spellings = list(map(_features, vocabulary))
        features = np.fromiter(chain.from_iterable(spellings), np.int32)
        shares = np.fromiter(chain.from_iterable(map(dict.values, spellings)), np.float32)
        words = _matrix(sentences, places, weights[places], len(vocabulary))
        vectors = words @ _matrix(spellings, features, shares, _DIMENSIONS)
        rows = np.repeat(np.arange(len(texts)), np.diff(vectors.indptr))
        vectors.data /= np.sqrt(np.bincount(rows, vectors.data**2), dtype=np.float32)[rows]
        return vectors

    def _weight(self, word: str) -> float:
        rarity = 1 + math.log((1 + self._count) / (1 + self._holders[word]))
        return rarity * (_STOP_WORD_WEIGHT if word in STOP_WORDS else 1)


def _matrix(rows: Sequence[Sized], columns: NDArray[np.int32], values: Vectors, width: int) -> sparse.csr_array:
    """`columns` and `values` hold the entries of all the rows, one row after another."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((values, columns, starts), shape=(len(rows), width))


def gram(vectors: sparse.csr_array) -> Vectors:
    """The products of a few rows with each other, but not with themselves: only shared features are multiplied."""
    shared = np.bincount(vectors.indices, minlength=_DIMENSIONS) > 1
    columns = np.where(shared, np.cumsum(shared), 0)[vectors.indices]
    packed = np.zeros((vectors.shape[0], 1 + np.count_nonzero(shared)), np.float32)
    packed[np.repeat(np.arange(len(packed)), np.diff(vectors.indptr)), columns] = vectors.data
    packed[:, 0] = 0
    return packed @ packed.T
