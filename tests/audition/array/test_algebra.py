"""Spectra, history and gradients."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audition.array.ghdss import sharpness
from audition.array.history import LENGTH, History
from audition.array.stft import Analyser, Framing, Synthesiser, power


def gaussian(seed, *shape):
    return (np.random.default_rng(seed).standard_normal((*shape, 2)) @ [1, 1j]).astype(np.complex64)


@given(
    st.sampled_from([Framing(512, 160), Framing(1280, 320), Framing(1280, 640)]),
    st.lists(st.integers(1, 9), min_size=9, max_size=12),
)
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
