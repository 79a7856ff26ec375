import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.sound.clock import FrameResampler, Pairing


def resampled_tone(rate, hertz):
    tone = np.sin(2 * np.pi * hertz * np.arange(rate // 2) / rate).astype(np.float32)[:, None]
    resampler = FrameResampler(rate, 1)
    return np.concatenate([resampler.resample(frame) for frame in np.split(tone, 50)])[:, 0]


@pytest.mark.parametrize("rate", [8000, 44100, 48000, 96000])
def test_a_tone_comes_through_three_milliseconds_late(rate):
    hertz = 0.42 * min(rate, 16000)
    expected = np.sin(2 * np.pi * hertz * (np.arange(8000) / 16000 - 0.003))
    np.testing.assert_allclose(resampled_tone(rate, hertz)[160:], expected[160:], atol=0.02)


@pytest.mark.parametrize("hertz", [8500, 12000, 20000])
def test_what_is_too_high_does_not_fold_down(hertz):
    assert np.abs(resampled_tone(44100, hertz)[160:]).max() < 1e-3


def offsets(calls):
    """For each captured frame, how many frames earlier its partner was played. Frames hold their own number."""
    pairing, counts, found = Pairing(), {"in": 0, "out": 0}, []
    for call in calls:
        counts[call] += 1
        if call == "out":
            pairing.played(np.array([counts[call]]))
        else:
            pairing.captured([np.array([counts[call]])])
            while pair := pairing.take(1):
                found.append(int(pair[0][0] - pair[1][0]))
    return found, counts["in"] - len(found)


@given(st.lists(st.permutations(["in", "in", "out", "out"]), min_size=150, max_size=150))
def test_jitter_does_not_move_the_reference(rounds):
    found, waiting = offsets(["out"] + [call for calls in rounds for call in calls])
    assert set(found) == {0}
    assert waiting <= 1


def test_a_loudspeaker_that_starts_first_is_caught_up_with_at_once():
    found, _ = offsets(["out"] * 9 + ["out", "in"] * 10)
    assert found[-5:] == [-8] * 5


def test_a_dead_loudspeaker_does_not_stop_capture():
    assert offsets(["in"] * 500)[1] <= 20


def test_capture_catches_up_after_the_loudspeaker_drops_frames():
    assert offsets(["out", "in"] * 100 + ["in"] * 10 + ["out", "in"] * 200)[1] == 0


def test_the_reference_does_not_fall_behind_a_faster_loudspeaker():
    found, _ = offsets((["out", "in"] * 200 + ["out"]) * 20)
    assert found[-1] <= -15  # of the 20 frames that it gained, at most 5 are still waiting
