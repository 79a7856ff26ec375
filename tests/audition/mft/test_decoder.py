"""The decoder on made-up state scores, where the right answer is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audition.expectation import Expectation
from audition.mft.decoder import Decoder
from audition.mft.gmm_hmm import NON_SPEECH, tied_states
from audition.mft.grammar import START
from audition.mft.lexicon import Lexicon
from audition.mft.search_space import SearchSpace
from audition.mft.token_passing import Lookaheads
from audition.mft.trigram import UNKNOWN
from audition.recognition import first_pass_hypotheses
from audition.training.tying import monophones

TYING = monophones()
ARCS = [(0, 1, "i want", 1.0), (1, 2, "tea", 0.5), (1, 2, "cake", 0.3), (1, 2, "coke", 0.2), (2, 1, "and", 0.2)]
QUESTIONS = ["where is the library", "when is the pool open", "is the library open"]
SPACE = SearchSpace(Expectation(ARCS, {2: 0.8}, QUESTIONS), Lexicon(), TYING)


def scores_of(text, frames=2):
    lexicon = Lexicon().pronounce(text.split())
    states = np.concatenate([[0] * 3, *(tied_states(TYING, lexicon[word][0]) for word in text.split()), [0] * 3])
    scores = np.where(np.arange(TYING.max() + 1) == states.repeat(frames)[:, None], 0, -3).astype(np.float32)
    return np.hstack([scores, scores[:, len(NON_SPEECH) :]])


def decode(scores, step=1000):
    decoder = Decoder(SPACE, Lookaheads.empty())
    for start in range(0, len(scores), step):
        decoder.push(scores[start : start + step])
    return decoder


@settings(max_examples=15)
@given(st.lists(st.sampled_from(["tea", "cake", "coke"]), min_size=1, max_size=4), st.integers(1, 40))
def test_an_order_is_found_with_its_exact_probability_in_any_blocks(items, step):
    text = "i want " + " and ".join(items)
    best = decode(scores_of(text), step).best(1)[0]
    assert best.words == tuple(text.split())
    truth = SPACE.grammar.ending(SPACE.grammar.after(START, best.words))
    assert best.score == pytest.approx(truth, abs=1e-3)


@pytest.mark.parametrize("text", [*QUESTIONS, "where is the pool", "tea is open"])
def test_the_trigram_hears_the_sites_words_in_any_order(text):
    assert decode(scores_of(text)).best(1)[0].words == tuple(text.split())


def test_other_words_go_to_the_filler_and_lower_the_confidence():
    sentences = decode(scores_of("where is the gymnasium", 3)).best(5)
    assert sentences[0].words == ("where", "is", "the", UNKNOWN)
    assert sum(hypothesis.confidence for hypothesis in first_pass_hypotheses(sentences, [])) < 0.6


def test_words_that_sound_alike_share_the_confidence_as_the_grammar_says():
    sentences = decode(np.maximum(scores_of("i want cake"), scores_of("i want coke"))).best(5)
    first, second, *_ = first_pass_hypotheses(sentences, [])
    assert (first.text, second.text) == ("i want cake", "i want coke")
    assert (first.confidence, second.confidence) == pytest.approx((0.6, 0.4), abs=0.01)
    assert first_pass_hypotheses(sentences, [("i", "want", "coke")])[0].text == "i want coke"


def test_silence_has_no_words():
    assert first_pass_hypotheses(decode(scores_of("", 10)).best(5), []) == ()


def test_it_knows_whether_the_sentence_could_be_over():
    assert decode(scores_of("i want tea")).finished() > 0.6
    assert decode(scores_of("i want tea and")).finished() < 0.05


def test_scores_that_fit_everything_stay_within_the_beam():
    assert decode(np.zeros((1500, scores_of("").shape[1]), np.float32)).best(12)
