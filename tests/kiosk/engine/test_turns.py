"""Which inputs get a reply, and what the loudspeaker does meanwhile."""

import pytest

from audition.heard import Guessed, Opened, Rejection
from kiosk.engine.conversation import DISTANT_TALK
from kiosk.events import ActivityChanged, Replied, SiteChanged, VisitEnded
from tests.kiosk.engine.rig import ANSWERS, content_of

TOILETS = "The toilets are behind the stairs."


def test_a_question_is_logged_shown_and_spoken(rig):
    row = rig.say("where are the toilets")
    assert (row.accepted, row.answer, row.reply, row.sound) == (True, "toilets", TOILETS, "adult")
    assert (rig.database.folder / row.audio).is_file()
    assert [event.reply.text for event in rig.shown(Replied)] == rig.hear_out() == [TOILETS]
    assert [event.activity for event in rig.shown(ActivityChanged)] == ["listening", "speaking", "idle"]


def test_a_guess_only_gets_the_voice_ready(rig):
    rig.begin()
    rig.push(Guessed(rig.heard("a latte")), Guessed(rig.heard("where are the toilets")))
    assert rig.speaker.prepared[1:] == [TOILETS]
    assert rig.rows == rig.hear_out() == rig.shown(Replied) == []
    rig.end("where are the toilets")
    assert rig.basket() == []


def test_a_rejected_input_gets_silence_and_a_reason(rig):
    row = rig.say("a latte", rejection=Rejection.LAUGHTER)
    assert (row.accepted, row.reason, row.reply, row.order) == (False, "sounded like laughter", None, ())
    assert rig.hear_out() == rig.shown(Replied) == []


def test_speech_pauses_the_reply_and_a_false_stop_resumes_it(rig):
    rig.say("where are the toilets")
    rig.push(Opened(0, rig.engine.clock))
    assert rig.speaker.saying, "a mere sound stopped the reply"
    rig.begin()
    assert not rig.speaker.saying
    rig.end(None, rejection=Rejection.COUGHING)
    assert rig.hear_out() == [TOILETS]


def test_talking_over_a_reply_replaces_it(rig):
    rig.say("where are the toilets")
    rig.say("when does the library open")
    assert rig.hear_out() == ["The library opens at nine."]


def test_a_crowd_cannot_hold_a_reply_back_for_ever(rig):
    rig.begin(talker=1)
    rig.say("where are the toilets")
    assert not rig.speaker.saying
    rig.wait(12)
    assert rig.speaker.saying


def test_three_talkers_are_answered_in_turn_once_all_have_finished(rig):
    for talker in range(3):
        rig.begin(talker)
    for talker, item in enumerate(["latte", "muffin", "sandwich"]):
        assert not rig.speaker.saying
        rig.end(f"a {item}", talker, azimuth=40.0 * (talker - 1))
    first, second, third = rig.hear_out()
    assert ("latte" in first, "muffin" in second, "sandwich" in third) == (True, True, True)
    faced = [event.azimuth for event in rig.shown(ActivityChanged) if event.activity == "speaking"]
    assert faced == [-40, 0, 40]


@pytest.mark.parametrize("text", ["a large latte", "where are the toilets", "somebody help"])
def test_distance_does_not_veto_what_is_sure(rig, text):
    row = rig.say(text, distant=True)
    assert row.accepted
    assert rig.hear_out()


@pytest.mark.parametrize("text", ["where can i buy a parachute", "hello", "yes", "cancel my order"])
def test_other_distant_talk_changes_nothing(rig, text):
    rig.say("a latte")
    rig.say("that's all")
    rig.hear_out()
    row = rig.say(text, distant=True, flaw="too quiet")
    assert (row.accepted, row.reason, row.reply, row.answer) == (False, DISTANT_TALK, None, None)
    assert rig.hear_out() == rig.board.orders() == []
    assert rig.basket() == ["1 latte"]


def test_who_orders_from_afar_can_confirm_from_there(rig):
    for text in ("a latte", "that's all", "yes"):
        rig.say(text, distant=True)
    assert len(rig.board.orders()) == 1


def test_a_near_question_that_is_not_covered_is_declined(rig):
    row = rig.say("where can i buy a parachute")
    assert (row.accepted, row.answer) == (True, None)
    assert "Sorry" in rig.hear_out()[0]


@pytest.mark.parametrize("flaw", ["too quiet", "clipped"])
def test_flawed_speech_gets_a_hint_only_if_it_was_not_understood(rig, flaw):
    assert rig.say("where are the toilets", flaw=flaw).reply == TOILETS
    assert rig.say("wear of a toy let", flaw=flaw).reply == rig.engine.content.dialogue.hint(flaw).text


def test_the_ear_is_told_what_answers_to_expect(rig):
    rig.say("a latte")
    rig.say("that's all")
    assert "yes" in rig.ear.expected


def test_the_voice_is_adjusted_until_the_visit_ends(rig):
    rig.say("louder")
    rig.say("slow down")
    rig.say("where are the toilets")
    _, speed, volume = rig.speaker.saying
    assert speed < 1 < volume
    rig.engine.end_visit()
    assert not rig.speaker.saying
    rig.say("where are the toilets")
    assert rig.speaker.saying == (TOILETS, 1, 1)


def test_stop_ends_the_reply(rig):
    rig.say("where are the toilets", talker=1)
    rig.say("stop")
    assert rig.hear_out() == []


def test_noise_and_distant_talk_do_not_prolong_a_visit(rig):
    first = rig.say("a latte")
    said = []
    while not rig.shown(VisitEnded):
        assert rig.engine.clock < 16000 * 180
        said += rig.hear_out()
        rig.push(Opened(1, rig.engine.clock))  # one of the two is always open
        rig.end("hello", talker=2, distant=True)
        rig.wait(2)
        rig.push(Opened(2, rig.engine.clock))
        rig.end(None, talker=1, rejection=Rejection.NOISE)
        rig.wait(2)
    assert "Are you still there?" in said
    assert rig.basket() == []
    assert rig.rows[-1].visit_id != first.visit_id


def test_browsing_the_screen_keeps_the_visit(rig):
    rig.say("a latte")
    rig.hear_out()
    for _ in range(30):
        rig.engine.touch()
        rig.wait(4)
    assert rig.hear_out() == []
    assert rig.basket() == ["1 latte"]


def test_an_edit_applies_between_utterances_and_keeps_the_basket(rig):
    before = rig.say("a latte")
    (rig.site / "answers.csv").write_text(ANSWERS.replace("behind the stairs", "upstairs"))
    rig.begin()
    rig.engine.use(content_of(rig.site))
    rig.wait(1)
    assert rig.end("where are the toilets").reply.startswith(TOILETS)
    assert len(rig.shown(SiteChanged)) == 1
    after = rig.say("where are the toilets")
    assert after.reply.startswith("The toilets are upstairs.")
    assert after.content_version != before.content_version
    assert rig.basket() == ["1 latte"]
