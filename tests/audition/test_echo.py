import numpy as np
import pytest

from audition.echo import LAG, EchoCanceller
from audition.features.analysis import decibels
from audition.training.rooms import convolve, room_response
from audition.units import HOP, RATE
from tests.speech import hiss, say, scene

REPLY = say("One large latte with soy milk and two slices of carrot cake. That comes to nine pounds. Anything else?")
PLAYED = np.pad(REPLY, (RATE // 2, RATE))[: (len(REPLY) + RATE) // HOP * HOP]
LATE = slice(3 * RATE, 5 * RATE)


def echo_of(played, delay=0.04, seed=0):
    return 2 * convolve(played, np.pad(room_response(np.random.default_rng(seed), 0.4, 6), (int(delay * RATE), 0)))


def cancel(microphones, played=PLAYED, block=100 * RATE):
    canceller = EchoCanceller(microphones.shape[1])
    parts = [
        canceller.push(microphones[at : at + block], played[at : at + block]) for at in range(0, len(played), block)
    ]
    cleaned, flags = map(np.concatenate, zip(*parts, strict=True))
    return cleaned[LAG:], flags[LAG // HOP :]


def fall(before, after):
    return decibels(np.mean(before**2)) - decibels(np.mean(after**2))


@pytest.mark.parametrize("delay", [0.0, 0.04, 0.45])
def test_the_echo_falls_by_20_db_on_every_microphone_whatever_the_sound_cards_delay(delay):
    heard = np.stack([echo_of(PLAYED, delay, seed) for seed in range(2)], axis=1)
    cleaned, only_echo = cancel(heard)
    assert all(fall(heard[LATE, channel], cleaned[LATE, channel]) > 20 for channel in range(2))
    assert only_echo[LATE.start // HOP : LATE.stop // HOP].mean() > 0.95


def test_a_quieter_visitor_who_talks_over_it_comes_through():
    visitor = np.resize(scene(3.0, say("no, make that a small one please", "en-us+f3"), 9.0), len(PLAYED))
    cleaned, only_echo = cancel((echo_of(PLAYED) + visitor)[:, None])
    assert fall(visitor[LATE], cleaned[LATE, 0] - visitor[LATE]) > 13
    loud = np.abs(visitor[: len(cleaned)]).reshape(-1, HOP).mean(1) > 0.03
    assert only_echo[loud].mean() < 0.1


@pytest.mark.parametrize("step", [-0.01, 0.03])
def test_a_step_in_the_delay_lets_no_echo_through(step):
    before, after = np.split(echo_of(PLAYED), [3 * RATE])[0], np.split(echo_of(PLAYED, 0.04 + step), [3 * RATE])[1]
    cleaned, only_echo = cancel(np.concatenate([before, after])[:, None])
    loud = decibels(np.mean(cleaned.reshape(-1, HOP) ** 2, axis=1)) > -50
    assert np.sum(loud & ~only_echo) < 15


def test_a_silent_loudspeaker_leaves_the_samples_alone():
    heard = hiss(1, -30)[:, None]
    cleaned, only_echo = cancel(heard, np.zeros(RATE, np.float32))
    np.testing.assert_array_equal(cleaned, heard[:-LAG])
    assert not only_echo.any()


def test_small_blocks_give_what_one_large_block_gives():
    heard, played = echo_of(PLAYED)[: 2 * RATE, None], PLAYED[: 2 * RATE]
    for small, large in zip(cancel(heard, played, HOP), cancel(heard, played), strict=True):
        np.testing.assert_allclose(small, large, atol=1e-6)
