import pytest

from audition.array.tracker import Bearing, Tracker
from audition.units import HOP, RATE


def follow(*turns):
    """Each turn is (azimuth, seconds), one after another; None is a pause."""
    tracker, now, tracks = Tracker(), 0, []
    for azimuth, seconds in turns:
        for _ in range(round(seconds * 100)):
            now += HOP
            tracks = tracker.update([] if azimuth is None else [Bearing(now, azimuth, 2, 0.5)], now)
    return {track.talker: round(track.azimuth) for track in tracks}, tracks


def test_a_talker_keeps_their_identity_over_a_pause_and_begins_a_new_spell():
    talkers, [track] = follow((30, 1), (None, 10), (32, 2))
    assert talkers == {0: 32}
    assert track.since == pytest.approx(11 * RATE, abs=RATE / 10)


def test_a_step_aside_is_the_same_talker():
    assert follow((30, 1), (None, 3), (42, 1))[0] == {0: 42}


def test_neighbours_who_take_turns_are_two():
    assert follow((30, 0.3), (40, 0.3), (30, 0.3))[0] == {0: 30, 1: 40}


def test_a_walk_across_the_back_is_followed():
    talkers, _ = follow(*((150 + n, 0.04) for n in range(60)), (-150, 2))
    assert talkers == {0: -150}


def test_stray_bearings_beside_a_talker_are_nobody():
    assert follow((0, 1), (120, 0.03), (0, 1), (-70, 0.03))[0] == {0: 0}


def test_someone_long_gone_is_forgotten():
    assert follow((30, 1), (None, 125), (30, 1))[0] == {1: 30}
