"""Things people do in front of one microphone."""

import numpy as np
import pytest

from audition.ear import Ear
from audition.heard import Guessed, Heard, Opened, Rejection, Sound, Speaking
from audition.talkers import OneMicrophone
from audition.training.rooms import convolve, room_response
from audition.units import RATE
from tests.speech import hiss, knock, say, scene

ORDER = "can i have a large orange juice"


@pytest.fixture
def listen(hearing_with):
    def listen(signal, playback=None, block=480, prepare=None, **choices):
        """Each event with the second at which it came."""
        ear, events = Ear(hearing_with(**choices), OneMicrophone()), []
        for start in range(0, len(signal), block):
            if prepare:
                prepare(ear, start / RATE)
            played = None if playback is None else playback[start : start + block]
            events += [((start + block) / RATE, e) for e in ear.push(signal[start : start + block, None], played)]
        return events + [(len(signal) / RATE, event) for event in ear.finish()]

    return listen


def heard(events):
    return [event for _, event in events if isinstance(event, Heard)]


def texts(events):
    return [entry.hypotheses[0].text for entry in heard(events) if not entry.rejection]


def times(events, kind):
    return [at for at, event in events if isinstance(event, kind)]


def seconds(signal):
    return len(signal) / RATE


@pytest.mark.parametrize("recognizer", ["auto", "mft", "neural"])
def test_an_order_is_heard_with_its_times_and_its_audio(listen, recognizer):
    signal = scene(1.0, say(ORDER), 1.5)
    events = listen(signal, recognizer=recognizer)
    assert [type(event) for _, event in events] == [Opened, Speaking, Guessed, Heard]
    [entry] = heard(events)
    assert texts(events) == [ORDER]
    assert 0.5 < sum(hypothesis.confidence for hypothesis in entry.hypotheses) <= 1 + 1e-9
    assert (entry.start / RATE, entry.end / RATE) == pytest.approx((1, 1 + seconds(say(ORDER))), abs=0.3)
    assert entry.audio_start < RATE - 1600
    np.testing.assert_array_equal(entry.audio, signal[entry.audio_start :][: len(entry.audio)])


def test_the_size_of_the_blocks_changes_nothing(listen):
    signal = scene(1.0, knock(), 1.0, say(ORDER), 1.0)
    small, large = (heard(listen(signal, block=block, recognizer="mft")) for block in (137, len(signal)))
    assert [(e.start, e.end, e.rejection) for e in small] == [(e.start, e.end, e.rejection) for e in large]
    assert len(small) == 2


@pytest.mark.parametrize("word", ["yes", "no"])
def test_a_bare_word_is_heard(listen, word):
    assert texts(listen(scene(1.0, say(word), 1.0))) == [word]


def test_other_talk_is_not_forced_into_an_order(listen):
    [text] = texts(listen(scene(1.0, say("my brother lives in a very small house near the river"), 2.0)))
    assert "house" in text.split()
    assert "can i have" not in text


def test_a_name_that_the_neural_model_has_not_met_is_spelt_as_the_site_spells_it(listen):
    assert texts(listen(scene(1.0, say("can i have a bratwurst"), 1.5))) == ["can i have a bratwurst"]


@pytest.mark.parametrize("rejector", ["auto", "network"])
def test_a_knock_is_logged_as_noise_and_stops_no_reply(listen, rejector):
    events = listen(scene(1.0, knock(), 1.5), rejector=rejector)
    [entry] = heard(events)
    assert (entry.verdict.sound, entry.rejection, entry.hypotheses) == (Sound.NOISE, Rejection.NOISE, ())
    assert not times(events, Speaking)


def test_steady_noise_and_digital_silence_trigger_nothing(listen):
    assert not listen(hiss(5, -30))
    assert not listen(np.zeros(2 * RATE, np.float32))


def test_a_noise_that_starts_and_stays_soon_becomes_the_floor(listen):
    events = listen(np.concatenate([hiss(1), scene(6.0, say(ORDER), 1.5, noise=-42)]))
    assert times(events, Heard)[0] < 5
    assert texts(events) == [ORDER]


def test_a_television_is_given_up_on_and_a_louder_visitor_is_still_heard(listen):
    programme = np.resize(
        say("and now the weather for the north of the country where it will rain", "en-gb"), 26 * RATE
    )
    signal = scene(1.0, 0.15 * programme) + np.resize(scene(20.0, say(ORDER), 9.0), 27 * RATE)
    events = listen(signal, block=4800)
    assert heard(events)[0].rejection == Rejection.ENDLESS
    assert times(events, Heard)[0] < 17
    assert texts(events) == [ORDER]


def test_a_finished_sentence_ends_the_turn_early_and_an_unfinished_one_is_waited_for(listen):
    whole = say("can i have a coffee with sugar")
    assert times(listen(scene(1.0, whole, 2.0)), Heard)[0] - 1 - seconds(whole) < 0.4
    events = listen(scene(1.0, say("can i have a large"), 0.9, say("orange juice"), 1.5))
    assert (texts(events), len(heard(events))) == ([ORDER], 1)


def test_an_input_is_recognised_during_its_last_pause_and_afresh_if_the_voice_returns(listen):
    signal = scene(1.0, say("can i have a coffee"), 0.27, say("with sugar"), 1.5)
    events = listen(signal, block=160)
    early, late = (event.heard for _, event in events if isinstance(event, Guessed))
    assert (early.hypotheses[0].text, texts(events)) == ("can i have a coffee", ["can i have a coffee with sugar"])
    assert heard(events)[0].id == late.id
    assert times(events, Guessed)[-1] < times(events, Heard)[0] - 0.05


def test_a_silent_loudspeaker_delays_nothing(listen):
    signal = scene(2.0, say(ORDER), 1.0)
    alone, beside = (listen(signal, played, 160, recognizer="mft") for played in (None, np.zeros_like(signal)))
    assert times(alone, Heard) == times(beside, Heard)
    np.testing.assert_array_equal(heard(alone)[0].audio, heard(beside)[0].audio)


def test_an_afterthought_replaces_the_input_and_holds_the_whole(listen):
    events = listen(scene(1.0, say("can i have a coffee"), 1.0, say("with sugar"), 1.5))
    first, second = heard(events)
    assert texts(events) == ["can i have a coffee", "can i have a coffee with sugar"]
    assert (first.replaces, second.replaces, second.start) == (None, first.id, first.start)


def test_neither_a_knock_nor_a_later_sentence_is_an_afterthought(listen):
    events = listen(scene(1.0, say(ORDER), 0.9, knock(), 2.0, say("yes"), 1.0))
    assert texts(events) == [ORDER, "yes"]
    assert [entry.replaces for entry in heard(events)] == [None] * 3


def test_the_end_of_the_stream_closes_the_input(listen):
    assert texts(listen(scene(1.0, say(ORDER)))) == [ORDER]


def test_a_recording_may_begin_with_the_first_word(listen):
    assert texts(listen(say("where is the library"))) == ["where is the library"]


def test_hold_to_talk_waits_for_the_release(listen):
    events = listen(scene(1.0, say(ORDER), 4.0), prepare=lambda ear, at: ear.hold(0.5 < at < 5.5))
    assert texts(events) == [ORDER]
    assert times(events, Heard)[0] == pytest.approx(5.6, abs=0.2)


@pytest.mark.parametrize(("gain", "flaw"), [(1, None), (0.04, "too quiet"), (25, "clipped")])
def test_a_bad_level_is_noted(listen, gain, flaw):
    assert heard(listen(scene(1.0, gain * say(ORDER), 1.5, noise=-85).clip(-1, 1), recognizer="mft"))[0].flaw == flaw


@pytest.mark.parametrize(("direct_to_reverberant", "distant"), [(12, False), (-6, True)])
def test_distance_is_heard_in_the_reverberation(listen, direct_to_reverberant, distant):
    room = room_response(np.random.default_rng(0), 0.7, direct_to_reverberant)
    assert heard(listen(scene(1.0, convolve(np.pad(say(ORDER), (0, RATE)), room), 1.0)))[0].distant == distant


def test_its_own_voice_is_not_heard_but_someone_who_talks_over_it_is(listen):
    reply = say("One large coffee with cream and a cheese sandwich. Can I have a yes or a no? Anything else?", "en-gb")
    played = np.pad(np.concatenate([reply, reply]), (RATE, RATE))
    echo = scene(2 * convolve(played, np.pad(room_response(np.random.default_rng(0), 0.4, 8), (1600, 0))))
    assert not times(listen(echo, played), Speaking)
    events = listen(echo + np.resize(scene(6.0, say(ORDER), 20.0), len(echo)), played)
    assert texts(events) == [ORDER]
    assert 6 < times(events, Speaking)[0] < 6.5
