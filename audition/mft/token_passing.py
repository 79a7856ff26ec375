"""The decoder's inner loop: beam search over (language state, tree node) pairs, leaving a word lattice."""

from typing import NamedTuple

import numpy as np
from numba import njit

from audition.mft.search_space import PAUSE, ROOT, Automaton, Tree
from audition.units import Floats, Frames, Integers

TOKEN = np.dtype([("state", "i4"), ("node", "i4"), ("junction", "i4"), ("ahead", "f4"), ("score", "f8")])
JUNCTION = np.dtype([("state", "i4"), ("last_link", "i4"), ("score", "f8")])  # where words end, in one frame
LINK = np.dtype([("source", "i4"), ("word", "i4"), ("sibling", "i4"), ("score", "f8")])  # best score through it

CAPACITY = 1 << 14  # tokens in a frame
LINKS_PER_FRAME = 1200  # at most
_SLOTS = 4 * CAPACITY
_CACHED = 1 << 17
_IMPOSSIBLE = -1e30


class Beam(NamedTuple):
    width: float  # tokens this far below the best are dropped
    word_width: float
    most_tokens: int


class Lookaheads(NamedTuple):
    """A cache of the best weight of any word below a node, from a state."""

    keys: Integers
    values: Floats

    @classmethod
    def empty(cls) -> Lookaheads:
        return cls(np.full(_CACHED, -1, np.int64), np.zeros(_CACHED, np.float32))


class Search(NamedTuple):
    tokens: np.ndarray
    spare: np.ndarray
    slots: Integers  # a hash table of indices into the new frame's tokens
    junctions: np.ndarray
    links: np.ndarray
    counts: Integers  # tokens, junctions and links in use

    @classmethod
    def empty(cls, links: int) -> Search:
        tokens, spare = np.empty((2, CAPACITY), TOKEN)
        lattice = np.empty(links, JUNCTION), np.empty(links, LINK)
        return cls(tokens, spare, np.zeros(_SLOTS, np.int32), *lattice, np.zeros(3, np.int64))


@njit(cache=True, nogil=True, inline="always")
def _first_arc(language: Automaton, state: int, word: int) -> int:
    low, high = language.first_arc[state], language.first_arc[state + 1]
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if language.word[middle] < word else (low, middle)
    return int(low)


@njit(cache=True, nogil=True)
def _best_weight(language: Automaton, state: int, first_word: int, end_word: int) -> float:
    best, backed_off = _IMPOSSIBLE, 0.0
    while state >= 0:
        arc = _first_arc(language, state, first_word)
        while arc < language.first_arc[state + 1] and language.word[arc] < end_word:
            best = max(best, backed_off + language.weight[arc])
            arc += 1
        backed_off += language.back_off_weight[state]
        state = language.back_off[state]
    return best


@njit(cache=True, nogil=True, inline="always")
def _offer(
    tokens: np.ndarray, slots: Integers, count: int, state: int, node: int, junction: int, ahead: float, score: float
) -> tuple[int, int]:
    """Keep the better of two tokens in one place. Returns its index, or -1 if there is no room, and the new count."""
    slot = (state * 40503 + node * 2654435761 >> 3) & (_SLOTS - 1)
    while slots[slot] and (tokens[slots[slot] - 1].state != state or tokens[slots[slot] - 1].node != node):
        slot = (slot + 1) & (_SLOTS - 1)
    if not slots[slot]:
        if count == CAPACITY:
            return -1, count
        count += 1
        slots[slot] = count
        token = tokens[count - 1]
        token.state, token.node, token.junction, token.ahead, token.score = state, node, junction, ahead, score
    elif score > tokens[slots[slot] - 1].score:
        token = tokens[slots[slot] - 1]
        token.junction, token.score = junction, score
    return slots[slot] - 1, count


@njit(cache=True, nogil=True)
def _enter_states(
    scores: Floats, tree: Tree, language: Automaton, cache: Lookaheads, search: Search, width: float
) -> int:
    """Move every token on by one frame, into `search.spare`."""
    tokens, new, slots = search.tokens, search.spare, search.slots
    columns, subtree_end, first_word = tree
    keys, values = cache
    slots[:] = 0
    count, best = 0, _IMPOSSIBLE
    for token in tokens[: search.counts[0]]:
        best = max(best, token.score + scores[columns[token.node]])
    for token in tokens[: search.counts[0]]:
        node = PAUSE if token.node == ROOT else token.node
        score = token.score + scores[columns[node]]
        if score > best - width:
            count = _offer(new, slots, count, token.state, node, token.junction, token.ahead, score)[1]
        child, end = node + 1, subtree_end[ROOT if node == PAUSE else node]
        while child < end:
            score, ahead = token.score + scores[columns[child]], token.ahead
            if score > best - width:
                if (
                    node == PAUSE
                    or child > node + 1
                    or subtree_end[child] < end
                    or first_word[child] > first_word[node]
                ):
                    key = np.int64(token.state) << 32 | child
                    entry = (token.state * 40503 + child * 2654435761 >> 3) & (_CACHED - 1)
                    if keys[entry] != key:
                        keys[entry] = key
                        values[entry] = _best_weight(
                            language, token.state, first_word[child], first_word[subtree_end[child]]
                        )
                    ahead = values[entry]
                    score += ahead - token.ahead
                if score > best - width:
                    best = max(best, score)
                    count = _offer(new, slots, count, token.state, child, token.junction, ahead, score)[1]
            child = subtree_end[child]
    return count


@njit(cache=True, nogil=True)
def _end_words(tree: Tree, language: Automaton, search: Search, count: int, floor: float) -> int:
    """Add a link for every word that ends in this frame, and a token at the root for every state that they reach."""
    new, junctions, links, counts = search.spare, search.junctions, search.links, search.counts
    last_link = counts[2] + LINKS_PER_FRAME
    for token in new[:count]:
        if token.score < floor:
            continue
        for word in range(tree.first_word[token.node], tree.first_word[token.node + 1]):
            state, before = token.state, token.score - token.ahead
            arc = _first_arc(language, state, word)
            while (arc == language.first_arc[state + 1] or language.word[arc] != word) and language.back_off[
                state
            ] >= 0:
                state, before = language.back_off[state], before + language.back_off_weight[state]
                arc = _first_arc(language, state, word)
            while arc < language.first_arc[state + 1] and language.word[arc] == word:
                target, score = language.target[arc], before + language.weight[arc]
                arc += 1
                if score < floor or counts[2] == last_link:
                    continue
                index, count = _offer(new, search.slots, count, target, ROOT, -1, 0.0, _IMPOSSIBLE)
                if index < 0:
                    continue
                root = new[index]
                if root.junction < 0:
                    root.junction = counts[1]
                    junctions[counts[1]].state, junctions[counts[1]].last_link = target, -1
                    counts[1] += 1
                junction, link = junctions[root.junction], links[counts[2]]
                junction.score = root.score = max(root.score, score)
                link.source, link.word, link.sibling, link.score = token.junction, word, junction.last_link, score
                junction.last_link = counts[2]
                counts[2] += 1
    return count


@njit(cache=True, nogil=True)
def advance(scores: Frames, tree: Tree, language: Automaton, cache: Lookaheads, search: Search, beam: Beam) -> None:
    """Decode these frames. The lattice must have room for LINKS_PER_FRAME more links for each."""
    new = search.spare
    histogram = np.zeros(64, np.int64)
    for frame in scores:
        count = _enter_states(frame, tree, language, cache, search, beam.width)
        best = _IMPOSSIBLE
        for token in new[:count]:
            best = max(best, token.score)
        histogram[:] = 0
        for token in new[:count]:
            histogram[min(int((best - token.score) / beam.width * 63), 63)] += 1
        steps, kept = 1, histogram[0]
        while steps < 63 and kept + histogram[steps] <= beam.most_tokens:
            steps, kept = steps + 1, kept + histogram[steps]
        floor = best - beam.width * steps / 63
        count = _end_words(tree, language, search, count, max(floor, best - beam.word_width))
        kept = 0
        for token in new[:count]:
            if token.score >= floor:
                search.tokens[kept] = token
                kept += 1
        search.counts[0] = kept
