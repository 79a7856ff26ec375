"""The order grammar as an automaton that reads one word a move."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from audition.expectation import Expectation

type Move = tuple[int, float]  # next state, log probability
type Position = Mapping[int, float]  # the states that some words lead to, with their log probabilities
type _Rest = tuple[tuple[str, ...], int]  # the words left of a phrase, and the state after it

START: Position = {0: 0.0}


class Grammar:
    """Phrases that begin alike share their first states, so that the decoder follows them as one."""

    def __init__(self, expectation: Expectation) -> None:
        self.moves: list[dict[str, list[Move]]] = []
        self.finals: list[float] = []  # log probability of ending in each state
        outgoing = defaultdict(list)
        for source, target, phrase, probability in expectation.arcs:
            outgoing[source].append((tuple(phrase.split()), target, probability))

        @cache
        def onward(source: int) -> tuple[dict[_Rest, float], float]:
            """The phrases that can come next, and the probability of ending, through any empty moves."""
            rests: dict[_Rest, float] = defaultdict(float)
            final, reach = 0.0, {source: 1.0}
            while reach:
                state = next(iter(reach))
                share = reach.pop(state)
                final += share * expectation.finals.get(state, 0)
                for words, target, probability in outgoing[state]:
                    if words:
                        rests[words, target] += share * probability
                    elif share * probability > 1e-12:
                        reach[target] = reach.get(target, 0) + share * probability
            return rests, final

        numbers: dict[object, int] = {0: 0}
        pending = [onward(0)]

        def number(key: object, rests: dict[_Rest, float], final: float) -> int:
            if key not in numbers:
                numbers[key] = len(pending)
                pending.append((rests, final))
            return numbers[key]

        for rests, final in pending:
            moves: dict[str, list[Move]] = defaultdict(list)
            unfinished: dict[str, dict[_Rest, float]] = defaultdict(dict)
            for (words, target), probability in rests.items():
                if len(words) > 1:
                    unfinished[words[0]][words[1:], target] = probability
                elif probability > 0:
                    moves[words[0]].append((number(target, *onward(target)), math.log(probability)))
            for word, tails in unfinished.items():
                if total := sum(tails.values()):
                    shares = {rest: float(f"{probability / total:.4g}") for rest, probability in tails.items()}
                    moves[word].append((number(frozenset(shares.items()), shares, 0), math.log(total)))
            self.moves.append(dict(moves))
            self.finals.append(math.log(final) if final else -math.inf)

    @property
    def words(self) -> set[str]:
        return {word for moves in self.moves for word in moves}

    def after(self, position: Position, words: Iterable[str]) -> Position:
        """Empty where the grammar does not allow the words."""
        for word in words:
            reached: dict[int, float] = {}
            for state, so_far in position.items():
                for target, step in self.moves[state].get(word, ()):
                    reached[target] = max(reached.get(target, -math.inf), so_far + step)
            position = reached
        return position

    def ending(self, position: Position) -> float:
        """The log probability of the whole sentence, if it ends here."""
        return max((so_far + self.finals[state] for state, so_far in position.items()), default=-math.inf)

    def samples(self, count: int, longest: int = 25) -> list[list[str]]:
        """Random sentences, the same on every call."""
        rng, sentences = random.Random(0), []

        @cache
        def choices(state: int) -> tuple[list[tuple[str, int]], list[float]]:
            options, totals = [("", 0)], [math.exp(self.finals[state]) + 1e-30]
            for word, moves in self.moves[state].items():
                for target, step in moves:
                    options.append((word, target))
                    totals.append(totals[-1] + math.exp(step))
            return options, totals

        for _ in range(count if self.moves[0] else 0):
            words: list[str] = []
            state = 0
            while len(words) < longest:
                options, totals = choices(state)
                word, state = rng.choices(options, cum_weights=totals)[0]
                if not word:
                    break
                words.append(word)
            sentences.append(words)
        return sentences
