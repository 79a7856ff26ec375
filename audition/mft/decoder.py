"""A streaming beam decoder for one input, and the N best sentences of its lattice."""

import heapq
from copy import copy
from dataclasses import dataclass

import numpy as np

from audition.mft.search_space import PAUSE, ROOT, SearchSpace
from audition.mft.token_passing import LINKS_PER_FRAME, Beam, Lookaheads, Search, advance
from audition.mft.trigram import UNKNOWN
from audition.units import Frames

BEAM = Beam(width=16.0, word_width=11.0, most_tokens=1000)
_N_BEST_WIDTH = 10.0
_WHOLE = 0.3  # the least probability of ending, for a sentence that lacks nothing
_MOST_STEPS = 1500  # of the N-best search, once it has found the best


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]  # a run of unknown speech is one UNKNOWN
    score: float  # log probability but for a constant, acoustic and language together
    unknown_phones: int


class Decoder:
    def __init__(self, space: SearchSpace, lookaheads: Lookaheads) -> None:
        """`lookaheads` belongs to `space`, and serves all its inputs."""
        self._space, self._lookaheads = space, lookaheads
        self._search = Search.empty(100 * LINKS_PER_FRAME)
        for junction, (state, weight) in enumerate(space.starts.items()):
            self._search.tokens[junction] = (state, ROOT, junction, 0, weight)
            self._search.junctions[junction] = (state, -1, weight)
        self._search.counts[:2] = len(space.starts)

    def push(self, scores: Frames) -> None:
        for start in range(0, len(scores), 50):
            search, frames = self._search, np.ascontiguousarray(scores[start : start + 50], np.float32)
            if search.counts[2] + (len(frames) + 1) * LINKS_PER_FRAME > len(search.links):
                junctions, links = (np.concatenate([part, part]) for part in (search.junctions, search.links))
                search = self._search = search._replace(junctions=junctions, links=links)
            advance(frames, self._space.tree, self._space.automaton, self._lookaheads, search, BEAM)

    def fork(self) -> Decoder:
        """One that goes on from here, and is good until this one does: both add to the same lattice."""
        twin, search = copy(self), self._search
        twin._search = search._replace(tokens=search.tokens.copy(), counts=search.counts.copy())
        return twin

    def _between_words(self) -> np.ndarray:
        tokens = self._search.tokens[: self._search.counts[0]]
        return tokens[tokens["node"] <= PAUSE]

    def finished(self) -> float:
        """How probable the language model finds it that the sentence so far is all there is."""
        tokens = self._between_words()
        if not len(tokens):
            return 0.0
        weights = np.exp(tokens["score"] - tokens["score"].max())
        endings = np.exp(self._space.automaton.final_weight[tokens["state"]])
        # Noise after the last word often passes for "and", so a whole sentence that comes close counts for more.
        close_and_whole = np.max(np.sqrt(weights) * endings, initial=0, where=endings > _WHOLE)
        return float(max(weights @ endings / weights.sum(), close_and_whole))

    def best(self, count: int) -> list[Sentence]:
        """Up to `count` different sentences, as if the input ended here; by A* backwards through the lattice."""
        junctions, links = self._search.junctions, self._search.links
        tokens = self._between_words()
        scores = tokens["score"] + self._space.automaton.final_weight[tokens["state"]]
        if not np.isfinite(scores).any():  # cut off in mid-sentence
            tokens = self._search.tokens[: self._search.counts[0]]
            scores = tokens["score"]
        floor = scores.max() - _N_BEST_WIDTH
        heap: list[tuple[float, int, tuple[str, ...], int]] = [
            (-score, junction, (), 0)
            for score, junction in zip(scores.tolist(), tokens["junction"].tolist(), strict=True)
            if score >= floor
        ]
        heapq.heapify(heap)
        found: dict[tuple[str, ...], Sentence] = {}
        seen: set[object] = set()
        while heap and len(found) < count and (len(seen) < _MOST_STEPS or not found):
            cost, junction, words, unknown = heapq.heappop(heap)
            state, link, best = junctions[junction].item()
            # The same words from the same state differ only in their timing, unless they are a run of phones.
            place = (state, words, junction if words[:1] == (UNKNOWN,) else -1)
            if place in seen:
                continue
            seen.add(place)
            if link < 0:
                found.setdefault(words, Sentence(words, -cost, unknown))
            while link >= 0:
                source, number, link, score = links[link].item()
                if (through := cost + (best - score)) <= -floor:
                    word = self._space.words[number]
                    longer = words if word == UNKNOWN and words[:1] == (UNKNOWN,) else (word, *words)
                    heapq.heappush(heap, (through, source, longer, unknown + (word == UNKNOWN)))
        return list(found.values())
