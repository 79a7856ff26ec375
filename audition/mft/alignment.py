"""Viterbi alignment of known words, with their other pronunciations and optional pauses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit

from audition.mft.gmm_hmm import SILENCE, triphones
from audition.mft.lexicon import Pronunciation
from audition.units import Frames, Integers

_PAUSE = np.full((1, 4), -1)


@dataclass(frozen=True)
class Chain:
    """The HMM of a sentence. Its first and last nodes are pauses, which a path may skip."""

    contexts: Integers  # (node, 4) as `triphones` gives them; -1 for a pause
    arcs: Integers  # (arc, 2) from and to, without the self-loops

    @classmethod
    def of(cls, words: Sequence[Sequence[Pronunciation]]) -> Chain:
        contexts, count, ends = [_PAUSE], 1, [0]
        arcs: list[tuple[int, int]] = []
        for pronunciations in words:
            word_ends = []
            for pronunciation in pronunciations:
                contexts.append(triphones(pronunciation))
                first, count = count, count + len(contexts[-1])
                arcs += [(end, first) for end in ends] + [(node, node + 1) for node in range(first, count - 1)]
                word_ends.append(count - 1)
            contexts.append(_PAUSE)
            arcs += [(end, count) for end in word_ends]
            ends, count = [*word_ends, count], count + 1
        return cls(np.vstack(contexts).astype(np.int8), np.array(arcs, np.int32).reshape(-1, 2))

    def states(self, tying: Integers) -> Integers:
        return np.where(self.contexts[:, 0] < 0, SILENCE, tying[tuple(self.contexts.T)]).astype(np.int32)

    def align(self, scores: Frames, columns: Integers, pause_cost: float = 3.0) -> tuple[float, Integers]:
        """The best path's score and its node in each frame; -inf if the frames are too few.

        `columns` says which column of `scores` each node reads. `pause_cost` keeps the closure of a stop from passing
        for a pause.
        """
        entry_costs = np.where(self.contexts[:, 0] < 0, pause_cost, 0).astype(np.float32)
        entry_costs[-1] = 0
        return _viterbi(np.ascontiguousarray(scores, np.float32), columns.astype(np.int32), self.arcs, entry_costs)


@njit(cache=True, nogil=True)
def _viterbi(scores: Frames, columns: Integers, arcs: Integers, entry_costs: Frames) -> tuple[float, Integers]:
    nodes = len(columns)
    came_from = np.empty((len(scores) + 1, nodes), np.int32)
    best = np.full(nodes, -np.inf)
    best[0] = 0
    # One step past the last frame lets a path that has no closing pause enter the last node.
    for frame in range(len(scores) + 1):
        reached = best.copy()
        came_from[frame] = np.arange(nodes)
        for arc in range(len(arcs)):
            source, target = arcs[arc, 0], arcs[arc, 1]
            if best[source] - entry_costs[target] > reached[target]:
                reached[target], came_from[frame, target] = best[source] - entry_costs[target], source
        best = reached
        if frame < len(scores):
            for node in range(nodes):
                best[node] += scores[frame, columns[node]]
    path = np.empty(len(scores), np.int32)
    node = nodes - 1
    for frame in range(len(scores), 0, -1):
        node = path[frame - 1] = came_from[frame, node]
    return best[-1], path
