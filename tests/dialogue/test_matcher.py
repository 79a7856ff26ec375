"""The quick ways of the matcher against the obvious ones."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogue import matcher
from dialogue.encoder import Encoder, _fetch, load_encoder
from dialogue.matcher import Matcher
from dialogue.site import load_site
from dialogue.word_vectors import WordVectors, gram
from kiosk import paths

WORDS = st.sampled_from(["where", "is", "the", "pool", "pools", "library", "flour", "flower", "a", "café"])
SENTENCES = st.lists(st.lists(WORDS, max_size=6).map(" ".join), min_size=1, max_size=8)
EXAMPLES = [["where is the pool", "how do i get to the pool"], ["when does the library open"]]


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(None, paths.DEMO_SITE, paths.cache()) or pytest.skip("needs the sentence encoder")


@given(SENTENCES)
def test_word_vectors_have_unit_length_and_gram_gives_their_products(texts):
    vectors = WordVectors(texts[:3])(texts)
    products, apart = vectors.toarray() @ vectors.toarray().T, ~np.eye(len(texts), dtype=bool)
    np.testing.assert_allclose(np.diag(products), [bool(text) for text in texts], atol=1e-5)
    np.testing.assert_allclose(gram(vectors)[apart], products[apart], atol=1e-5)


@pytest.mark.parametrize("by_words", [True, False])
def test_confusions_are_those_that_comparing_every_pair_finds(encoder, by_words, monkeypatch):
    monkeypatch.setattr(matcher, "_BOUNDING", 8)
    monkeypatch.setattr(matcher, "_CONFUSABLE", 0.7)
    examples = [answer.questions for answer in load_site(paths.DEMO_SITE).answers]
    site = Matcher(examples, None if by_words else encoder)
    own = np.flatnonzero(site._owners >= 0)
    similarity = site._similarity(own, own) * (site._owners[own, None] > site._owners[own])
    expected = [(site._texts[row], site._texts[similarity[row].argmax()]) for row in own if similarity[row].max() > 0.7]
    assert expected
    assert [(one, other) for (one, _), (other, _) in site.confusions()] == expected


def test_the_threshold_is_kept_for_the_same_examples_only_and_survives_damage(tmp_path):
    first = Matcher(EXAMPLES, None).threshold(tmp_path)
    [kept] = (tmp_path / "thresholds").iterdir()
    kept.write_text("0.123")
    assert Matcher(EXAMPLES, None).threshold(tmp_path) == 0.123
    assert Matcher([*EXAMPLES, ["can i park here"]], None).threshold(tmp_path) not in (0.123, first)
    kept.write_bytes(b"\0\0")
    assert Matcher(EXAMPLES, None).threshold(tmp_path) == first


def test_the_encoders_kept_graph_is_built_again_when_it_is_damaged(encoder, tmp_path):
    files = _fetch("Xenova/all-MiniLM-L6-v2", paths.cache() / "models")
    Encoder(*files, tmp_path)
    [kept] = (tmp_path / "models").iterdir()
    whole = kept.read_bytes()
    kept.write_bytes(whole[: len(whole) // 2])
    np.testing.assert_array_equal(Encoder(*files, tmp_path).encode("where is it"), encoder.encode("where is it"))
    assert kept.read_bytes() == whole
