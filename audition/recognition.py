"""Turns the scores of candidate sentences into hypotheses with probabilities."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from audition.heard import Hypothesis
from audition.mft.decoder import Sentence
from audition.mft.trigram import UNKNOWN
from audition.units import Frames, Signal

type Recognizer = Literal["auto", "mft", "neural"]
type Words = tuple[str, ...]

N_BEST = 12
_EXPECTED_BONUS = 2.0
_PHONES_IN_A_WORD = 3


@dataclass(frozen=True)
class Utterance:
    """What the recognisers have to go on."""

    signal: Signal
    sentences: Sequence[Sentence]  # the first pass's N best
    scores: Frames  # of the HMM's states
    states: Frames | None  # the encoder's, if the rejector has had them computed
    distant: bool
    expected: Sequence[Words]


def first_pass_hypotheses(sentences: Sequence[Sentence], expected: Iterable[Words]) -> tuple[Hypothesis, ...]:
    """A sentence is trusted only as far as its words, and not the filler, explain the speech."""
    probabilities = shares({sentence.words: sentence.score for sentence in sentences}, expected)
    hypotheses = []
    for sentence in sentences:
        known = sum(word != UNKNOWN for word in sentence.words)
        explained = known / (known + sentence.unknown_phones / _PHONES_IN_A_WORD) if sentence.unknown_phones else 1
        hypotheses.append(Hypothesis(" ".join(sentence.words), probabilities[sentence.words] * explained, "mft"))
    return ranked(hypotheses)


def shares(scores: Mapping[Words, float], expected: Iterable[Words]) -> dict[Words, float]:
    """Log scores as probabilities that sum to 1."""
    favoured = set(expected)
    scores = {words: score + _EXPECTED_BONUS * (words in favoured) for words, score in scores.items()}
    best = max(scores.values(), default=0)
    weights = {words: math.exp(score - best) for words, score in scores.items()}
    return {words: weight / sum(weights.values()) for words, weight in weights.items()}


def ranked(hypotheses: Sequence[Hypothesis]) -> tuple[Hypothesis, ...]:
    """Best first, without the hopeless. None at all if it is likelier than not that nothing was said."""
    if any(not hypothesis.text and hypothesis.confidence >= 0.5 for hypothesis in hypotheses):
        return ()
    spoken = sorted((h for h in hypotheses if h.text), key=lambda hypothesis: -hypothesis.confidence)
    return (*spoken[:1], *(hypothesis for hypothesis in spoken[1:N_BEST] if hypothesis.confidence >= 0.001))
