import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audition import english
from audition.expectation import Expectation
from audition.mft.grammar import START, Grammar
from audition.mft.lexicon import Lexicon
from audition.mft.trigram import Trigram

sentences = st.lists(st.lists(st.sampled_from("abcd"), max_size=5), max_size=8)
ARCS = [(0, 1, "can i get", 0.5), (0, 1, "can i have", 0.3), (0, 1, "", 0.2), (1, 1, "big", 0.25), (1, 2, "tea", 0.75)]
GRAMMAR = Grammar(Expectation(ARCS, {2: 1.0}))


def phones(word, **options):
    return [" ".join(english.PHONES[p] for p in variant) for variant in Lexicon(**options).pronounce([word])[word]]


@given(sentences)
def test_the_trigram_is_a_distribution_in_every_context(sentences):
    trigram = Trigram(sentences, "abcde")
    for context in trigram.probabilities:
        total = sum(math.exp(trigram.log_probability(context, word)) for word in trigram.probabilities[()])
        assert total == pytest.approx(1)


def test_the_trigram_uses_two_words_of_context():
    trigram = Trigram([["where", "is", "it"], ["what", "is", "that"]])
    context = trigram.after(trigram.after(trigram.start, "where"), "is")
    assert trigram.log_probability(context, "it") > trigram.log_probability(context, "that") + 0.5


@pytest.mark.parametrize(
    ("text", "probability"),
    [("can i have big big tea", 0.3 * 0.25**2 * 0.75), ("tea", 0.2 * 0.75), ("can i tea", 0), ("can i get", 0)],
)
def test_the_grammar_keeps_each_sentences_probability(text, probability):
    assert math.exp(GRAMMAR.ending(GRAMMAR.after(START, text.split()))) == pytest.approx(probability, rel=1e-3)


def test_samples_are_in_the_grammar_and_follow_its_weights():
    samples = GRAMMAR.samples(1000)
    assert all(GRAMMAR.ending(GRAMMAR.after(START, words)) > -math.inf for words in samples)
    assert sum("get" in words for words in samples) == pytest.approx(500, abs=50)


def test_pronunciations():
    assert phones("latte") == ["l aa t ey"]
    assert phones("the") == ["dh ax", "dh iy"]
    assert phones("towcester", respellings=[("towcester", "toaster")]) == phones("toaster")


def test_any_word_gets_its_own_pronunciation():
    odd = ["zzyzx", "crème", "東京", "привет", "[[h@l'oU]]", "--help", "a.b!c?", "3", "'", "😀", "x" * 5000, "tea"]
    found = Lexicon().pronounce(odd)
    assert all(found[word] and all(found[word]) for word in odd)
    assert found["tea"] == Lexicon().pronounce(["tea"])["tea"]


def test_only_the_sites_words_are_cached(tmp_path, monkeypatch):
    lexicon = Lexicon(tmp_path)
    lexicon.pronounce(["secret"], remember=False)
    expected = lexicon.pronounce(["latte"])
    assert "secret" not in next(tmp_path.iterdir()).read_text()
    monkeypatch.setenv("PATH", "")
    assert Lexicon(tmp_path).pronounce(["latte"]) == expected


def test_written_text_becomes_spoken_words():
    assert english.spoken_words("I\u2019d like 21 12-oz. Cafés, the 2nd, OK?") == [
        *["i'd", "like", "twenty", "one", "twelve", "ounce", "cafes", "the", "second", "okay"]
    ]


@given(st.sampled_from(["twelve", "twenty", "zero", "ounce", "latte", "i'd", "and"]))
def test_every_written_form_reads_back_as_its_word(word):
    assert {tuple(english.spoken_words(form)) for form in english.written_forms(word)} == {(word,)}
