from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import fftconvolve

from audition.array.geometry import Geometry
from audition.array.gomez.room_model import Spot
from audition.array.sweep import impulse_responses, reverberation_time, sweep
from audition.array.wiring import Wiring, check_wiring
from audition.errors import AuditionError
from audition.units import RATE
from tests.rooms import CIRCLE, LINE, SQUARE, mixture, swept


@cache
def measured(mics=CIRCLE):
    return {Spot(1, azimuth): impulse_responses(swept(azimuth, mics=mics), "it") for azimuth in (-60, 0, 20)}


@pytest.mark.parametrize("rt60", [0.2, 0.6, 1.5])
def test_the_sweep_measures_the_reverberation_time(rt60):
    time = np.arange(2 * RATE)[:, None] / RATE
    room = 0.004 * np.random.default_rng(0).standard_normal((len(time), 2)) * 1000 ** (-time / rt60)
    room[0] = 0.3
    recording = mixture((1.3, fftconvolve(sweep()[:, None], room, axes=0)), noise=-50)
    assert reverberation_time(impulse_responses(recording, "it")) == pytest.approx(rt60, rel=0.1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda x: 0 * x, "not heard"),
        (lambda x: x[:100], "not heard"),
        (lambda x: x[: 3 * RATE], "not heard"),
        (lambda x: np.random.default_rng(0).permutation(x), "not heard"),
        (lambda x: np.pad(sweep()[:, None], ((RATE, RATE), (0, 0))), "loopback"),
        (lambda x: (50 * x).clip(-1, 1), "clipped"),
    ],
)
def test_a_spoilt_recording_is_refused(spoil, cause):
    with pytest.raises(AuditionError, match=f"a.wav: .*{cause}"):
        impulse_responses(spoil(swept(0)), "a.wav")


@pytest.mark.parametrize("mics", [CIRCLE, SQUARE])
def test_right_wiring_is_left_alone_and_a_turned_array_is_noticed(mics):
    assert check_wiring(Geometry(mics), measured(mics)) == Wiring(
        (), tuple(range(len(mics))), pytest.approx(0, abs=2), True
    )
    assert check_wiring(Geometry(mics, 90), measured(mics)).turned == pytest.approx(-90, abs=2)


@settings(max_examples=12)
@given(st.sampled_from([CIRCLE, SQUARE]), st.data())
def test_any_two_swapped_channels_are_found(mics, data):
    order = list(range(len(mics)))
    one, other = data.draw(st.permutations(order))[:2]
    order[one], order[other] = other, one
    wiring = check_wiring(Geometry(mics), {spot: response[:, order] for spot, response in measured(mics).items()})
    assert wiring.order == tuple(order)


def test_a_microphone_that_only_hisses_is_dead():
    recording = swept(0)
    recording[:, 3] = 0.2 * np.random.default_rng(0).standard_normal(len(recording))
    assert check_wiring(Geometry(CIRCLE), {Spot(1, 0): impulse_responses(recording, "it")}).dead == (3,)


def test_another_array_s_file_does_not_fit():
    assert not check_wiring(Geometry(LINE), measured(SQUARE)).fits
