import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audition.features.analysis import Analyser, analyse, decibels
from audition.features.masks import MaskSettings, band_mask, feature_mask
from audition.features.msls import DELAY, Msls, deltas, msls
from audition.features.network_input import NetworkInput
from audition.units import HOP, RATE
from tests.speech import hiss, say, scene

SIGNAL = scene(0.6, say("a large latte"), 0.3, noise=-50)
FRAMES = analyse(SIGNAL)
cuts = st.lists(st.integers(1, len(FRAMES) - 1), max_size=6, unique=True).map(sorted)


def buzz(pitch):
    time = np.arange(RATE) / RATE
    return 0.05 * sum(np.sin(2 * np.pi * pitch * harmonic * time) / harmonic for harmonic in range(1, 12))


@given(cuts)
def test_any_split_of_the_signal_gives_the_same_frames(cuts):
    analyser = Analyser()
    streamed = np.concatenate([analyser.push(part) for part in np.split(SIGNAL, np.array(cuts, int) * HOP)])
    for field in ("fine", "power", "noise", "crossings"):
        np.testing.assert_allclose(streamed[field], FRAMES[field], rtol=1e-3)


@given(cuts)
def test_features_never_look_further_ahead_than_their_delay(cuts):
    stream, inputs, parts = Msls(MaskSettings()), NetworkInput(), np.split(FRAMES, cuts)
    streamed = np.vstack([stream.push(part)[0] for part in parts])
    np.testing.assert_allclose(streamed[DELAY:], msls(FRAMES, MaskSettings())[0][:-DELAY], atol=1e-4)
    np.testing.assert_allclose(np.vstack([inputs.push(p) for p in parts]), NetworkInput().push(FRAMES), atol=1e-4)


def test_gain_changes_no_feature():
    louder = analyse(SIGNAL * 8)
    features = msls(FRAMES, MaskSettings())[0]
    assert features.shape == (len(FRAMES), 27)
    np.testing.assert_allclose(msls(louder, MaskSettings())[0], features, atol=0.02)
    np.testing.assert_allclose(NetworkInput().push(louder), NetworkInput().push(FRAMES), atol=0.02)


def test_the_running_mean_takes_a_microphones_colour_away():
    long = scene(0.6, *[say("could I have a large latte with soy milk")] * 4)
    plain, dull = (msls(analyse(x), MaskSettings())[0][:, :13] for x in (long, np.convolve(long, [1, 0.9])[:-1]))
    difference = np.abs(plain - dull).mean(1)
    assert difference[-100:].mean() < 0.3 * difference[:50].mean()


@pytest.mark.parametrize("pitch", [120, 220, 330, 500])
def test_power_and_pitch_are_physical(pitch):
    frame = analyse(buzz(pitch))[50]
    assert 200 * 2 ** frame["pitch"] == pytest.approx(pitch, rel=0.03)
    assert decibels(frame["power"].sum()) == pytest.approx(decibels(buzz(pitch).var()), abs=2)


def test_the_noise_floor_stays_under_speech_and_follows_a_lasting_rise():
    floor = decibels(analyse(np.concatenate([SIGNAL, hiss(4, -30)]))["noise"].sum(1))
    assert floor[30 : len(FRAMES)] == pytest.approx(-50, abs=3)
    assert floor[-1] == pytest.approx(-30, abs=1.5)


def test_a_band_is_unreliable_where_noise_covers_it_during_speech():
    reliability = analyse(scene(1.0, buzz(150), noise=-55))["reliability"]
    assert reliability[130:160, :4].min() > 0.95
    assert reliability[130:160, -3:].mean() < 0.3
    assert reliability[50:90].mean() > 0.9


def test_deltas_are_slopes():
    np.testing.assert_allclose(deltas(np.arange(9.0)[:, None] * [3, -1]), [[3, -1]] * 5)


def test_masks_follow_the_papers_equations():
    reliability = np.array([[0.4, 0.5, 0.55, 0.9]], np.float32)
    soft = MaskSettings("soft", slope=40, threshold=0.5, static_weight=0.1, delta_weight=0.2)
    np.testing.assert_allclose(band_mask(reliability, soft), [[0, 0, 1 / (1 + np.exp(-2)), 1]], atol=1e-5)
    assert band_mask(reliability, MaskSettings("hard", threshold=0.5)).tolist() == [[0, 0, 1, 1]]
    gap = np.array([[1.0]] * 4 + [[0.0]] + [[1.0]] * 5, np.float32)
    static, delta, _ = feature_mask(gap, soft).T
    np.testing.assert_allclose(static, [0.1, 0.1, 0, 0.1, 0.1, 0.1], atol=1e-5)
    np.testing.assert_allclose(delta, [0, 0, 0.2, 0, 0, 0.2], atol=1e-5)
