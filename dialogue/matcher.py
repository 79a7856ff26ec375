"""Ranks answers for a question by kernel ridge regression over its nearest examples.

Nothing is trained ahead, so an edit takes effect at once, and the cost of a question hardly grows with the site.
Off-topic sentences stand among the examples as ones that belong to no answer.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dialogue.encoder import Encoder, Vectors
from dialogue.english.off_topic import OFF_TOPIC
from dialogue.english.text import normalise
from dialogue.word_vectors import WordVectors, gram

Query = Sequence[tuple[str, float]]  # normalised alternatives, with their probabilities

_MEANING, _FORM, _WORDS = 0.58, 0.27, 0.15  # shares of the similarity
_NEIGHBOURS = 200
_SHARPNESS = 2.2
_RIDGE = 0.05
_TOPICAL = 0.5  # how much the other answers' scores add to the confidence: they show that the topic is the site's
_ON_TOPIC = 0.65  # an off-topic sentence that is this like an example is not off topic for this site
_PROBES = 50
_UPPER_QUANTILES = (0.8, 0.85, 0.9, 0.95)
_SHARE_OF_OWN = 0.55
_MARGIN, _MARGIN_BY_WORDS = 0.13, 0.06
_CONFUSABLE = 0.88
_BLOCK = 200
_BOUNDING = 128  # dimensions
_NO_ANSWER = -1


@dataclass(frozen=True)
class Match:
    index: int  # of the answer
    score: float  # about 1 for one of its own examples, and 0 for something unrelated
    confidence: float  # that the site covers the question
    likeness: float  # to the answer's nearest example, at most 1


class Matcher:
    def __init__(
        self, examples: Sequence[Sequence[str]], encoder: Encoder | None, off_topic: Sequence[str] = ()
    ) -> None:
        own = [(text, i) for i, texts in enumerate(examples) for text in dict.fromkeys(map(normalise, texts)) if text]
        texts = [*(text for text, _ in own), *OFF_TOPIC, *off_topic]
        self._texts = texts
        self._encoder = encoder
        self._owners = np.array([*(index for _, index in own), *[_NO_ANSWER] * (len(texts) - len(own))])
        self._word_vectors = WordVectors(texts)
        self._words_share = _WORDS if encoder else 1.0
        states = encoder.encode_examples(texts) if encoder else np.zeros((len(texts), 2, 0), np.float32)
        self._usual_form = states[len(own) : len(own) + len(OFF_TOPIC), 1].mean(0)
        self._dense, self._sparse = self._join(states), self._word_vectors(texts)
        nearest = self._similarity(slice(len(own), None), slice(len(own))).max(axis=1, initial=0)
        self._usable = np.concatenate([np.ones(len(own), bool), nearest < _ON_TOPIC])

    def _join(self, states: Vectors) -> Vectors:
        """(text, 2, dimension) as one vector each, whose dot products are the encoder's share of the similarity."""
        states[:, 1] -= self._usual_form
        lengths = np.sqrt(np.einsum("tkd,tkd->tk", states, states)).clip(1e-9)
        states *= (np.sqrt([_MEANING, _FORM]) / lengths)[..., None]
        return states.reshape(len(states), -1)

    def _similarity(self, rows: slice | NDArray[np.intp], columns: slice | NDArray[np.intp]) -> Vectors:
        """Quickest with few rows."""
        words = (self._sparse[columns] @ self._sparse[rows].T).toarray().T
        similarity: Vectors = self._dense[rows] @ self._dense[columns].T + self._words_share * words
        return similarity

    def rank(self, query: Query, excluded: Sequence[int] = (), alike: float = -np.inf) -> list[Match]:
        """The best three answers; none unless some example's likeness exceeds `alike`.

        The alternatives count by their probability.
        """
        texts = [text for text, _ in query]
        weights = np.array([weight for _, weight in query], np.float32)
        weights /= weights.sum()
        similarity = self._words_share * (self._sparse @ (weights @ self._word_vectors(texts)))
        if self._encoder:
            similarity += self._dense @ (weights @ self._join(np.stack([self._encoder.encode(text) for text in texts])))
        if similarity[self._owners != _NO_ANSWER].max(initial=-np.inf) <= alike:
            return []
        return self._rank(similarity, self._usable & ~np.isin(self._owners, excluded))

    def _rank(self, similarity: Vectors, usable: NDArray[np.bool_]) -> list[Match]:
        candidates = np.flatnonzero(usable)
        if len(candidates) > _NEIGHBOURS:
            candidates = candidates[np.argpartition(-similarity[candidates], _NEIGHBOURS)[:_NEIGHBOURS]]
        near = candidates[np.argsort(-similarity[candidates])]
        dense = self._dense[near]
        kernel = np.exp(_SHARPNESS * (dense @ dense.T + self._words_share * gram(self._sparse[near]) - 1))
        np.fill_diagonal(kernel, 1 + _RIDGE)
        votes = np.linalg.solve(kernel, np.exp(_SHARPNESS * (similarity[near] - 1)))
        owners = self._owners[near]
        answered = owners != _NO_ANSWER
        answers, nearest, places = np.unique(owners[answered], return_index=True, return_inverse=True)
        scores = np.bincount(places, votes[answered])
        likeness, topical = similarity[near][answered][nearest], _TOPICAL * scores.sum()
        return [
            Match(int(answers[i]), float(scores[i]), float(scores[i] + topical), float(likeness[i]))
            for i in np.argsort(-scores)[:3]
        ]

    def _left_out(self, rows: NDArray[np.intp]) -> list[list[Match]]:
        """How examples would be ranked if the site did not have them."""
        everything = np.arange(len(self._owners))
        similarities = self._similarity(rows, slice(None))
        return [self._rank(row, self._usable & (everything != i)) for i, row in zip(rows, similarities, strict=True)]

    def threshold(self, cache: Path) -> float:
        """The confidence that a question needs on this site. It is kept, under a digest of all that it depends on."""
        digest = hashlib.sha256(Path(__file__).read_bytes())
        for part in (self._owners, self._usable, self._dense[:, ::64], self._sparse.data):
            digest.update(part.tobytes())
        kept = cache / "thresholds" / digest.hexdigest()[:16]
        with suppress(OSError, ValueError):
            return float(kept.read_bytes())
        threshold = self._calibrate()
        with suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(repr(threshold))
        return threshold

    def _calibrate(self) -> float:
        """The threshold lies above what off-topic sentences reach, which grows with the site's breadth, and not far
        below what the site's own examples reach when left out, which grows with the number of examples to an answer.
        """

        def confidences(rows: NDArray[np.intp]) -> list[float]:
            return [matches[0].confidence if matches else 0.0 for matches in self._left_out(rows)] or [0.0]

        own = np.flatnonzero(self._owners != _NO_ANSWER)
        by_chance = confidences(np.flatnonzero(self._usable[: len(own) + len(OFF_TOPIC)])[len(own) :])
        by_right = confidences(own[:: 1 + len(own) // _PROBES])
        above_chance = np.quantile(by_chance, _UPPER_QUANTILES).mean() + (
            _MARGIN if self._encoder else _MARGIN_BY_WORDS
        )
        return float(max(above_chance, _SHARE_OF_OWN * np.median(by_right)))

    def confusions(self) -> Iterator[list[tuple[str, int]]]:
        """Pairs of examples that are nearly the same though their answers differ, each with its answer."""
        own = int(np.sum(self._owners != _NO_ANSWER))
        bounds = _bounding(self._dense[:own])
        for start in range(0, own, _BLOCK):
            rows = np.arange(start, min(start + _BLOCK, own))
            earlier = np.searchsorted(self._owners[:own], self._owners[rows[-1]])
            possible = bounds[rows] @ bounds[:earlier].T > _CONFUSABLE - self._words_share - 1e-4
            columns = np.flatnonzero(possible.any(axis=0))
            similarity = self._similarity(rows, columns)
            similarity[self._owners[rows, None] <= self._owners[columns]] = 0
            for row in np.flatnonzero(similarity.max(axis=1, initial=0) > _CONFUSABLE):
                yield [(self._texts[i], int(self._owners[i])) for i in (rows[row], columns[similarity[row].argmax()])]


def _bounding(vectors: Vectors) -> Vectors:
    """Short vectors whose products are never less than these ones': the main directions, and the rest's length."""
    sample = vectors[:: 1 + len(vectors) // (16 * _BOUNDING)]
    basis, _ = np.linalg.qr(sample.T @ (sample @ sample[:: 1 + len(sample) // _BOUNDING].T))
    main = vectors @ basis
    rest = np.einsum("td,td->t", vectors, vectors) - np.einsum("td,td->t", main, main)
    return np.column_stack([main, np.sqrt(rest.clip(0))])
