"""Searches of the neural model's text, free or within a grammar.

Each search is a generator that yields the beginnings it needs read, so that several share each call of the decoder.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from audition.mft.grammar import START, Grammar, Position
from audition.neural.moonshine import BEGIN, END, TextTree, Tokens
from audition.neural.spelling import Branch, Spelling
from audition.recognition import Words

Search: TypeAlias = Iterator[list[Tokens]]

_BEAM = 9.0  # log probability
_GRAMMAR_WEIGHT = 0.2


class _Path(NamedTuple):
    tokens: Tokens
    score: float
    words: Words
    position: Position
    branch: Branch | None  # None between words
    punctuated: bool

    @property
    def rank(self) -> float:
        return self.score + _GRAMMAR_WEIGHT * max(self.position.values())


class Reader:
    """Collects, in `scores`, the log probability of the best way found to write each sentence."""

    def __init__(self, tree: TextTree, spelling: Spelling, most_tokens: int) -> None:
        self._tree, self._spelling, self._most_tokens = tree, spelling, most_tokens
        self.scores: dict[Words, float] = {}

    def run(self, searches: Iterable[Search]) -> None:
        running = list(searches)
        while running:
            wanted = [next(search, None) for search in running]
            self._tree.read(tokens for beginnings in wanted for tokens in beginnings or ())
            running = [search for search, beginnings in zip(running, wanted, strict=True) if beginnings is not None]

    def free(self, draft: Words = ()) -> Words:
        """Greedy. While the text follows the `draft`, the rest of the draft is read ahead in the same call."""
        tokens: Tokens = (BEGIN,)
        score = 0.0
        while len(tokens) < self._most_tokens:
            if tokens not in self._tree.following:
                so_far = self._spelling.words(tokens)
                rest = " ".join(draft[len(so_far) :][:8]) if draft[: len(so_far)] == so_far else ""
                self._tree.read([tokens + self._spelling.tokens(rest if so_far else rest.capitalize())])
            following = self._tree.following[tokens]
            best = int(following.argmax())
            if len(tokens) == 1:  # no text is a candidate of its own; the model gives up too readily on one word
                self._found((), float(following[END]))
                best = END + 1 + int(following[END + 1 :].argmax())
            score += float(following[best])
            if best == END:
                break
            tokens += (best,)
        words = self._spelling.words(tokens)
        self._found(words, score)
        return words

    def within(self, grammar: Grammar, width: int) -> Search:
        paths, best = [_Path((BEGIN,), 0.0, (), START, None, True)], -math.inf
        while paths and len(paths[0].tokens) < self._most_tokens:
            yield [path.tokens for path in paths]
            grown: list[_Path] = []
            for path in paths:
                if path.branch is None and grammar.ending(path.position) > -math.inf:
                    score = path.score + float(self._tree.following[path.tokens][END])
                    best = max(best, score + _GRAMMAR_WEIGHT * grammar.ending(path.position))
                    self._found(path.words, score)
                grown += self._grow(grammar, path, 2 * width)
            paths = _survivors(grown, width, best - _BEAM)

    def _grow(self, grammar: Grammar, path: _Path, most: int) -> Iterator[_Path]:
        following, branch = self._tree.following[path.tokens], path.branch
        if branch is None:
            branch = self._spelling.tree(frozenset().union(*(grammar.moves[state] for state in path.position)))
            if not path.punctuated:
                mark = max(self._spelling.punctuation, key=following.__getitem__)
                yield _Path((*path.tokens, mark), path.score + float(following[mark]), *path[2:4], None, True)
        for token in heapq.nlargest(most, branch.following, key=following.__getitem__):
            tokens, score, onward = (*path.tokens, token), path.score + float(following[token]), branch.following[token]
            if onward.following:
                yield _Path(tokens, score, path.words, path.position, onward, False)
            for word in sorted(onward.words):
                yield _Path(tokens, score, (*path.words, word), grammar.after(path.position, [word]), None, False)

    def _found(self, words: Words, score: float) -> None:
        self.scores[words] = max(score, self.scores.get(words, -math.inf))


def _survivors(paths: list[_Path], width: int, floor: float) -> list[_Path]:
    """The best, without filling the beam with ways to write the same words."""
    kept: list[_Path] = []
    alike: Counter[tuple[Words, bool]] = Counter()
    for path in sorted(paths, key=lambda path: -path.rank):
        if len(kept) == width or path.rank < max(floor, kept[0].rank - _BEAM if kept else floor):
            break
        alike[path.words, path.branch is None] += 1
        if alike[path.words, path.branch is None] <= (2 if path.branch is None else width):
            kept.append(path)
    return kept
