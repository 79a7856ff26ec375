import numpy as np
import pytest

from audition.errors import AuditionError
from audition.mft.lexicon import Lexicon
from audition.mft.trigram import Trigram
from audition.neural import fetch, loading
from audition.neural.mending import SoundAlikes, with_first_pass_words, with_usual_openings
from audition.neural.moonshine import BEGIN, Moonshine
from audition.neural.second_pass import Evidence, believable
from audition.neural.spelling import Spelling
from kiosk.paths import cache
from tests.speech import say, scene


@pytest.fixture(scope="module")
def model():
    return loading.load_second_pass(cache(), pytest.fail)


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_):
        raise ConnectionError

    monkeypatch.setattr("audition.neural.fetch.hub_file", refuse)


def test_the_rebuilt_decoder_scores_a_tree_as_the_published_one_scores_each_sentence(model):
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from scipy.special import log_softmax

    published = onnxruntime.InferenceSession(hf_hub_download(fetch.DEFAULT_MODEL, fetch.SOURCES[2]))
    states = model.encode(scene(0.2, say("can I have a large coffee"), 0.2))
    sentences = [(BEGIN, *Spelling(model.tokenizer).tokens(f"Can I have a {end}")) for end in ("large coffee", "tea")]
    tree = model.text_tree(states)
    tree.read([sentences[0][:3]])
    tree.read(sentences)
    past = {i.name: np.zeros((1, 8, 0, 52), np.float32) for i in published.get_inputs() if "past" in i.name}
    for tokens in sentences:
        inputs = {"input_ids": [tokens], "encoder_hidden_states": states[None], "use_cache_branch": [False]}
        expected = log_softmax(published.run(None, inputs | past)[0][0], axis=1)
        found = np.array([tree.following[tokens[: length + 1]] for length in range(len(tokens))])
        divergence = (np.exp(expected) * (expected - found)).sum(axis=1)
        assert np.abs(divergence).max() < 0.03  # nats; rounding to 8 bits costs about 0.01 where two words are close


def test_once_built_it_needs_no_network(model, offline):
    assert Moonshine(fetch.DEFAULT_MODEL, cache()).encode(say("yes")).shape[1] == 416


def test_without_a_network_it_says_so_and_does_without(offline, tmp_path):
    reports = []
    assert loading.load_second_pass(tmp_path, reports.append) is None
    assert "could not be downloaded" in reports[0]
    with pytest.raises(AuditionError, match="could not be downloaded"):
        loading.load_second_pass(tmp_path, reports.append, required=True)


def test_a_model_is_read_from_a_folder_and_built_again_when_damaged(model, tmp_path, request):
    from huggingface_hub import hf_hub_download

    (tmp_path / "model/onnx").mkdir(parents=True)
    for source in fetch.SOURCES:
        (tmp_path / "model" / source).symlink_to(hf_hub_download(fetch.DEFAULT_MODEL, source))
    request.getfixturevalue("offline")
    local = Moonshine(str(tmp_path / "model"), tmp_path / "cache")
    np.testing.assert_array_equal(local.encode(say("yes")), model.encode(say("yes")))
    next((tmp_path / "cache").rglob("decoder.onnx")).write_bytes(b"damaged")
    mended = Moonshine(str(tmp_path / "model"), tmp_path / "cache")
    np.testing.assert_array_equal(mended.encode(say("yes")), model.encode(say("yes")))


def test_a_folder_that_holds_no_such_model_is_named(tmp_path):
    with pytest.raises(AuditionError, match=r"lacks config\.json"):
        Moonshine(str(tmp_path), tmp_path / "cache")
    (tmp_path / "onnx").mkdir()
    for source in fetch.SOURCES:
        (tmp_path / source).write_text("{}")
    with pytest.raises(AuditionError, match="not a Moonshine model"):
        Moonshine(str(tmp_path), tmp_path / "cache")


def test_free_text_is_mended_with_the_first_passes_words_but_not_with_its_filler():
    free, first = ("maybe", "two", "cacuchinos", "please"), ("[unclear]", "two", "cappuccinos", "please")
    assert set(with_first_pass_words(free, first)) == {("maybe", "two", "cappuccinos", "please")}


def test_a_mumbled_first_word_is_offered_the_sites_openings():
    trigram = Trigram([["can", "i", "swim"], ["can", "i", "park"], ["do", "i", "pay"], ["where", "is", "it"]])
    assert with_usual_openings(("and", "i", "stay"), trigram) == [("can", "i", "stay"), ("do", "i", "stay")]


def test_a_strange_word_is_offered_the_site_word_that_sounds_like_it():
    alikes = SoundAlikes(Lexicon().pronounce(["yoga", "yes", "library"]))
    strangers = Lexicon().pronounce(["yuga", "elephant"])
    assert alikes.with_site_words(("yuga", "elephant"), strangers)[0] == ("yoga", "elephant")


def test_an_order_that_the_neural_model_plainly_did_not_hear_is_no_candidate():
    free, near, far = ("but", "they", "can't", "last"), ("a", "large", "tea"), ("give", "me", "a", "tea")
    scores = {free: -5, near: -14, far: -27, (): -40}
    evidence = {words: Evidence(score, 0, 20, len(words)) for words, score in scores.items()}
    assert set(believable(evidence, free)) == {free, near, ()}
