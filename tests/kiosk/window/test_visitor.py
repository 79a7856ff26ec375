import os
import subprocess
import sys
import threading
import time
from datetime import datetime, timedelta
from decimal import Decimal

import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest

from benchmarks.finger import buttons, press, settle
from dialogue.site import load_site
from dialogue.turn import AdjustVoice, AlertStaff, Choice, PlaceOrder, Reply
from kiosk.events import ActivityChanged, Availability, Levels, Notice, Replied, SiteChanged, Sleep, Stopped
from kiosk.settings import KioskSettings
from kiosk.window.button import Button
from kiosk.window.page import Page, QrCode
from kiosk.window.text import Label, Paragraph
from kiosk.window.visitor import ABANDONED, LINGER, SUGGESTION_TURN, VisitorWindow

both_ways_up = pytest.mark.parametrize("size", [(960, 540), (540, 960)])


def words(widget):
    return [
        part.text() for kind in (Label, Paragraph, Button) for part in widget.findChildren(kind) if part.isVisible()
    ]


def said(window):
    return window.view.stage.bubble.said


def tap(window, *labels):
    for label in labels:
        press(window, label)


def wait(window, seconds):
    window.tick(time.monotonic() + seconds)
    settle()


def placed(engine):
    return [effect.basket for effect in engine.effects if isinstance(effect, PlaceOrder)]


@both_ways_up
def test_a_whole_order_by_touch(window, engine):
    tap(window, "Menu", "Drinks", "Latte", "Small", "Large", "Hazelnut syrup", "Cinnamon", "One more")
    assert {"Add · £8.00", "Contains milk, nuts."} <= set(words(window))
    tap(window, "Add ·", "Add more", "Food", "Fish & chips")
    assert "Ask the staff about allergens." in words(window)
    tap(window, "Add ·", "Add more", "I have an allergy", "Nuts")
    assert {"Total £17.00", "Allergy: nuts"} <= set(words(window))
    tap(window, "That's all")
    assert not placed(engine)
    tap(window, "Yes")
    (basket,) = placed(engine)
    assert [(line.quantity, line.item, line.options) for line in basket.lines] == [
        (2, "latte", {"size": "large", "extras": "hazelnut syrup, cinnamon"}),
        (1, "fish & chips", {"sides": "mushy peas, vinegar"}),
    ]
    assert (basket.total, basket.allergies) == (Decimal("17.00"), ("nuts",))
    assert {"Your order number", "1", "Total £17.00"} <= set(words(window))
    assert not buttons(window, "My order")[0].isEnabled()
    engine.say("hello")
    assert "Your order number" not in words(window)


def test_a_required_option_is_asked_for_with_buttons(window):
    tap(window, "Menu", "Drinks", "Tea", "Add ·", "Large")
    assert "Total £2.50" in words(window)


def test_default_extras_can_be_left_out_of_one_line(window, engine):
    tap(window, "Menu", "Food", "Fish", "Add ·", "Add more", "Food", "Fish", "Mushy peas", "Vinegar", "Add · £8.50")
    tap(window, "That's all", "Yes")
    assert [(line.without, line.price) for line in placed(engine)[0].lines] == [
        ((), Decimal("9.00")),
        (("mushy peas", "vinegar"), Decimal("8.50")),
    ]


def test_lines_are_changed_and_removed_in_the_basket(window, engine):
    engine.say("a small tea")
    tap(window, "One more")
    assert "Total £4.00" in words(window)
    tap(window, "Undo")
    assert "Total £2.00" in words(window)
    tap(window, "Remove")
    assert "Your order" not in words(window)


@both_ways_up
def test_three_baskets_stand_as_their_talkers_do(window, engine):
    for talker, (order, azimuth) in enumerate([("a small tea", 40), ("a large latte", -40), ("fish and chips", 0)]):
        engine.say(order, talker=talker + 1, azimuth=azimuth)
    cards = sorted(window.view.panel.content.cards.values(), key=lambda card: card.x())
    assert [card.basket.lines[0].item for card in cards] == ["latte", "fish & chips", "tea"]
    press(cards[2], "One more")
    press(window.view.panel.content.cards[1], "Add more")
    tap(window, "Food", "Fish", "Add ·")
    cards = sorted(window.view.panel.content.cards.values(), key=lambda card: card.x())
    assert [len(card.basket.lines) for card in cards] == [1, 1, 2]
    tap(window, "We are together")
    assert {"Your order", "Total £25.50"} <= set(words(window))


def test_a_question_in_mid_order_shows_its_page_and_keeps_the_basket(window, engine):
    engine.say("a small tea")
    engine.say("where are the toilets")
    assert window.findChild(Page).document.toPlainText() == "Toilets\nGround floor"
    assert "toilets" in window.view.stage.bubble.heard
    tap(window, "My order")
    assert "Total £2.00" in words(window)


def test_topics_lead_to_answers_and_leave_out_those_that_have_expired(window):
    tap(window, "Topics", "Finding your way")
    assert not buttons(window, "When is the summer fair")
    tap(window, "Where is the lift")
    assert said(window) == "Behind you."
    tap(window, "Back", "Services", "When are the bins")
    assert window.findChild(QrCode).isVisible()


def test_typing_on_screen(window):
    tap(window, "Type", *["Space" if key == " " else key for key in "where is the liftt"], "Erase", "Send")
    assert said(window) == "Behind you."


def test_a_real_keyboard_types_from_any_view(window):
    QTest.keyClicks(window, "Where is the lift?")
    QTest.keyClick(window, Qt.Key.Key_Return)
    settle()
    assert said(window) == "Behind you."


def test_help_reaches_the_staff_and_the_voice(window, engine):
    tap(window, "Help", "Louder", "Get a person")
    assert engine.effects[0] == AdjustVoice("louder")
    assert isinstance(engine.effects[1], AlertStaff)


def test_three_misunderstandings_open_the_topics(window, engine):
    for _ in range(3):
        engine.type_text("can you explain quantum chromodynamics")
    settle()
    assert window.view.tab == "topics"


def test_start_over_leaves_nothing_for_the_next_visitor(window, engine):
    greeting = said(window)
    engine.say("a small tea")
    tap(window, "Type", "q", "Start over")
    assert said(window) == greeting
    tap(window, "Type")
    assert window.view.keyboard.typed == ""
    engine.say("a small latte")
    assert "Total £3.00" in words(window)


def test_the_last_reply_stays_until_a_while_after_the_visit(window, engine):
    greeting = said(window)
    engine.say("where is the lift")
    wait(window, ABANDONED - 2)
    engine.end_visit()
    settle()
    wait(window, LINGER - 2)
    assert said(window) == "Behind you."
    wait(window, LINGER + 1)
    assert (said(window), window.view.stage.bubble.heard) == (greeting, "")


def test_an_open_order_stays_until_the_visit_ends(window, engine):
    engine.say("a small tea")
    wait(window, 1000)
    assert "Total £2.00" in words(window)
    engine.end_visit()
    settle()
    assert "Total £2.00" not in words(window)


def test_every_one_of_many_choices_can_be_reached(window, engine):
    engine.tell(Replied(Reply("Which?", choices=tuple(Choice(f"Flavour {n}", "") for n in range(20)))))
    seen = set()
    for _ in range(3):
        seen |= {button.text() for button in buttons(window, "Flavour")}
        tap(window, "More choices")
    assert len(seen) == 20


def test_browsing_holds_off_the_attract_loop_until_it_is_abandoned(window, engine):
    tap(window, "Menu")
    assert engine.touches == 1
    wait(window, ABANDONED - 2)
    assert window.view.tab == "menu"
    wait(window, ABANDONED + 1)
    assert window.view.tab == "home"


def test_the_attract_loop_suggests_every_question_in_turn(window, engine, folder):
    suggestions = [f"Question {number}?" for number in range(8)]
    with (folder / "site.toml").open("a") as settings:
        settings.write(f"suggestions = {suggestions}\n")
    engine.tell(SiteChanged(load_site(folder)))
    seen = set()
    for turn in range(3):
        wait(window, (turn + 1) * (SUGGESTION_TURN + 1))
        seen |= {button.text().strip("“”") for button in buttons(window, "“")}
    assert seen == set(suggestions)
    assert said(window) == "Try saying “Question 1?”"


def test_a_suggestion_can_be_tapped(window):
    tap(window, "“Where is the lift")
    assert said(window) == "Behind you."


def test_hold_to_talk_and_a_missing_microphone(window, engine):
    tap(window, "Hold to talk")
    engine.tell(Notice("microphone", "No microphone was found."))
    tap(window, "Hold to talk")
    assert engine.holds == [True, False]
    assert {"No microphone was found.", engine.site.settings.recording_notice} <= set(words(window))
    wait(window, ABANDONED + 1)
    assert "Try saying" not in said(window)
    engine.tell(Notice("microphone", None))
    assert "No microphone was found." not in words(window)


def test_asleep_it_says_when_it_opens_and_a_touch_wakes_it_without_pressing_anything(window, engine):
    place = window.view.talk.mapTo(window, window.view.talk.rect().center())
    engine.tell(Sleep(True, (datetime.now() + timedelta(days=1)).replace(hour=9, minute=0)))
    engine.tell(SiteChanged(engine.site))
    assert {"We are closed", "We open tomorrow at 9:00 am"} <= set(words(window))
    assert not buttons(window)
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    assert (engine.touches, engine.holds) == (1, [])
    engine.tell(Sleep(False))
    tap(window, "“Where is the lift")
    assert said(window) == "Behind you."
    assert "We are closed" not in words(window)


@pytest.mark.parametrize(
    ("chosen", "notice"),
    [
        ({}, "Sound and words are kept until the staff delete them."),
        ({"retention_days": 30}, "Sound and words are kept for 30 days."),
        ({"retention_days": 1, "log_audio": False}, "No sound is kept. The words are kept for 1 day."),
    ],
)
def test_the_notice_says_what_is_kept_and_for_how_long(qtbot, engine, chosen, notice):
    window = VisitorWindow(engine, KioskSettings(**chosen))
    qtbot.addWidget(window)
    window.show()
    settle()
    assert notice in words(window)


def test_holding_lasts_until_the_finger_lifts_wherever_it_drifts(window, engine):
    glass, talk = window.windowHandle(), window.view.talk
    QTest.mousePress(glass, Qt.MouseButton.LeftButton, pos=talk.mapTo(window, talk.rect().center()))
    QTest.mouseMove(glass, window.rect().center())
    assert engine.holds == [True]
    QTest.mouseRelease(glass, Qt.MouseButton.LeftButton, pos=window.rect().center())
    assert engine.holds == [True, False]


def test_what_is_sold_out_or_paused_cannot_be_chosen(window, engine):
    engine.tell(Availability(frozenset({"tea", "cinnamon"})))
    tap(window, "Menu", "Drinks")
    assert [buttons(window, name)[0].isEnabled() for name in ("Tea", "Latte")] == [False, True]
    tap(window, "Latte")
    assert not buttons(window, "Cinnamon")[0].isEnabled()
    engine.tell(Availability(paused=True))
    tap(window, "Drinks")
    assert not buttons(window, "Latte")[0].isEnabled()


def test_an_edit_or_a_turn_of_the_screen_keeps_the_visit(window, engine, folder):
    engine.say("a small tea")
    tap(window, "Type", "q")
    (folder / "site.toml").write_text('name = "City Hall"\ncurrency = "GBP"')
    engine.tell(SiteChanged(load_site(folder)))
    window.resize(540, 960)
    settle()
    assert window.view.keyboard.typed == "q"
    tap(window, "My order")
    assert {"City Hall", "Total £2.00"} <= set(words(window))


def test_a_reply_too_long_for_the_bubble_is_shown_as_a_page(window, engine):
    text = "Bring <b>two</b> *forms* of identification. " * 30
    engine.tell(Replied(Reply(text)))
    assert window.findChild(Page).document.toPlainText() == text.strip()


def test_a_silent_reply_changes_nothing(window, engine):
    engine.say("where is the lift")
    engine.tell(Replied(Reply(None, heard="private talk")))
    assert said(window) == "Behind you."
    assert "private" not in window.view.stage.bubble.heard


def test_the_agent_and_the_meter_follow_events_from_the_engines_thread(qtbot, window, engine):
    events = ActivityChanged("speaking", -45.0), Levels(microphone=0.5, mouth=1.0)
    threading.Thread(target=lambda: [engine.listener(event) for event in events]).start()
    qtbot.waitUntil(lambda: window.motion.pose.mouth > 0.9 and window.motion.pose.turn < -0.8)
    assert window.view.stage.meter.step == 4
    engine.tell(Stopped())
    assert not window.isVisible()


def test_a_large_menu_builds_only_the_page_in_view(window, engine, folder):
    (folder / "menu.csv").write_text("group,name,price\n" + "".join(f"item,dish {n},1\n" for n in range(500)))
    engine.tell(SiteChanged(load_site(folder)))
    tap(window, "Menu", "Previous")
    assert len(window.findChildren(Button)) < 40
    tap(window, "Dish 499", "Back")
    assert buttons(window, "Dish 499")


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920), (1024, 768), (800, 480), (768, 1366)])
def test_controls_are_large_on_screen_and_low_in_portrait(window, engine, size):
    engine.tell(Notice("speaker", "No loudspeaker was found."))
    engine.say("a small tea")
    for label in ("That's all", "Home", "Topics", "Type", "Help", "Menu", "Drinks", "Tea"):
        tap(window, label)
        for button in buttons(window):
            box = QRect(button.mapTo(window, button.rect().topLeft()), button.size())
            assert window.rect().contains(box), button.text()
            assert min(box.width(), box.height()) >= 78 * window.view.theme.scale, button.text()
            assert size[0] > size[1] or box.top() > 0.38 * size[1], button.text()


@pytest.mark.parametrize("platform", [None, "no-such-platform"])
def test_no_screen_gets_one_line(platform, folder):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    env |= {"QT_QPA_PLATFORM": platform} if platform else {}
    command = [sys.executable, "-m", "kiosk", "board", "--site", folder, "--data", folder]
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert "window" in result.stderr
