"""Gathers candidate sentences from both passes, and weighs each by both models and by the site."""

import math
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from audition.expectation import Expectation
from audition.heard import Hypothesis
from audition.mft.alignment import Chain
from audition.mft.decoder import Sentence
from audition.mft.grammar import START, Grammar
from audition.mft.lexicon import Lexicon, Pronunciation
from audition.mft.search_space import SearchSpace
from audition.mft.trigram import EDGE, UNKNOWN
from audition.neural.mending import SoundAlikes, with_first_pass_words, with_usual_openings
from audition.neural.moonshine import STEP, Moonshine
from audition.neural.search import Reader
from audition.neural.spelling import Spelling
from audition.recognition import Utterance, Words, ranked, shares
from audition.units import RATE, Frames, Integers

_FROM_EACH_SOURCE = 5  # candidates
_MOST_EXPECTED = 8  # more expected phrases than this are favoured, but not each tried
_TOKENS_PER_SECOND = 9  # nobody speaks faster; past it the model is repeating itself
_NEURAL_WEIGHT = 0.6
_NO_RIVAL = 3.5  # a sentence that scores this far below another has 3% of its probability
_CLEARLY_BETTER = 4.0  # for the neural model
_MISSED = 2.0  # by how much it may prefer a sentence that its greedy search did not find
_NO_ORDER = -35.0  # its log probability for a whole order that was not said
_DOUBT_A_WORD = 4.5  # by how much it may prefer its free text; real orders in noise reach 3
_PAUSE_COST = 0.3
_ORDINARY_WORD, _ORDINARY_LETTER = -2.0, -0.8  # a word's log probability in ordinary talk: the longer, the rarer
_OFF_SITE = 0.3  # of the words that visitors say
_OUTSIDE_GRAMMAR, _WITHIN_GRAMMAR = -2.0, 5.0
_MURMUR = -8.0  # log probability of a second of talk that was not made out
_DISTANT_HANDICAP = 17.0  # talk across the hall is seldom for the kiosk, so the site says less about its words


@dataclass(frozen=True)
class Evidence:
    """For one sentence; each is a log probability or a log ratio."""

    neural: float
    acoustic: float
    site: float  # how much likelier the site makes it than ordinary talk does
    length: int  # in words; each costs a little, or the site's favour would invent its own phrases in noise

    def score(self, distant: bool) -> float:
        site = self.site - min(max(self.site, 0), _DISTANT_HANDICAP) if distant else self.site
        return _NEURAL_WEIGHT * self.neural + 0.3 * self.acoustic + 0.55 * site - 1.2 * self.length


class SecondPass:
    def __init__(self, model: Moonshine, space: SearchSpace, lexicon: Lexicon, tying: Integers) -> None:
        self.model, self._space, self._lexicon, self._tying = model, space, lexicon, tying
        self._spelling, self._sound_alikes = Spelling(model.tokenizer), SoundAlikes(space.pronunciations)

    def hypotheses(self, utterance: Utterance, alone: bool) -> tuple[Hypothesis, ...]:
        """`alone` leaves the first pass out."""
        sentences = [] if alone else utterance.sentences
        evidence = self._evidence(utterance, sentences, None if alone else utterance.scores)
        weighed = {words: found.score(utterance.distant) for words, found in evidence.items()}
        first = {sentence.words for sentence in sentences}
        probabilities = shares(weighed, utterance.expected).items()
        return ranked([Hypothesis(" ".join(w), p, "both" if w in first else "neural") for w, p in probabilities])

    def _evidence(
        self, utterance: Utterance, sentences: Sequence[Sentence], scores: Frames | None
    ) -> dict[Words, Evidence]:
        states = self.model.encode(utterance.signal) if utterance.states is None else utterance.states
        most_tokens = int(8 + _TOKENS_PER_SECOND * len(states) * STEP / RATE)
        reader = Reader(self.model.text_tree(states), self._spelling, most_tokens)
        draft = tuple(word for word in sentences[0].words if word != UNKNOWN) if sentences else ()
        reader.run([reader.free(draft), reader.within(self._space.grammar, 5, draft, _NO_ORDER)])
        free, distant = reader.free_words, utterance.distant
        strangers: dict[str, list[Pronunciation]] = {}
        lexicon = ChainMap(self._space.pronunciations, strangers)

        @cache
        def unread(words: Words) -> Evidence:
            acoustic = 0 if scores is None else self._acoustic(words, lexicon, scores)
            return Evidence(0, acoustic, self._site(words), len(words))

        def pronounceable() -> dict[Words, Evidence]:
            found = reader.scores.items()
            return {w: replace(unread(w), neural=score) for w, score in found if all(word in lexicon for word in w)}

        leading, leader = max(pronounceable().items(), key=lambda entry: entry[1].score(distant))
        worthwhile = leader.score(distant) - _NO_RIVAL
        offered = utterance.expected if len(utterance.expected) <= _MOST_EXPECTED else ()
        candidates = [sentence.words for sentence in sentences if UNKNOWN not in sentence.words][:_FROM_EACH_SOURCE]
        # Pronouncing a strange word starts a program, so it waits until the free text has a chance.
        hopeful = reader.scores[free] > leader.neural + _CLEARLY_BETTER or leading not in candidates
        new = {word for words in (free if hopeful else (), *offered) for word in words if word not in lexicon}
        strangers |= self._lexicon.pronounce(new, remember=False)
        candidates += [w for w in self._mended(free, sentences, strangers) if all(word in lexicon for word in w)]
        # The other evidence says how well the neural model would have to like a candidate for it to matter.
        floors = {w: (worthwhile - unread(w).score(distant)) / _NEURAL_WEIGHT for w in (*candidates, *offered)}
        ceiling = max(reader.scores.values()) + _MISSED
        reader.run(
            reader.within(_only(words), 2, words, floor)
            for words, floor in floors.items()
            if floor < ceiling and words not in reader.scores
        )
        evidence = believable(pronounceable(), free)
        if distant:
            # Neither model may find the words of a murmur. That must not hand it to the nearest order.
            fit = max(unread(words).acoustic for words in (*evidence, *floors))
            evidence[UNKNOWN,] = Evidence(_MURMUR * len(utterance.signal) / RATE, fit, 0, 1)
        return evidence

    def _mended(
        self, free: Words, sentences: Sequence[Sentence], strangers: Mapping[str, list[Pronunciation]]
    ) -> list[Words]:
        sources = [self._sound_alikes.with_site_words(free, strangers)]
        sources.append(with_usual_openings(free, self._space.trigram))
        sources += [with_first_pass_words(free, sentence.words) for sentence in sentences[:1]]
        return [words for source in sources for words in source[:_FROM_EACH_SOURCE]]

    def _acoustic(self, words: Words, lexicon: Mapping[str, list[Pronunciation]], scores: Frames) -> float:
        chain = Chain.of([lexicon[word] for word in words])
        return chain.align(scores, chain.states(self._tying), _PAUSE_COST)[0]

    def _site(self, words: Words) -> float:
        grammar, trigram = self._space.grammar, self._space.trigram
        ordinary = [_ORDINARY_WORD + _ORDINARY_LETTER * len(word) for word in (*words, EDGE)]
        context, loose = trigram.start, _OUTSIDE_GRAMMAR
        for word, usual in zip((*words, EDGE), ordinary, strict=True):
            odds = math.exp(trigram.log_probability(context, word) - usual) if word in trigram.probabilities[()] else 0
            loose += math.log(_OFF_SITE + (1 - _OFF_SITE) * odds)
            context = trigram.after(context, word)
        return max(loose, _WITHIN_GRAMMAR + grammar.ending(grammar.after(START, words)) - sum(ordinary))


def believable(evidence: dict[Words, Evidence], free: Words) -> dict[Words, Evidence]:
    """Without what the neural model plainly did not hear, however much the site would like it."""
    best = max(evidence[free].neural if free in evidence else -math.inf, _NO_ORDER)
    return {
        words: found
        for words, found in evidence.items()
        if words in (free, ()) or found.neural > best - _DOUBT_A_WORD * max(len(words), 3)
    }


def _only(words: Words) -> Grammar:
    return Grammar(Expectation([(0, 1, " ".join(words), 1.0)], {1: 1.0}))
