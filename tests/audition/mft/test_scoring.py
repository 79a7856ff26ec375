import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from audition.features.network_input import DIMENSIONS
from audition.mft import network
from audition.mft.alignment import Chain
from audition.mft.gmm_hmm import GmmHmm
from audition.training.network_trainer import initial_network
from audition.training.tying import monophones

seeds = st.integers(0, 10_000).map(np.random.default_rng)


@given(seeds)
def test_masked_mixtures_are_equation_23(rng):
    weights, means, variances = rng.dirichlet([1] * 3, 4), rng.normal(size=(4, 5, 3)), rng.uniform(0.3, 2, (4, 5, 3))
    features, mask = rng.normal(size=(6, 5)), rng.random((6, 5)).round(1)
    scores = GmmHmm(monophones(), np.log(weights), means, variances).log_likelihoods(features, mask)
    for frame, state in itertools.product(range(6), range(4)):
        densities = norm.logpdf(features[frame, :, None], means[state], np.sqrt(variances[state]))
        assert scores[frame, state] == pytest.approx(np.log(weights[state] @ np.exp(mask[frame] @ densities)), abs=1e-3)


@given(seeds, st.integers(1, 9))
def test_the_network_streams_as_it_runs_whole(rng, steps):
    model, features = initial_network(rng, 16, 7), rng.standard_normal((60, DIMENSIONS), np.float32)
    stream, cuts = network.NetworkStream(model), range(steps * network.STRIDE, 60, steps * network.STRIDE)
    streamed = network.log_softmax(np.vstack([stream.push(part).logits for part in np.split(features, cuts)]))
    whole = network.log_posteriors(model, features)
    np.testing.assert_allclose(streamed[network.DELAY :], whole[: -network.DELAY], atol=1e-4)


@given(seeds)
def test_alignment_finds_the_pronunciation_and_pauses_that_were_spoken(rng):
    words = [[(1, 2), (3,)], [(4, 5)]]
    chain, tying = Chain.of(words), monophones()
    spoken = []
    for word in words:
        spoken += [0] * rng.integers(2) + Chain.of([[word[rng.integers(len(word))]]]).states(tying)[1:-1].tolist()
    spoken = np.repeat(spoken, rng.integers(1, 4, len(spoken)))
    scores = np.where(np.arange(tying.max() + 1) == spoken[:, None], 0.0, -20.0)
    score, path = chain.align(scores, chain.states(tying), pause_cost=0)
    assert (score, chain.states(tying)[path].tolist()) == (0, spoken.tolist())


def test_too_few_frames_cannot_be_aligned():
    chain = Chain.of([[(1, 2)]])
    assert chain.align(np.zeros((5, 200)), chain.states(monophones()))[0] == -np.inf
