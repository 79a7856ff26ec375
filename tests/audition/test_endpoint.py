import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from audition.endpoint import ending_pause, find_endpoint
from audition.features.analysis import BANDS, FRAME

chances, pauses, fades = st.floats(0, 1), st.integers(0, 300), st.floats(-10, 20)


def frames_at(*stretches, floor=-70):
    """From (frames, decibels) pairs."""
    levels = np.concatenate([np.full(count, float(level)) for count, level in stretches])
    frames = np.zeros(len(levels), FRAME)
    frames["power"], frames["noise"] = 10 ** (levels[:, None] / 10) / BANDS, 10 ** (floor / 10) / BANDS
    return frames


@given(chances, chances, pauses, fades)
def test_a_likelier_end_is_never_waited_for_longer(one, other, longest, fade):
    doubtful, likely = sorted([one, other])
    assert 20 <= ending_pause(likely, longest, fade) <= ending_pause(doubtful, longest, fade) <= 200


def test_the_pause_counts_from_where_the_voice_stops_not_from_its_dying_away():
    found = find_endpoint(np.array([[510, 650]]), frames_at((10, -70), (130, -25), (10, -55), (9, -70)), 500, 0.9)
    assert (found.voice_end, found.speech_end, found.plain) == (640, 650, True)


def test_a_voice_that_has_not_faded_and_one_that_has_paused_before_are_given_longer():
    def pause(speech, last_level):
        return find_endpoint(np.array(speech), frames_at((150, -25), (50, last_level)), 0, 0.9).pause

    assert pause([[0, 200]], -31) < pause([[0, 200]], -25) < pause([[0, 50], [100, 200]], -25)


def test_in_a_loud_hall_the_level_is_not_trusted():
    assert not find_endpoint(np.array([[0, 100]]), frames_at((100, -25), floor=-40), 0, 0.9).plain
