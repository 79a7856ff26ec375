"""Doubt, overheard talk and several talkers."""

import pytest

from dialogue.turn import EndVisit


def test_alternatives_that_mean_the_same_add_up(chat):
    visit = chat("coffee")
    reply = visit.hear(
        ("a mocha", 0.18), *((f"{opener} a latte", 0.16) for opener in ("", "um", "brew", "i want", "so"))
    )
    assert (visit.basket(), reply.asked) == ("1 latte", False)


@pytest.mark.parametrize(
    ("best", "other", "question", "answer", "basket"),
    [
        ("a latte with soy milk", "a latte with skim milk", "Soy or skim?", "skim", "1 latte, skim milk"),
        (
            "a latte with a lot of soy milk",
            "a latte with a lot of skim milk",
            "Soy or skim?",
            "skim milk please",
            "1 latte, a lot of skim milk",
        ),
        ("a large latte", "a large mocha", "Latte or mocha?", "the first one", "1 latte, large"),
        ("two lattes", "ten lattes", "Two or ten?", "ten", "10 latte"),
        ("a latte", "a large latte", "Did you say large?", "yes", "1 latte, large"),
        ("a small latte", "a large latte", "Small or large?", "medium", "1 latte, medium"),
        ("a latte", "a mocha", "Latte or mocha?", "neither", ""),
    ],
)
def test_a_doubtful_slot_gets_a_short_question(chat, best, other, question, answer, basket):
    visit = chat("coffee")
    reply = visit.hear((best, 0.55), (other, 0.4))
    assert (reply.text, reply.asked, reply.order) == (question, True, chat("coffee").say(best).order)
    assert visit.dialogue.expected_phrases(visit.visit)
    visit.say(answer)
    assert visit.basket() == basket


def test_an_incoherent_alternative_gives_way(chat):
    visit = chat("coffee")
    assert not visit.hear(("a medium large latte", 0.6), ("a medium roast latte", 0.35)).asked
    assert visit.basket() == "1 latte, medium roast"


def test_unlikely_words_are_asked_about_or_left(chat):
    visit = chat("coffee")
    assert not visit.hear(("a latte", 0.1)).order
    assert not visit.hear(("he left early", 0.6), ("a latte", 0.3)).order
    assert visit.hear(("a latte", 0.4)).text == "Did you say one latte?"
    assert visit.basket() == ""
    visit.say("yes")
    assert visit.basket() == "1 latte"


@pytest.mark.parametrize(
    "talk",
    [
        "he drank his coffee and left",
        "the coffee was cold by then",
        "she said i want a latte",
        "cats need milk",
        "then mike walks to coffee",
        "coffee in the morning is a beautiful thing",
        "i like coffee in the morning",
        "we had a large dog when i was small",
        "they went to the library on their way home",
        "tom likes swimming",
    ],
)
def test_overheard_talk_gets_silence(chat, talk):
    visit = chat("demo")
    reply = visit.say(talk, source="voice")
    assert (reply.text, reply.caption, reply.addressed, reply.understood) == (None, None, False, "no")
    assert visit.visit == visit.dialogue.start()


def test_unclear_words_are_not_called_off_the_menu(chat):
    reply = chat("coffee").hear(("can i get a [unclear] latte", 0.9))
    assert reply.text == "Sorry, I missed part of that. Would you like one latte?"
    assert (reply.asked, reply.caption) == (True, None)


@pytest.fixture
def pair(chat):
    visit = chat("coffee")
    visit.hear(("a latte", 1.0), talker=1, azimuth=35.0)
    assert visit.hear(("a mocha", 1.0), talker=2, azimuth=-35.0, after=0.5).text.startswith("On my right, one mocha.")
    return visit


def test_a_correction_goes_to_its_talkers_basket(pair):
    assert pair.hear(("make it large", 1.0), talker=1, azimuth=35.0).text.startswith("On my left,")
    assert (pair.basket(0), pair.basket(1)) == ("1 latte, large", "1 mocha")


@pytest.mark.parametrize(("azimuth", "words"), [(38.0, "a coffee"), (62.0, "and a coffee")])
def test_a_new_track_in_place_or_a_step_away_is_the_same_person(pair, azimuth, words):
    pair.hear((words, 1.0), talker=7, azimuth=azimuth)
    assert pair.basket(0) == "1 latte; 1 coffee"


def test_a_newcomer_or_someone_speaking_at_once_gets_a_basket(pair):
    pair.hear(("a coffee", 1.0), talker=3, azimuth=-25.0, after=0.5)
    pair.hear(("a coffee", 1.0), talker=4, azimuth=10.0)
    assert len(pair.visit.baskets()) == 4


def test_only_that_talkers_yes_places_and_the_other_goes_on(pair):
    pair.hear(("that's all", 1.0), talker=1, azimuth=35.0)
    pair.hear(("yes", 1.0), talker=2, azimuth=-35.0)
    pair.hear(("yes", 1.0), talker=5, azimuth=65.0)
    assert not pair.placed
    reply = pair.hear(("yes", 1.0), talker=1, azimuth=35.0)
    assert [basket.talker for basket in pair.placed] == [1]
    assert EndVisit() not in reply.effects
    assert pair.basket() == "1 mocha"


def test_together_joins_baskets_and_each_still_corrects_their_own(pair):
    pair.hear(("we're together", 1.0), talker=2, azimuth=-35.0)
    pair.hear(("make it small", 1.0), talker=1, azimuth=35.0)
    assert len(pair.visit.baskets()) == 1
    assert pair.basket() == "1 latte, small; 1 mocha"


def test_too_many_talkers_are_asked_to_take_turns(chat):
    reply = chat("coffee").hear(("a latte", 1.0), crowded=True)
    assert "One at a time" in reply.text
    assert not reply.order
