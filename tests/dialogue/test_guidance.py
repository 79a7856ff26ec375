import subprocess
import sys
from datetime import datetime

import pytest

from dialogue import taps
from dialogue.turn import AdjustVoice, AlertStaff, EndVisit


@pytest.mark.parametrize(
    ("conversation", "answer"),
    [
        ("where's the lavatory", "toilets"),
        ("could you get me a cab", "taxi"),
        ("can i get a library card", "library_card"),
        ("where can i get a coffee", "cafe_where"),
        ("where is the library > when does it close", "library_hours"),
        ("where is the pool > when does it close", "pool_hours"),
        ("when is the library open > what about the gym", "gym_hours"),
        ("where is the pool > is it free to park", "parking_price"),
        ("how fast can a cheetah run", None),
        ("what's the capital of spain", None),
    ],
)
def test_questions_match_by_meaning(chat, conversation, answer):
    assert chat("demo").say(conversation).answer == answer


def test_a_sites_own_answer_replaces_a_built_in_one(chat_on):
    visit = chat_on(answers="id,question,answer\nfarewell,goodbye,Mind the step.\nbus,where is the bus stop,Outside.\n")
    assert visit.say("stop").answer is None
    reply = visit.say("goodbye")
    assert (reply.text, reply.effects) == ("Mind the step.", (EndVisit(),))


def test_an_answer_brings_its_page_and_a_child_gets_a_childs_wording(chat):
    adult, child = (chat("demo").say("where is the library", child=flag) for flag in (False, True))
    assert "pictures/library.svg" in adult.page
    assert "cushions" in child.text
    assert "cushions" not in adult.text


def test_every_answer_can_be_tapped(chat):
    for answer in chat("demo").dialogue.site.answers:
        assert chat("demo").tap(taps.answer(answer)).answer == answer.id


def test_a_question_in_mid_order_is_answered_and_the_order_goes_on(chat):
    visit = chat("demo")
    reply = visit.say("a milkshake > where are the toilets")
    assert reply.answer == "toilets"
    assert reply.text.endswith("vanilla, chocolate or strawberry?")
    visit.say("vanilla")
    assert visit.basket() == "1 milkshake, vanilla, medium"


@pytest.mark.parametrize(
    ("now", "said"),
    [
        (datetime(2030, 6, 5, 12), "open until 9 pm"),
        (datetime(2030, 6, 7, 22), "closed now, and open tomorrow at 9 am"),
        (datetime(2030, 12, 25, 12), "closed now, and open on Friday at 8 am"),
    ],
)
def test_open_now(chat, now, said):
    visit = chat("demo")
    visit.now = now
    assert said in visit.say("are you open now").text


def test_a_dated_answer_overrides_on_its_days_only(chat_on):
    visit = chat_on(
        answers="id,question,answer,from,until\nusual,what is on,A.,,\nfair,what is on,B.,2030-06-01,2030-06-05\n"
    )
    assert visit.say("what is on").answer == "fair"
    visit.now = datetime(2030, 6, 6)
    assert visit.say("what is on").answer == "usual"


def test_close_answers_are_offered_and_picked(chat_on):
    visit = chat_on(answers="id,question,answer\nn,where is the north car park,N.\ns,where is the south car park,S.\n")
    reply = visit.say("where is the car park")
    assert (reply.answer, reply.asked, len(reply.choices)) == (None, True, 3)
    assert visit.say("south").answer == "s"


def test_words_alone_match_by_sound_over_the_alternatives(chat_on):
    visit = chat_on(answers="id,question,answer\nflowers,where is the flower show,A.\nloo,where are the toilets,B.\n")
    assert visit.hear(("wear is the flour show", 0.5), ("where is the floor show", 0.4)).answer == "flowers"
    assert visit.say("who invented the telephone").answer is None


def test_without_its_encoder_it_says_so_and_goes_by_words(site_folder, kiosk, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    folder = site_folder(answers="id,question,answer\nloo,where are the toilets,By the door.\n")
    (folder / "site.toml").write_text('name = "Test"\nsentence_encoder = "absent/encoder"\n')
    done = kiosk("ask", "--site", folder, stdin="where is the toilet\n")
    assert done.stdout == "By the door.\n"
    assert "words alone" in done.stderr


def test_a_site_without_answers_loads_no_model(site_folder):
    folder = site_folder(menu="group,name,price\nitem,tea,1\n")
    (folder / "site.toml").write_text('name = "Test"')
    script = f"""
import datetime, pathlib, sys
from dialogue import manager, site, turn
dialogue = manager.Dialogue(site.load_site(pathlib.Path({str(folder)!r})), pathlib.Path())
dialogue.step(dialogue.start(), turn.Words((("where is the moon", 1.0),), 0, datetime.datetime.now()))
print(*sys.modules)"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"onnxruntime", "onnx", "sklearn", "tokenizers"} & set(loaded)


@pytest.mark.parametrize(
    "call",
    ["HELP HELP", "get a person", "i can't find my mummy", "i've lost my little boy", "can i speak to someone please"],
)
def test_a_call_for_help_alerts_the_staff(chat, call):
    reply = chat("demo").say(call, source="voice")
    assert reply.effects == (AlertStaff(call),)
    assert "next to me" in reply.text


@pytest.mark.parametrize("question", ["can someone help with my homework", "i've lost my keys", "can you help me"])
def test_other_needs_alert_nobody(chat, question):
    assert not chat("demo").say(question).effects


@pytest.mark.parametrize(
    ("words", "effect"),
    [
        ("louder please", AdjustVoice("louder")),
        ("could you slow down", AdjustVoice("slower")),
        ("stop", AdjustVoice("stop")),
        ("bye", EndVisit()),
    ],
)
def test_commands(chat, words, effect):
    assert chat("demo").say(words).effects == (effect,)


def test_say_that_again_repeats_the_words_and_not_the_order(chat):
    visit = chat("cafe")
    first, again = visit.say("a tea"), visit.say("say that again")
    assert (again.text, again.order, visit.basket()) == (first.text, (), "1 tea")


def test_the_third_misunderstanding_offers_touch_and_no_word_is_spoken_back(chat):
    visit = chat("cafe")
    replies = [visit.say("can i get a fucking zebra") for _ in range(3)]
    assert [reply.offer_touch for reply in replies] == [False, False, True]
    assert not any("zebra" in reply.text for reply in replies)
    assert replies[0].caption == "can i get a ******* zebra"


def test_built_in_phrases_can_be_edited(chat_on):
    visit = chat_on(phrases="id,question,answer\ngreeting,howdy,Welcome to {name}!\nunknown,,No idea.\n")
    assert [visit.say(text).text for text in ("howdy", "hello", "who won")] == ["Welcome to Test!"] * 2 + ["No idea."]


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("It's $3.50, or $1, or $0.05.", "It's three dollars fifty, or one dollar, or five cents."),
        ("Open 9:05-17:30.", "Open nine oh five to five thirty PM."),
        ("At 12 pm on 3 May.", "At noon on the third of May."),
        ("Ring 555-0142.", "Ring five five five, zero one four two."),
        ("In Cholmondeley Room 101, since 1990-2020.", "In chumley Room 101, since 1990-2020."),
    ],
)
def test_speech_is_natural(chat_on, written, spoken):
    visit = chat_on(
        answers=f'id,question,answer\na,tell me,"{written}"\n', pronunciations="Word,Say it as\nCholmondeley,chumley\n"
    )
    reply = visit.say("tell me")
    assert (reply.text, reply.speech) == (written, spoken)
    assert visit.dialogue.grammar().pronunciations == {"cholmondeley": "chumley"}
