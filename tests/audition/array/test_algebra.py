"""The fast code against slow, obvious references."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audition.array.geometry import Geometry
from audition.array.ghdss import sharpness
from audition.array.history import LENGTH, History
from audition.array.kernels import best_matches, invert, quadratic_forms, weighted_covariances
from audition.array.mvdr import mvdr_weights
from audition.array.stft import Analyser, Framing, Synthesiser, power
from audition.array.wpe import dereverberate
from tests.rooms import CIRCLE

seeds, sizes = st.integers(0, 1000), st.integers(2, 9)


def gaussian(seed, *shape):
    return (np.random.default_rng(seed).standard_normal((*shape, 2)) @ [1, 1j]).astype(np.complex64)


@given(seeds, sizes)
def test_kernels_match_numpy(seed, microphones):
    spectra = gaussian(seed, 40, 3, microphones)
    weights = np.random.default_rng(seed).random((3, 2, 40), np.float32)
    sums = weighted_covariances(spectra, weights)
    assert np.allclose(sums, np.einsum("fkt,tfm,tfn->fkmn", weights, spectra, spectra.conj()), atol=1e-3)
    inverses, log_determinants = invert(sums, 0.0)
    assert np.allclose(inverses, np.linalg.inv(sums), atol=1e-5)
    assert np.allclose(log_determinants, np.linalg.slogdet(sums)[1], atol=1e-3)
    forms = np.einsum("tfm,fkmn,tfn->fkt", spectra.conj(), inverses, spectra).real
    assert np.allclose(quadratic_forms(spectra, inverses), forms, atol=1e-4)


@given(seeds, sizes)
def test_the_best_match_is_the_largest_projection(seed, microphones):
    templates, vectors, bins = gaussian(seed, 3, microphones, 20), gaussian(seed + 1, 5, microphones), np.arange(5) % 3
    best, fits = best_matches(vectors, bins, np.stack([templates.real, templates.imag], axis=1))
    expected = power(np.einsum("imd,im->id", templates[bins].conj(), vectors))
    assert best.tolist() == expected.argmax(axis=1).tolist()
    assert np.allclose(fits, expected.max(axis=1), rtol=1e-4)


@given(st.sampled_from([Framing(512, 160), Framing(1280, 320)]), st.lists(st.integers(1, 9), min_size=9, max_size=12))
def test_streamed_spectra_give_the_signal_back(framing, counts):
    signal = np.random.default_rng(0).standard_normal((sum(counts) * framing.hop, 1), np.float32)
    analyser, synthesiser = Analyser(framing, 1), Synthesiser(framing)
    blocks = np.split(signal, np.cumsum(counts)[:-1] * framing.hop)
    again = np.concatenate([synthesiser.push(analyser.push(block)[..., 0]) for block in blocks])
    assert np.allclose(again[framing.overlap :], signal[: -framing.overlap, 0], atol=1e-4)


def test_history_is_silent_outside_what_it_holds():
    history = History(1, 100)
    for _ in range(3):
        history.push(np.ones((LENGTH // 2, 1)))
    oldest = history.now - LENGTH
    assert history.between(oldest - 2, oldest + 2)[:, 0].tolist() == [0, 0, 1, 1]
    assert history.between(history.now - 2, history.now + 2)[:, 0].tolist() == [1, 1, 0, 0]


def test_the_ghdss_gradient_is_the_slope_of_its_cost():
    matrix, frame, nudge = (gaussian(n, *shape).astype(complex) for n, shape in enumerate([(3, 4), (4,), (3, 4)]))
    matrix, frame, nudge = 0.3 * matrix, 0.5 * frame, 1e-6 * nudge

    def cost(matrix):
        outputs = matrix @ frame
        error = np.outer(np.tanh(abs(outputs)) * outputs / abs(outputs), outputs.conj())
        return power(error - np.diag(np.diag(error))).sum()

    [value], [gradient] = sharpness((matrix @ frame)[None], frame[None])
    assert value == pytest.approx(cost(matrix))
    assert cost(matrix + nudge) - cost(matrix) == pytest.approx(np.vdot(gradient, nudge).real, rel=1e-3)


def test_a_beam_passes_its_talker_and_nulls_the_other():
    steering = Geometry(CIRCLE).steering(np.array([800.0, 3000]), [0, 20])
    talkers = steering[..., None] * steering[:, :, None].conj()
    covariances = np.concatenate([talkers, np.broadcast_to(1e-4 * np.eye(8), (2, 1, 8, 8))], axis=1)
    gains = np.einsum("fkm,fjm->fkj", mvdr_weights(covariances.astype(np.complex64), steering).conj(), steering)
    assert np.allclose(gains, np.eye(2), atol=0.01)


def test_wpe_removes_what_the_past_predicts():
    dry = gaussian(0, 2000, 2, 2) * np.exp(np.random.default_rng(0).standard_normal((2000, 2, 1))).astype(np.float32)
    wet, echo = dry.copy(), 0.3 * gaussian(1, 2, 2)
    for frame in range(3, len(wet)):
        wet[frame] += wet[frame - 3] @ echo
    assert power(dereverberate(wet, taps=3) - dry).sum() < 0.1 * power(wet - dry).sum()
