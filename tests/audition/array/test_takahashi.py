import numpy as np
import pytest

from audition.array.geometry import Geometry
from audition.array.ghdss import ghdss_update
from audition.array.gss import gss_update, separate
from audition.array.online_separation import BINS, Separated
from audition.array.post_filter import PostFilter, mmse_gain
from audition.array.stft import power
from audition.units import RATE
from tests.rooms import CIRCLE, azimuths, likeness, listen, together, voice


def test_music_finds_61_degrees_and_the_interval_reaches_back_before_the_first_word():
    [spell] = listen(together(61), pipeline="takahashi")
    assert spell.heard[-1][1] == pytest.approx(61, abs=2)
    assert spell.start < 0.7 * RATE


def test_three_at_30_degrees_are_separated():
    scene = together(-30, 0, 30)
    found = listen(scene, pipeline="takahashi")
    assert azimuths(found) == pytest.approx([-30, 0, 30], abs=4)
    for n, spell in enumerate(found):
        own = voice(n), 1 + 0.2 * n
        assert likeness(spell.signal, spell.start, *own) > likeness(scene[:, 0], 0, *own) + 0.1


@pytest.mark.parametrize("update", [gss_update, ghdss_update])
def test_adaptation_cuts_the_crosstalk_of_delay_and_sum_and_keeps_unit_gain(update):
    rng, steering = np.random.default_rng(0), Geometry(CIRCLE).steering(np.array([1000.0, 2000]), [0, 30])
    matrix = steering.conj() / 8
    before = np.abs(matrix @ steering.mT)
    for _ in range(400):
        sources = (rng.standard_normal((2, 2, 2)) @ [1, 1j]) * rng.exponential(size=(2, 2)) ** 2
        frame = np.einsum("fk,fkm->fm", sources, steering)
        matrix = update(matrix, steering, frame, separate(matrix, frame))
    after = np.abs(matrix @ steering.mT)
    assert np.allclose(after[:, [0, 1], [0, 1]], 1, atol=0.15)
    assert np.all(after[:, [0, 1], [1, 0]] < 0.4 * before[:, [0, 1], [1, 0]])


def test_the_mmse_gain_is_the_mean_amplitude_given_the_observation():
    prior, observed = 2.0, 1.5
    clean = np.linspace(-7, 7, 401)[:, None] + 1j * np.linspace(-7, 7, 401)
    posterior = np.exp(-power(clean) / prior - power(observed - clean))
    expected = np.average(np.abs(clean), weights=posterior) / observed
    assert mmse_gain(np.array(prior), np.array(observed**2)) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("noise", "leak", "passes", "reliable"),
    [(0.001, 0.001, 1, 1), (0.001, 1, 0, 0), (1, 0.001, 0, 1)],
    ids=["speech", "leak", "noise"],
)
def test_the_post_filter_removes_noise_and_leak_but_distrusts_only_leak(noise, leak, passes, reliable):
    spectra, ones = np.random.default_rng(0).standard_normal((50, BINS, 2)) @ [1, 1j] / 2**0.5, np.ones((50, BINS))
    output, reliability = PostFilter().push(Separated(spectra, noise * ones, leak * ones, 0))
    assert power(output).mean() == pytest.approx(passes, abs=0.15)
    assert reliability[:, 5:240].mean() == pytest.approx(reliable, abs=0.15)
