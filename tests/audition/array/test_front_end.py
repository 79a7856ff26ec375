"""The default pipeline in simulated rooms."""

from itertools import pairwise

import numpy as np
import pytest

from audition.array.array_front_end import STEP
from audition.array.spells import spells, talker_blocks
from audition.units import HOP, RATE
from tests.rooms import LINE, SQUARE, azimuths, front_end, image, likeness, listen, mixture, together, voice
from tests.speech import hiss, say


def test_a_talker_at_61_degrees_is_found_there_and_only_sounds_while_talking():
    [spell] = listen(mixture((1, image(voice(0), 61)), seconds=8))
    assert spell.heard[-1][1] == pytest.approx(61, abs=2)
    assert spell.heard[0][0] / RATE == pytest.approx(1, abs=0.15)
    assert spell.heard[-1][0] / RATE == pytest.approx(1 + len(voice(0)) / RATE, abs=0.3)


@pytest.mark.parametrize("gap", [60, 20, 10])
def test_three_at_once_each_get_their_own_voice(gap):
    scene = together(-gap, 0, gap)
    found = listen(scene)
    assert azimuths(found) == pytest.approx([-gap, 0, gap], abs=3)
    for n, spell in enumerate(found):
        own = voice(n), 1 + 0.2 * n
        assert likeness(spell.signal, spell.start, *own) > max(0.8, likeness(scene[:, 0], 0, *own) + 0.15)


def test_one_distant_talker_is_clearer_than_on_one_microphone():
    scene = mixture((1, image(voice(1), -30, metres=2.5, rt60=0.6)), noise=-36)
    [spell] = listen(scene)
    assert likeness(spell.signal, spell.start, voice(1), 1) > likeness(scene[:, 0], 0, voice(1), 1) + 0.05


def test_another_talker_does_not_sound_in_a_silent_one_s_stream():
    short = say("yes please")
    silent, _ = listen(mixture((1, image(short, -20)), (0.8, image(voice(1), 20))))
    assert silent.heard[-1][0] < 1.3 * RATE + len(short)


def test_the_wall_behind_the_kiosk_is_no_talker_and_a_child_below_is_one():
    scene = mixture((1, image(voice(0), 35, centre=(0.3, 3.4, 1.5), height=-0.6, rt60=0.5)))
    assert azimuths(listen(scene)) == pytest.approx([35], abs=4)


def test_a_fan_is_no_talker_and_hides_none():
    scene = mixture((0, 0.5 * image(hiss(9), 100)), (4, image(voice(1), -20)))
    assert azimuths(listen(scene)) == pytest.approx([-20], abs=3)


@pytest.mark.parametrize(("mics", "directions"), [(SQUARE, [-60, 20]), (LINE, [-30, 20]), (LINE[::3], [20])])
def test_small_arrays(mics, directions):
    assert azimuths(listen(together(*directions, mics=mics), mics)) == pytest.approx(directions, abs=6)


def test_the_mounting_angle_turns_and_the_sector_leaves_the_television_out():
    [spell] = listen(together(-60, 60), mounting_angle=90, sector=(-45, 45))
    assert spell.heard[-1][1] == pytest.approx(30, abs=3)
    assert likeness(spell.signal, spell.start, voice(0), 1) > 0.85


def test_someone_who_walks_while_talking_stays_one_talker():
    pieces = np.array_split(voice(1), 11)
    scene = mixture(*((1 + n * len(pieces[0]) / RATE, image(piece, 4 * n)) for n, piece in enumerate(pieces)))
    [spell] = listen(scene)
    assert [spell.heard[0][1], spell.heard[-1][1]] == pytest.approx([0, 40], abs=8)


def test_a_span_that_grows_is_continued_and_is_as_clear_as_one_refined_whole():
    scene, start, pause, end = together(-30, 30), 2 * RATE // 5, 3 * RATE, 4 * RATE
    growing = front_end()
    refine = min(growing.push(scene[: pause + RATE // 5]), key=lambda block: (-block.start, block.azimuth)).refine
    early = refine(start, pause)
    growing.push(scene[pause + RATE // 5 :])
    continued, [whole, _] = refine(start, end), listen(scene)
    assert len(continued) == end - start
    assert np.array_equal(continued[: len(early)], early)
    words = voice(0)[: end - RATE], 1
    assert likeness(continued, start, *words) > likeness(whole.signal, whole.start, *words) - 0.02


def test_while_several_talk_their_streams_lag_no_more_than_a_lone_talker_s():
    scene, hearing = together(-60, 0, 60), front_end()
    hearing.push(scene[: 35 * STEP])
    for now in range(36 * STEP, 44 * STEP, STEP):
        ends = [block.start + len(block.signal) for block in hearing.push(scene[now - STEP : now])]
        assert ends == [now - 4 * HOP] * 3


def test_a_press_that_locates_nobody_is_heard_on_one_microphone():
    scene, hearing = 0.01 * np.random.default_rng(0).standard_normal((4 * RATE, 8), np.float32), front_end()
    assert hearing.push(scene[: 2 * RATE]) + hearing.hold(True) + hearing.push(scene[2 * RATE :]) == []
    [block] = hearing.hold(False)
    assert (block.start, block.last) == (2 * RATE, True)
    assert np.array_equal(block.signal, scene[2 * RATE :, 0])


def test_a_press_is_heard_once_and_a_later_one_is_the_same_talker_s():
    scene, hearing = mixture((1, image(voice(0), 40)), seconds=10), front_end()
    hearing.hold(True)
    [talker] = {block.talker for block in hearing.push(scene[: 8 * RATE])}
    assert hearing.hold(False) + hearing.hold(True) + hearing.push(scene[8 * RATE :]) == []
    assert [block.talker for block in hearing.finish()] == [talker]


def test_five_at_once_are_a_crowd_and_three_are_not():
    assert any(block.crowded for block in talker_blocks(front_end(), [together(-120, -60, 0, 60, 120)]))
    assert not any(block.crowded for block in talker_blocks(front_end(), [together(-60, 0, 60)]))


@pytest.mark.parametrize("pipeline", ["default", "takahashi"])
def test_streams_are_contiguous_whatever_the_blocks(pipeline):
    scene = mixture((0, image(voice(0), 0)), (7, image(voice(1), 0)), (7, image(voice(2), 60)), seconds=9.03)
    whole, pieces = (
        list(talker_blocks(front_end(pipeline=pipeline), b)) for b in ([scene], np.array_split(scene, 301))
    )
    assert all(np.array_equal(one.signal, other.signal) for one, other in zip(whole, pieces, strict=True))
    for talker in (0, 1):
        blocks = [block for block in whole if block.talker == talker]
        assert all(len(block.signal) == HOP * len(block.sounding) for block in blocks)
        for block, following in pairwise(blocks):
            end = block.start + len(block.signal)
            assert following.start >= end if block.last else following.start == end
        assert blocks[-1].last
        assert blocks[-1].start + len(blocks[-1].signal) == len(scene)


@pytest.mark.parametrize("pipeline", ["default", "takahashi"])
@pytest.mark.parametrize("level", [0, 0.01])
def test_silence_and_hiss_hold_nobody(pipeline, level):
    scene = level * np.random.default_rng(0).standard_normal((3 * RATE, 8), np.float32)
    assert list(talker_blocks(front_end(pipeline=pipeline), [scene])) == []


@pytest.mark.parametrize("pipeline", ["default", "takahashi"])
def test_speech_between_digital_silences_stays_finite(pipeline):
    [spell] = listen(mixture((1, image(voice(0), 0)), noise=-1000, seconds=7), pipeline=pipeline)
    assert likeness(spell.signal, spell.start, voice(0), 1) > 0.85


def test_one_signal_on_every_channel_stays_finite():
    scene = mixture((1, image(voice(0), 0, mics=LINE)))[:, [0] * 4]
    [spell] = listen(scene, LINE)
    assert likeness(spell.signal, spell.start, voice(0), 1) > 0.8


@pytest.mark.parametrize("fault", [0, 1], ids=["silent", "roaring"])
def test_a_dead_microphone_is_dropped_and_reported(fault):
    scene, reports = together(-60, 0), []
    scene[:, 2] = fault * hiss(len(scene) / RATE + 1, -12)[: len(scene)]
    assert azimuths(listen(scene, report=reports.append)) == pytest.approx([-60, 0], abs=3)
    assert reports == ["The microphone on channel 2 is dead; listening with the other 7."]


def test_a_microphone_that_comes_back_is_used_again():
    scene, reports = mixture((1, image(voice(0), 0)), seconds=6), []
    scene[:RATE, 5] = 0
    listen(scene, report=reports.append)
    assert [report is None for report in reports] == [False, True]


def test_the_last_microphone_still_hears():
    scene = together(0, mics=SQUARE)
    scene[:, [0, 1, 3]] = 0
    [spell] = spells(front_end(SQUARE), [scene])
    assert np.array_equal(spell.signal, scene[spell.start :, 2])
