"""Figures for a set of labelled inputs: those of Lee et al. 2004, and word errors."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from audition.heard import Sound
from audition.units import Floats, Integers


def det_curve(scores: ArrayLike, valid: ArrayLike) -> tuple[Floats, Floats]:
    """The shares of false accepts and of false rejects at each threshold, from accepting all to accepting none."""
    scores, valid = np.asarray(scores, float), np.asarray(valid, bool)
    thresholds = np.append(np.unique(scores), np.inf)
    speech, others = np.sort(scores[valid]), np.sort(scores[~valid])
    passed = len(others) - np.searchsorted(others, thresholds)
    return passed / max(len(others), 1), np.searchsorted(speech, thresholds) / max(len(speech), 1)


def equal_error_rate(scores: ArrayLike, valid: ArrayLike) -> float:
    """The lowest share that both kinds of error can be kept to; NaN unless there are inputs of both kinds."""
    if np.all(valid) or not np.any(valid):
        return math.nan
    return float(np.maximum(*det_curve(scores, valid)).min())


def confusion(truth: Iterable[str], verdicts: Iterable[str]) -> Integers:
    """(true class, verdict) counts, in the order of `Sound`."""
    index = {sound.value: place for place, sound in enumerate(Sound)}
    counts = np.zeros((len(index), len(index)), int)
    for label, verdict in zip(truth, verdicts, strict=True):
        counts[index[label], index[verdict]] += 1
    return counts


def word_errors(truth: Sequence[str], text: Sequence[str]) -> int:
    """The fewest words to change, drop and add."""
    distances = list(range(len(text) + 1))
    for count, word in enumerate(truth, 1):
        previous, distances = distances, [count]
        for place, other in enumerate(text):
            distances.append(min(previous[place] + (word != other), previous[place + 1] + 1, distances[-1] + 1))
    return distances[-1]
