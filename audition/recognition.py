"""Joins the two passes into one list of hypotheses with probabilities."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from audition.expectation import Expectation
from audition.heard import Hypothesis
from audition.mft.alignment import Chain
from audition.mft.decoder import Sentence
from audition.mft.grammar import START, Grammar
from audition.mft.lexicon import Lexicon
from audition.mft.search_space import OUTSIDE_GRAMMAR, SearchSpace
from audition.mft.trigram import EDGE, UNKNOWN
from audition.units import FRAME_RATE, Frames, Integers

if TYPE_CHECKING:
    from audition.neural.moonshine import Moonshine

Recognizer: TypeAlias = Literal["auto", "mft", "neural"]
Words: TypeAlias = tuple[str, ...]

N_BEST = 12
_RESCORED = 5  # of the first pass's sentences
_MOST_EXPECTED = 8  # more expected phrases than this are favoured, but not each tried
_EXPECTED_BONUS = 2.0
_RARE_WORD = math.log(1 / 5000)  # which word an unknown one is
_ORDINARY_WORD = -5.0  # log probability of a word of ordinary talk
_TOKENS_PER_SECOND = 9  # nobody speaks faster; past it the model is repeating itself

NEURAL_WEIGHT = 0.6
ACOUSTIC_WEIGHT = 0.5
SITE_WEIGHT = 0.4


@dataclass(frozen=True)
class Evidence:
    """For one sentence; each is a log probability or a log ratio."""

    neural: float
    acoustic: float
    site: float  # how much likelier the site makes it than ordinary talk does

    @property
    def score(self) -> float:
        return NEURAL_WEIGHT * self.neural + ACOUSTIC_WEIGHT * self.acoustic + SITE_WEIGHT * self.site


def first_pass_hypotheses(sentences: Sequence[Sentence], expected: Iterable[Words]) -> tuple[Hypothesis, ...]:
    """A sentence is trusted only as far as its words, and not the filler, explain the speech."""
    shares = _shares({sentence.words: sentence.score for sentence in sentences}, expected)
    hypotheses = []
    for sentence in sentences:
        known = sum(word != UNKNOWN for word in sentence.words)
        explained = known / (known + sentence.unknown_phones / 3) if known else 0
        if sentence.words:
            hypotheses.append(Hypothesis(" ".join(sentence.words), shares[sentence.words] * explained, "mft"))
    return _ranked(hypotheses) if shares.get((), 0) < 0.5 else ()


class SecondPass:
    def __init__(self, model: "Moonshine", space: SearchSpace, lexicon: Lexicon, tying: Integers) -> None:
        from audition.neural.spelling import Spelling

        self.model, self._space, self._lexicon, self._tying = model, space, lexicon, tying
        self._spelling = Spelling(model.tokenizer)

    def hypotheses(
        self, states: Frames, sentences: Sequence[Sentence], scores: Frames | None, expected: Sequence[Words]
    ) -> tuple[Hypothesis, ...]:
        """From the encoder's states, and the first pass's sentences and state scores unless it is to work alone."""
        evidence = self.evidence(states, sentences, scores, expected)
        shares = _shares({words: found.score for words, found in evidence.items()}, expected)
        first = {sentence.words for sentence in sentences}
        found = [Hypothesis(" ".join(w), p, "both" if w in first else "neural") for w, p in shares.items() if w]
        return _ranked(found) if shares.get((), 0) < 0.5 else ()

    def evidence(
        self, states: Frames, sentences: Sequence[Sentence], scores: Frames | None, expected: Sequence[Words]
    ) -> dict[Words, Evidence]:
        from audition.neural.moonshine import STEP
        from audition.neural.search import Reader

        seconds = len(states) * STEP / 16000
        reader = Reader(self.model.text_tree(states), self._spelling, int(8 + _TOKENS_PER_SECOND * seconds))
        known = [sentence.words for sentence in sentences if UNKNOWN not in sentence.words]
        free = reader.free(known[0] if known else ())
        candidates = [*known[:_RESCORED], (), *(expected if len(expected) <= _MOST_EXPECTED else ())]
        searches = [reader.within(_only(words), 2) for words in dict.fromkeys(candidates) if words != free]
        reader.run([reader.within(self._space.grammar, 5), *searches])
        acoustic = self._acoustic(reader.scores, scores) if scores is not None else dict.fromkeys(reader.scores, 0.0)
        return {words: Evidence(score, acoustic[words], self._site(words)) for words, score in reader.scores.items()}

    def _acoustic(self, sentences: Iterable[Words], scores: Frames) -> dict[Words, float]:
        known = self._space.pronunciations
        new = self._lexicon.pronounce({word for words in sentences for word in words if word not in known}, False)
        chains = {words: Chain.of([known.get(word) or new[word] for word in words]) for words in sentences}
        return {words: chain.align(scores, chain.states(self._tying), 0.3)[0] for words, chain in chains.items()}

    def _site(self, words: Words) -> float:
        grammar, trigram = self._space.grammar, self._space.trigram
        context, loose = trigram.start, OUTSIDE_GRAMMAR
        for word in (*words, EDGE):
            loose += trigram.log_probability(context, word) + _RARE_WORD * (word not in trigram.probabilities[()])
            context = trigram.after(context, word)
        strict = grammar.ending(grammar.after(START, words))
        return max(max(strict, loose) - _ORDINARY_WORD * (len(words) + 1), 0)


def _only(words: Words) -> Grammar:
    return Grammar(Expectation([(0, 1, " ".join(words), 1.0)], {1: 1.0}))


def _shares(scores: Mapping[Words, float], expected: Iterable[Words]) -> dict[Words, float]:
    favoured = set(expected)
    scores = {words: score + _EXPECTED_BONUS * (words in favoured) for words, score in scores.items()}
    best = max(scores.values(), default=0)
    weights = {words: math.exp(score - best) for words, score in scores.items() if score > -math.inf}
    return {words: weight / sum(weights.values()) for words, weight in weights.items()}


def _ranked(hypotheses: Iterable[Hypothesis]) -> tuple[Hypothesis, ...]:
    best, *others = sorted(hypotheses, key=lambda hypothesis: -hypothesis.confidence) or [None]
    return () if best is None else (best, *(h for h in others[: N_BEST - 1] if h and h.confidence >= 0.001))
