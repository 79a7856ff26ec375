"""The two things that the decoder walks: a tree of pronunciations, and the site's language as one automaton.

Pronunciations are numbered in the tree's order, so the words below any node are one range of numbers. That lets the
decoder look ahead in the language model on the fly, and nothing need be composed when the content changes.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from audition import english
from audition.expectation import Expectation
from audition.mft.gmm_hmm import SILENCE, STATES_PER_PHONE, tied_states
from audition.mft.grammar import Grammar
from audition.mft.lexicon import Lexicon
from audition.mft.trigram import EDGE, UNKNOWN, Context, Trigram
from audition.units import Floats, Integers

ROOT, PAUSE = 0, 1  # nodes

# Both are log probabilities. The trigram and its filler can fit anything, so they start behind the grammar.
OUTSIDE_GRAMMAR = -4.0
FILLER_PHONE = -7.0  # for each phone of unknown speech
_GRAMMAR_SAMPLES = 1500  # teach the trigram the orders that stray from the grammar


class Tree(NamedTuple):
    """Nodes in depth-first order: a node's first child follows it, and its next sibling stands at `subtree_end`."""

    column: Integers  # which score a node reads
    subtree_end: Integers
    first_word: Integers  # the words that end here are first_word[node] up to first_word[node + 1]


class Automaton(NamedTuple):
    """A state's arcs are first_arc[state] up to first_arc[state + 1], sorted by word. Weights are log probabilities."""

    first_arc: Integers
    word: Integers
    target: Integers
    weight: Floats
    back_off: Integers  # -1 for none
    back_off_weight: Floats
    final_weight: Floats


class SearchSpace:
    def __init__(self, expectation: Expectation, lexicon: Lexicon, tying: Integers) -> None:
        self.grammar = Grammar(expectation)
        examples = [sentence.split() for sentence in expectation.sentences]
        self.trigram = Trigram([*examples, *self.grammar.samples(_GRAMMAR_SAMPLES)], self.grammar.words)
        words = set(self.trigram.probabilities[()]) - {EDGE, UNKNOWN}
        self.pronunciations = lexicon.pronounce(words - expectation.private)
        self.pronunciations |= lexicon.pronounce(words & expectation.private, remember=False)
        paths = [
            (tuple(tied_states(tying, pronunciation).tolist()), word)
            for word, pronunciations in self.pronunciations.items()
            for pronunciation in pronunciations
        ]
        fillers = np.arange(len(english.PHONES) * STATES_PER_PHONE).reshape(-1, STATES_PER_PHONE) + int(tying.max()) + 1
        paths = sorted({*paths, *((tuple(columns), UNKNOWN) for columns in fillers.tolist())})
        self.words = [word for _, word in paths]
        self.tree = _tree([columns for columns, _ in paths])
        self.automaton, self.starts = self._automaton()

    def _automaton(self) -> tuple[Automaton, Mapping[int, float]]:
        """The grammar's states, then the trigram's, then one for unknown speech that goes on."""
        numbers: dict[str, list[int]] = {EDGE: []}
        for number, word in enumerate(self.words):
            numbers.setdefault(word, []).append(number)
        trigram, offset = self.trigram, len(self.grammar.moves)
        states: dict[Context, int] = {context: offset + index for index, context in enumerate(trigram.probabilities)}
        unknown = states[UNKNOWN,] = offset + len(states)
        arcs = [
            (state, number, target, weight)
            for state, moves in enumerate(self.grammar.moves)
            for word in moves
            for target, weight in moves[word]
            for number in numbers[word]
        ]
        for context, probabilities in trigram.probabilities.items():
            for word, probability in probabilities.items():
                target, weight = states[trigram.after(context, word)], math.log(probability)
                if word == UNKNOWN:
                    target, weight = unknown, weight + FILLER_PHONE
                arcs += [(states[context], number, target, weight) for number in numbers[word]]
        arcs += [(unknown, number, unknown, FILLER_PHONE) for number in numbers[UNKNOWN]]
        table = np.array(arcs)
        table = table[np.lexsort((table[:, 1], table[:, 0]))]
        contexts = list(trigram.probabilities)
        back_offs = [(states[c[1:]], math.log(trigram.back_off[c])) if c else (-1, 0.0) for c in contexts]
        back_offs = [(-1, 0.0)] * offset + back_offs + [(states[()], 0.0)]
        automaton = Automaton(
            first_arc=np.searchsorted(table[:, 0], np.arange(unknown + 2)).astype(np.int32),
            word=table[:, 1].astype(np.int32),
            target=table[:, 2].astype(np.int32),
            weight=table[:, 3].astype(np.float32),
            back_off=np.array([state for state, _ in back_offs], np.int32),
            back_off_weight=np.array([weight for _, weight in back_offs], np.float32),
            final_weight=np.array(
                [*self.grammar.finals, *(trigram.log_probability(c, EDGE) for c in contexts), math.log(0.2)], np.float32
            ),
        )
        return automaton, {0: 0.0, states[trigram.start]: OUTSIDE_GRAMMAR}


def _tree(paths: Sequence[tuple[int, ...]]) -> Tree:
    """From sorted paths of score columns."""
    columns, ends, first_words = [SILENCE, SILENCE], [0, PAUSE + 1], [0, 0]
    branch: list[int] = []
    for word, path in enumerate(paths):
        shared = 0
        while shared < min(len(branch), len(path)) and columns[branch[shared]] == path[shared]:
            shared += 1
        for node in branch[shared:]:
            ends[node] = len(columns)
        branch[shared:] = range(len(columns), len(columns) + len(path) - shared)
        columns += path[shared:]
        ends += [0] * (len(path) - shared)
        first_words += [word] * (len(path) - shared)
    for node in [ROOT, *branch]:
        ends[node] = len(columns)
    return Tree(*(np.array(part, np.int32) for part in (columns, ends, [*first_words, len(paths)])))
