from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import butter, sosfilt

from audition.adaptation.acoustic import adapt_states, aligned
from audition.adaptation.mixtures import observed, towards
from audition.adaptation.rejectors import NOISE, adapt_paper, adapt_pooled
from audition.features.analysis import analyse
from audition.mft.gmm_hmm import SILENCE
from audition.mft.lexicon import Lexicon
from audition.models import load_models
from kiosk.paths import SHIPPED_MODELS
from tests.speech import say, scene


@pytest.fixture(scope="module")
def models():
    return load_models(SHIPPED_MODELS)


@given(st.integers(0, 300), st.floats(-5, 5))
def test_a_gaussian_moves_as_far_as_its_frames_outweigh_it(count, place):
    means, variances = np.array([[0.0], [100.0]]), np.ones((2, 1))
    seen = observed(np.full((count, 1), place), np.log([0.5, 0.5]), means, variances)
    moved, spread = towards(seen, means, variances, 20)
    assert moved[:, 0] == pytest.approx([place * count / (count + 20), 100])
    assert spread[0, 0] > 0
    assert spread[1, 0] == pytest.approx(1)


def descriptions_by_class(models):
    descriptions = models.rehearsal[:, : len(models.rejector.centre)]
    return descriptions, np.arange(len(descriptions)) * 5 // len(descriptions)


def test_a_shifted_class_is_learnt_and_those_without_labels_are_not_forgotten(models):
    known, classes = descriptions_by_class(models)
    rng = np.random.default_rng(0)
    hall = 0.7 * (known[classes == NOISE].mean(0) - known[classes == 0].mean(0))
    hall += known.std(0) * rng.normal(0, 0.5, len(hall))
    adults = known[classes == 0] + hall
    adapted = adapt_pooled(models.rejector, adults[:20], np.zeros(20, int), models.rehearsal[classes > 0])

    def accepted(rejector):
        return np.mean([rejector.verdict(description).accepted for description in adults[20:]])

    def right(rejector):
        return np.mean(rejector.class_scores(known[classes > 0]).argmax(1) == classes[classes > 0])

    assert accepted(models.rejector) <= 0.5
    assert accepted(adapted) >= 0.9
    assert right(adapted) >= right(models.rejector) - 0.03


def test_an_extra_class_gets_a_gaussian_of_its_own_and_is_rejected(models):
    known, classes = descriptions_by_class(models)
    odd = known[classes == 0] + known.std(0) * np.random.default_rng(0).normal(0, 1, known.shape[1])
    adapted = adapt_pooled(models.rejector, odd[:20], np.full(20, NOISE + 1), models.rehearsal)
    assert adapted.means.shape[1] == models.rejector.means.shape[1] + 1
    assert np.mean([models.rejector.verdict(description).accepted for description in odd[20:]]) > 0.7
    assert {adapted.verdict(description).sound for description in odd[20:]} == {"noise"}


def test_labelled_speech_no_longer_passes_for_distant(models):
    known, classes = descriptions_by_class(models)
    everyone_far = replace(models.rejector, distance=models.rejector.distance + np.eye(known.shape[1] + 1)[-1] * 50)
    adapted = adapt_pooled(everyone_far, known[classes < 2], classes[classes < 2], models.rehearsal)
    assert all(map(everyone_far.distant, known[classes < 2]))
    assert np.mean(list(map(adapted.distant, known[classes < 2]))) <= 0.06


def test_the_papers_mixtures_move_only_for_the_class_that_has_labels(models):
    shipped, frames = models.paper_rejector, [analyse(scene(say(text))) for text in ("mind the gap", "stand back")]
    adapted = adapt_paper(shipped, frames[:1], np.array([NOISE]))
    gains = adapted.class_scores(frames[1]) - shipped.class_scores(frames[1])
    assert gains[NOISE] > 0.1
    assert gains[:NOISE] == pytest.approx(0, abs=1e-3)


def test_the_recognisers_mixtures_come_to_fit_unheard_words_in_the_same_hall(models):
    microphone = butter(3, [400, 3000], "bandpass", fs=16000, output="sos")

    def heard(text):
        said = Lexicon().pronounce(text.split())
        return aligned(models, sosfilt(microphone, scene(0.3, say(text), 0.3)), [said[w] for w in text.split()])

    taught = ["where is the library", "when does the swimming pool open", "can i have a large coffee with sugar"]
    taught += ["thank you very much", "how far is the station from here", "is there a room for children to play"]
    adapted = adapt_states(models.mixtures, *map(np.concatenate, zip(*map(heard, taught * 2), strict=True)))
    features, states = heard("please show me the next bus")
    assert (states[:15] == SILENCE).all()

    def fit(mixtures):
        return mixtures.log_likelihoods(features, np.ones_like(features))[np.arange(len(states)), states].mean()

    assert fit(adapted) > fit(models.mixtures) + 2
    assert aligned(models, np.zeros(10, np.float32), [Lexicon().pronounce(["library"])["library"]]) is None
