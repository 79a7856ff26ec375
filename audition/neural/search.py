"""Searches of the neural model's text, free or within a grammar.

A call of the decoder costs as much as fifteen more tokens in it. So each search is a generator that yields what it
needs read, with a guess from a draft at what comes next, and all searches share each call.
"""

import heapq
import math
import operator
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from audition.mft.grammar import START, Grammar, Position
from audition.neural.moonshine import BEGIN, END, TextTree, Tokens
from audition.neural.spelling import Branch, Spelling
from audition.recognition import Words

type Search = Iterator[list[Tokens]]

_BEAM = 5.0  # log probability
_WORDS_AHEAD = (9, 2)  # that are guessed after the best path, and after the others
_GUESSES_FAIL = 250  # tokens read. Each takes 0.25 MB, and an order that is not on the menu would draw a thousand
_GRAMMAR_WEIGHT = 0.2
_STYLE_BEAM = 1.0  # for a comma or a hyphen, which change no word


class _Path(NamedTuple):
    tokens: Tokens
    score: float
    words: Words
    word_scores: tuple[float, ...]  # `score` as each word ended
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
        self.free_words: Words = ()

    def run(self, searches: Iterable[Search]) -> None:
        running = list(searches)
        while running:
            wanted = [next(search, None) for search in running]
            self._tree.read(tokens for beginnings in wanted for tokens in beginnings or ())
            running = [search for search, beginnings in zip(running, wanted, strict=True) if beginnings is not None]

    def free(self, draft: Words) -> Search:
        """Greedy. The result is left in `free_words`."""
        tokens: Tokens = (BEGIN,)
        score = 0.0
        while len(tokens) < self._most_tokens:
            if tokens not in self._tree.following:
                yield [tokens + self._next_words(self._spelling.words(tokens), draft, _WORDS_AHEAD[0])]
            following = self._tree.following[tokens]
            best = int(following.argmax())
            if len(tokens) == 1:  # no text is a candidate of its own; the model gives up too readily on one word
                self._found((), float(following[END]))
                best = END + 1 + int(following[END + 1 :].argmax())
            score += float(following[best])
            if best == END:
                break
            tokens += (best,)
        self.free_words = self._spelling.words(tokens)
        self._found(self.free_words, score)

    def within(self, grammar: Grammar, width: int, draft: Words, floor: float = -math.inf) -> Search:
        """A beam search, which gives up on what scores below the `floor`."""
        paths, best = [_Path((BEGIN,), 0.0, (), (), START, None, True)], -math.inf
        while paths and len(paths[0].tokens) < self._most_tokens:
            if unread := [path for path in paths if path.tokens not in self._tree.following]:
                yield [self._guessed_on(path, draft, _WORDS_AHEAD[path is not paths[0]]) for path in unread]
            grown: list[_Path] = []
            for path in paths:
                if path.branch is None and grammar.ending(path.position) > -math.inf:
                    score = path.score + float(self._tree.following[path.tokens][END])
                    best = max(best, score + _GRAMMAR_WEIGHT * grammar.ending(path.position))
                    self._found(path.words, score)
                grown += self._grow(grammar, path, 2 * width)
            paths = _survivors([path for path in grown if path.score > floor], width, best)

    def _guessed_on(self, path: _Path, draft: Words, count: int) -> Tokens:
        if len(self._tree.following) > _GUESSES_FAIL or (path.punctuated and path.words[-1:] == draft[-1:]):
            return path.tokens
        if path.branch is None:
            return path.tokens + self._next_words(path.words, draft, count)
        completions = path.branch.completions
        likely = [word for word in draft[len(path.words) - len(draft) - 1 :] if word in completions]
        if not likely and len(completions) > 1:
            return path.tokens
        word = next(iter(likely or completions))
        return path.tokens + completions[word] + self._next_words((*path.words, word), draft, count)

    def _next_words(self, words: Words, draft: Words, count: int) -> Tokens:
        """Those of the draft after its nearest match for the last of `words`, and the full stop after its last."""
        matches = [place for place, word in enumerate(draft, 1) if words[-1:] == (word,)]
        place = min(matches, key=lambda place: abs(place - len(words)), default=len(words))
        count = count if matches or not words else 1
        tokens = self._spelling.usual(draft[place : place + count], opening=not words)
        return tokens + self._spelling.tokens("x.")[-1:] if place <= len(draft) < place + count else tokens

    def _grow(self, grammar: Grammar, path: _Path, most: int) -> Iterator[_Path]:
        following, branch = self._tree.following[path.tokens], path.branch
        if branch is None:
            branch = self._spelling.tree(frozenset().union(*(grammar.moves[state] for state in path.position)))
        tokens = heapq.nlargest(most, branch.following, key=following.__getitem__)
        plainest = max((following[token] for token in tokens if token != self._spelling.hyphen), default=-math.inf)
        if path.branch is None and not path.punctuated:
            mark = max(self._spelling.punctuation, key=following.__getitem__)
            if following[mark] > max(plainest, following[END]) - _STYLE_BEAM:
                score = path.score + float(following[mark])
                yield path._replace(tokens=(*path.tokens, mark), score=score, punctuated=True)
        for token in tokens:
            if token == self._spelling.hyphen and following[token] < plainest - _STYLE_BEAM:
                continue
            score, onward = path.score + float(following[token]), branch.following[token]
            longer = _Path((*path.tokens, token), score, path.words, path.word_scores, path.position, onward, False)
            if onward.following:
                yield longer
            for word in sorted(onward.words):
                words, scores = (*path.words, word), (*path.word_scores, score)
                yield _Path(longer.tokens, score, words, scores, grammar.after(path.position, [word]), None, False)

    def _found(self, words: Words, score: float) -> None:
        self.scores[words] = max(score, self.scores.get(words, -math.inf))


def _survivors(paths: list[_Path], width: int, best_ended: float) -> list[_Path]:
    """The best, without filling the beam with ways to write the same words."""
    kept: list[_Path] = []
    for path in sorted(paths, key=lambda path: -path.rank):
        if len(kept) == width or path.rank < max(best_ended, kept[0].rank if kept else best_ended) - _BEAM:
            break
        if not any(_better_written(other, path) for other in kept):
            kept.append(path)
    return kept


def _better_written(one: _Path, other: _Path) -> bool:
    """In the words that both begin with."""
    shared = sum(takewhile(bool, map(operator.eq, one.words, other.words, strict=False)))
    return shared > 0 and one.word_scores[shared - 1] > other.word_scores[shared - 1]
