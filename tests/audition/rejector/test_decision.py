import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.mixture import GaussianMixture

from audition.heard import Sound
from audition.rejector.classes import VALID, decide, mixture_scores
from audition.rejector.paper import between_silences

seeds = st.integers(0, 10_000).map(np.random.default_rng)


def test_mixture_scores_are_scikit_learns():
    frames = np.random.default_rng(0).normal(size=(200, 3))
    model = GaussianMixture(4, covariance_type="diag", random_state=0).fit(frames)
    scores = mixture_scores(frames, np.log(model.weights_)[None], model.means_[None], model.covariances_[None])
    np.testing.assert_allclose(scores[:, 0], model.score_samples(frames))


@given(seeds, st.integers(1, 8))
def test_the_silences_take_the_best_head_and_tail(rng, length):
    head, body, tail = rng.normal(size=(3, length))
    totals = [
        head[:a].sum() + body[a:b].sum() + tail[b:].sum() for a in range(length) for b in range(a + 1, length + 1)
    ]
    assert between_silences(head, body, tail) == pytest.approx(max(totals))


@given(seeds, st.floats(-2, 2))
def test_the_best_valid_class_stands_against_the_best_invalid_one(rng, threshold):
    scores = rng.normal(size=5)
    verdict = decide(scores, threshold)
    assert verdict.speech_score == pytest.approx(max(scores[:2]) - max(scores[2:]) - threshold)
    assert verdict.accepted == (verdict.speech_score > 0) == (verdict.sound in VALID)
    assert decide(scores, 0).sound == list(Sound)[scores.argmax()]
