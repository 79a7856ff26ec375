from decimal import Decimal

import pytest

from dialogue import taps
from dialogue.manager import Dialogue
from dialogue.site import load_site
from dialogue.turn import EndVisit, Kitchen

CAFE = {
    "um, a latte please, make it large": "1 latte, large",
    "two teas and a croissant": "2 tea; 1 croissant",
    "a large oat milk latte": "1 latte, large, oat milk",
    "a latte with oat milk, large": "1 latte, large, oat milk",
    "a tea no sugar": "1 tea, no sugar",
    "a tea with milk and two sugars": "1 tea, whole milk, sugar, sugar",
    "a big cocoa with marshmallows and cream": "1 hot chocolate, large, whipped cream, marshmallows",
    "an ice cream > strawberry": "1 ice cream, strawberry",
    "a sandwich > egg > the second one": "1 egg sandwich, brown bread",
    "a latte > make that a small": "1 latte, small",
    "a cookie > no, two": "2 cookie",
    "a latte with soy > no oat": "1 latte, oat milk, medium",
    "a tea and a brownie > remove the tea": "1 brownie",
    "a tea and a brownie > remove the tea > undo": "1 tea; 1 brownie",
    "a tea and a brownie > start over > a banana": "1 banana",
    "two lattes, one large and one small": "1 latte, large; 1 latte, small",
    "a large latte and a small one": "1 latte, large; 1 latte, small",
    "a cookie > another one": "1 cookie; 1 cookie",
    "a large... > mocha": "1 mocha, large",
    "an expresso for my mum": "1 espresso",
    "a tea > how much is a brownie > and a cookie": "1 tea; 1 cookie",
    "a pumpkin latte": "",
    "a pumpkin latte > yes": "1 latte, medium",
    "a tea > nine four two": "1 tea",
    "1.5 teas": "",
    "99999999999 teas": "",
    "-2 teas": "",
}
BURGERS = {
    "two cheese burgers with bacon and jalapenos, no onions or pickles, and a large diet coke": (
        "2 Cheeseburger, Bacon, Jalapeños, no Onions, no Pickles; 1 Diet Cola, Large"
    ),
    "a bacon burger": "1 Bacon Burger",
    "a bacon cheeseburger": "1 Cheeseburger, Bacon",
    "a double cheeseburger with fries": "1 Double Cheeseburger; 1 Fries, Regular",
    "nuggets with fries": "1 6 Piece Nuggets, Fries",
    "a seven up and 3 fish and chips": "1 7 Up, Regular; 3 Fish & Chips",
    "a burger and a shake > veggie > vanilla": "1 Milkshake, Vanilla, Regular; 1 Veggie Burger",
    "a hamburger and a coke > add cheese to the burger": "1 Classic Burger, Cheese; 1 Cola, Regular",
    "a hamburger with cheese and a coke > take the cheese off": "1 Classic Burger; 1 Cola, Regular",
    "a hamburger with cheese > swap the hamburger for a veggie burger": "1 Veggie Burger, Cheese",
    "a coke, no, a diet coke > make that a small": "1 Diet Cola, Small",
    "fries > a milk instead of the fries": "1 Milk",
    "three cokes > remove one > make one of them large": "1 Cola, Large; 1 Cola, Regular",
    "a hamburger, fries and a coke > make them all small": "1 Classic Burger; 1 Fries, Small; 1 Cola, Small",
    "a coke > a coke > a milk > cancel the cokes > no, two": "2 Milk",
    "a coke > a milk > undo > undo": "",
    "a coke > cancel my order": "",
    "a chicken burger": "",
}
COFFEE = {
    "brew a medium medium roast ice mocha with a lot of soy milk and a bit of sugar": (
        "1 iced mocha, medium, medium roast, a lot of soy milk, a bit of sugar"
    ),
    "can i get a, uh, medium roast house coffee with some milk": "1 house coffee, medium roast, some milk",
    "two 8oz coffees with milk": "2 coffee, eight ounce, milk",
    "twenty ounce latte and a large and dark roast mocha": "1 latte, twenty ounce; 1 mocha, large, dark roast",
    "can i have a mocha with milk > can i have it with soy milk": "1 mocha, soy milk",
    "i'll have a latte and my friend will have a mocha > make the first one large": "1 latte, large; 1 mocha",
    "a latte with skim milk > actually no skim milk": "1 latte",
    "i want a latte, not a mocha": "1 latte",
    "a latte with a thousand thousand thousand sugars": "",
    "a large no small latte": "1 latte, small",
    "a latte with skim milk > soy, not skim": "1 latte, soy milk",
    "a latte with oat milk": "1 latte",
}
CASES = [
    (site, *case)
    for site, cases in (("cafe", CAFE), ("burgers", BURGERS), ("coffee", COFFEE))
    for case in cases.items()
]


@pytest.mark.parametrize(("site", "conversation", "basket"), CASES)
def test_conversation_fills_the_basket(chat, site, conversation, basket):
    visit = chat(site)
    visit.say(conversation)
    assert visit.basket() == basket


@pytest.mark.parametrize(
    ("site", "conversation", "said"),
    [
        ("cafe", "how much is a large latte with oat milk", "£4.10"),
        ("cafe", "what sizes are there", "small, medium and large"),
        ("cafe", "what cakes are there", "brownie"),
        ("cafe", "a milkshake", "Which flavour for the milkshake: vanilla, chocolate or strawberry?"),
        ("cafe", "a milkshake > that's all", "Which flavour"),
        ("cafe", "can i get a pizza", "isn't on our menu"),
        ("cafe", "a tea and a pizza", "part of that isn't on our menu"),
        ("cafe", "a large cookie", "large isn't a choice for the cookie"),
        ("cafe", "ten teas > three more", "at most twelve"),
        ("cafe", "twelve falafel wraps and twelve jacket potatoes and twelve large mochas", "up to £150.00"),
        ("cafe", "is there soya in a latte with soy milk", "lists milk and soya"),
        ("cafe", "are the chips gluten free", "ask the staff"),
        ("cafe", "a hot chocolate with marshmallows > does it contain egg", "may not be complete"),
        ("cafe", "i'm allergic to walnuts > a brownie", "the brownie contains nuts"),
        ("burgers", "how much is bacon", "€1.10 extra"),
        ("burgers", "how much are two large cokes", "€5.20"),
        ("burgers", "what toppings do you have", "Cheese, Bacon"),
        ("burgers", "do you have pizza", "isn't on our menu"),
        ("burgers", "two pizzas", "isn't on our menu"),
        ("burgers", "a coke > place my order", "Shall I place"),
        ("coffee", "do you have soy milk", "no charge for soy milk"),
        ("burgers", "a hundred cokes", "at most twenty"),
        ("burgers", "what's in the veggie burger", "ask the staff"),
        ("burgers", "a shake > what time is it", "It's 12 pm. Which flavour"),
        ("burgers", "a coke > remove the fries", "isn't in your order"),
    ],
)
def test_reply(chat, site, conversation, said):
    assert said in chat(site).say(conversation).text


def test_order_holds_only_what_was_spoken_and_the_basket_adds_defaults(chat):
    reply = chat("cafe").say("a latte with soy")
    assert reply.order[0].options == {"milk": "soy milk"}
    assert reply.baskets[0].lines[0].options == {"milk": "soy milk", "size": "medium"}


def test_yes_after_the_read_back_places_the_order_and_ends_the_visit(chat):
    visit = chat("cafe")
    read_back = visit.say("i have a sesame allergy, can i get three small lattes and a banana > no")
    assert "The total is £9.00." in read_back.text
    assert "nine pounds" in read_back.speech
    reply = visit.say("yes please")
    assert (visit.placed[0].total, visit.placed[0].allergies) == (Decimal("9.00"), ("sesame",))
    assert "{number}" in reply.speech
    assert "cafe counter" in reply.text
    assert EndVisit() in reply.effects
    assert visit.visit == visit.dialogue.start()


@pytest.mark.parametrize(
    "conversation",
    [
        "yes",
        "that's all > yes, but make it large",
        "that's all > yes but",
        "that's all > yes and a cookie",
        "that's all > yes but i'm allergic to milk",
        "that's all > yes she was there yesterday",
        "that's all > no > yes",
        "that's all > wait > yes",
        "that's all > help > okay",
        "that's all > that's all",
    ],
)
def test_nothing_else_places_it(chat, conversation):
    visit = chat("cafe")
    visit.say(f"a latte > {conversation}")
    assert not visit.placed
    assert "latte" in visit.basket()


def test_a_doubtful_yes_is_asked_again(chat):
    visit = chat("cafe")
    visit.say("a tea > that's all")
    assert visit.hear(("yes", 0.6), ("no", 0.35)).asked
    assert not visit.placed


def test_an_order_keeps_the_price_that_was_read_back(chat_on, site_folder, tmp_path):
    visit = chat_on(menu="group,name,price\nitem,tea,0.10\n")
    visit.say("three teas > that's all")
    visit.dialogue = Dialogue(load_site(site_folder(menu="group,name,price\nitem,tea,9\n")), tmp_path)
    visit.say("yes")
    assert visit.placed[0].total == Decimal("0.30")


def test_sold_out_and_paused_hold_also_at_the_yes(chat):
    visit = chat("cafe")
    visit.kitchen = Kitchen(frozenset({"oat milk"}))
    assert "sold out of oat milk" in visit.say("an oat latte").text
    visit.say("a tea and a cookie > that's all")
    visit.kitchen = Kitchen(frozenset({"cookie"}))
    assert "sold out of cookie" in visit.say("yes").text
    visit.say("that's all")
    visit.kitchen = Kitchen(paused=True)
    assert "isn't taking orders" in visit.say("yes").text
    assert (visit.basket(), visit.placed) == ("1 tea", [])


def test_a_whole_order_by_touch(chat):
    visit = chat("burgers")
    menu = visit.dialogue.site.menu
    item = {item.name: item for item in menu.items}
    visit.tap(taps.add(item["Cheeseburger"], 2, [option for option in menu.options if option.name == "Bacon"]))
    visit.tap(taps.add(item["Milk"]))
    flavours = visit.tap(taps.add(item["Milkshake"])).choices
    visit.tap(flavours[1].text)
    visit.tap(taps.allergy("sesame"))
    finish = visit.tap(taps.set_quantity(1, 0)).choices[0]
    visit.tap(visit.tap(finish.text).choices[0].text)
    assert (visit.placed[0].total, visit.placed[0].allergies) == (Decimal("20.30"), ("sesame",))


def test_a_stale_button_changes_nothing(chat):
    visit = chat("cafe")
    visit.say("a tea")
    assert "just changed" in visit.tap(taps.set_quantity(3, 0)).text
    assert visit.basket() == "1 tea"


def test_silence_asks_then_clears_and_chatter_does_not_prolong_it(chat):
    visit = chat("cafe")
    visit.say("a tea")
    assert visit.wait(10) is None
    visit.say("he said it was raining again", source="voice")
    assert visit.wait(5).text == "Are you still there?"
    assert EndVisit() in visit.wait(10).effects
    assert visit.basket() == ""


def test_yes_to_still_there_places_nothing(chat):
    visit = chat("cafe")
    visit.say("a tea > that's all")
    visit.wait(20)
    assert "Shall I place the order?" in visit.say("yes").text
    assert not visit.placed
