"""What a site expects to hear, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Expectation:
    """A weighted automaton of orders that starts in state 0, and example sentences of everything else."""

    arcs: Sequence[tuple[int, int, str, float]] = ()  # source, target, words (none for an empty move), probability
    finals: Mapping[int, float] = field(default_factory=dict)  # the probability that a sentence ends in a state
    sentences: Sequence[str] = ()
    pronunciations: Mapping[str, str] = field(default_factory=dict)  # word -> how it is said, in ordinary letters
    private: frozenset[str] = frozenset()  # words that were learnt from visitors, which no cache may hold
