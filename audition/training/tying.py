"""Ties triphone states with phonetic decision trees, always taking the split that gains most likelihood."""

import heapq
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from audition import english
from audition.mft.gmm_hmm import NON_SPEECH, STATES_PER_PHONE, WORD_EDGE
from audition.units import Floats, Frames, Integers

SHAPE = (len(english.PHONES), STATES_PER_PHONE, WORD_EDGE + 1, WORD_EDGE + 1)
_FEWEST_FRAMES = 250

_CLASSES = np.vstack(
    [np.eye(WORD_EDGE + 1, dtype=bool), [np.isin([*english.PHONES, ""], c.split()) for c in english.PHONE_CLASSES]]
)
# (question, left * right): is the left context in this class? Then the same of the right one.
_QUESTIONS = np.vstack([_CLASSES.repeat(WORD_EDGE + 1, axis=1), np.tile(_CLASSES, WORD_EDGE + 1)])


@dataclass(order=True)
class _Leaf:
    loss: float  # of its best split; the heap takes the lowest
    root: int = field(compare=False)
    members: NDArray[np.bool_] = field(compare=False)
    question: int = field(compare=False)


def monophones() -> Integers:
    states = len(NON_SPEECH) + np.arange(SHAPE[0] * SHAPE[1], dtype=np.int16)
    return np.broadcast_to(states.reshape(*SHAPE[:2], 1, 1), SHAPE).copy()


def tie_states(contexts: Integers, features: Frames, most_states: int) -> Integers:
    """A tying table from frames of speech and their (frame, 4) triphone contexts."""
    cells, size = np.ravel_multi_index(tuple(contexts.T), SHAPE), int(np.prod(SHAPE))
    moments = [np.bincount(cells, column**power, size) for power in (1, 2) for column in features.T]
    statistics = np.stack([np.bincount(cells, minlength=size), *moments], axis=1).reshape(
        SHAPE[0] * SHAPE[1], -1, len(moments) + 1
    )

    def leaf(root: int, members: NDArray[np.bool_]) -> _Leaf:
        seen = members & (statistics[root, :, 0] > 0)
        whole, yes = statistics[root, seen].sum(0), _QUESTIONS[:, seen] @ statistics[root, seen]
        loss = _cost(yes) + _cost(whole - yes) - _cost(whole[None])
        loss[np.minimum(yes[:, 0], whole[0] - yes[:, 0]) < _FEWEST_FRAMES] = 0
        return _Leaf(float(loss.min()), root, members, int(loss.argmin()))

    leaves = sorted(leaf(root, np.ones(statistics.shape[1], bool)) for root in range(len(statistics)))
    while len(leaves) + len(NON_SPEECH) < most_states and leaves[0].loss < 0:
        best = heapq.heappop(leaves)
        for side in (_QUESTIONS[best.question], ~_QUESTIONS[best.question]):
            heapq.heappush(leaves, leaf(best.root, best.members & side))
    tying = np.zeros(statistics.shape[:2], np.int16)
    for state, final in enumerate(sorted(leaves, key=lambda final: final.root), len(NON_SPEECH)):
        tying[final.root, final.members] = state
    return tying.reshape(SHAPE)


def _cost(statistics: Floats) -> Floats:
    """Negative log likelihood, but for a constant, of each row's frames under their own Gaussian."""
    count = statistics[:, :1].clip(1)
    means, squares = np.split(statistics[:, 1:] / count, 2, axis=1)
    return np.asarray(0.5 * statistics[:, 0] * np.log((squares - means**2).clip(1e-4)).sum(1))
