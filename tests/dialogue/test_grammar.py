import random
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialogue.english.text import normalise
from dialogue.english.vocabulary import COMMON_OPENERS, RARE_OPENERS, words
from dialogue.meaning import Interpreter
from dialogue.menu_questions import MenuQuestion
from dialogue.requests import Parse
from dialogue.turn import OrderLine
from dialogue.visit import Guest

SITES = ("cafe", "burgers", "coffee")


def leaving(grammar):
    arcs = defaultdict(list)
    for source, *arc in grammar.arcs:
        arcs[source].append(arc)
    return arcs


def sample(grammar, arcs, rng):
    """With flattened probabilities, so that rare constructions come up."""
    state, said = 0, []
    while True:
        moves = [*arcs[state], (None, "", grammar.finals.get(state, 0))]
        state, phrase, _ = rng.choices(moves, [move[2] ** 0.8 for move in moves])[0]
        if state is None:
            return " ".join(" ".join(said).split())
        said.append(phrase)


def probabilities(grammar, text):
    """That the sentence begins so, and that it is exactly this."""
    arcs = leaving(grammar)

    def walk(state, rest):
        if not rest:
            onward = sum(p * walk(target, "")[1] for target, phrase, p in arcs[state] if not phrase)
            return 1.0, grammar.finals.get(state, 0) + onward
        found = [
            (p, walk(target, rest.removeprefix(phrase).strip()))
            for target, phrase, p in arcs[state]
            if not phrase or f"{rest} ".startswith(f"{phrase} ")
        ]
        return tuple(sum(p * result[i] for p, result in found) for i in (0, 1))

    return walk(0, text)


@pytest.mark.parametrize("site", SITES)
def test_whatever_the_grammar_generates_is_understood(chat, site):
    visit, rng = chat(site), random.Random(0)
    visit.say(f"one {visit.dialogue.site.menu.items[0].name}")
    guest, grammar, interpreter = visit.visit.guests[0], visit.dialogue.grammar(), Interpreter(visit.dialogue.site)
    arcs = leaving(grammar)
    for text in (sample(grammar, arcs, rng) for _ in range(1500)):
        meaning = interpreter.hear(text, 1.0, Guest(0, lines=guest.lines)).meaning
        assert meaning is not None, text
        assert not isinstance(meaning, MenuQuestion) or "how much" in text, text
        assert not (isinstance(meaning, Parse) and meaning.off_menu), text


@settings(max_examples=300)
@given(st.data())
def test_a_tidy_order_is_read_exactly(chat, data):
    visit = chat("coffee")
    menu = visit.dialogue.site.menu
    item = data.draw(st.sampled_from(menu.items)).name
    groups = data.draw(st.lists(st.sampled_from(menu.groups), unique=True))
    options = {group.name: data.draw(st.sampled_from(group.options)).name for group in groups}
    names, split = list(options.values()), data.draw(st.integers(0, len(options)))
    after = ["with", " and ".join(names[split:])] if names[split:] else []
    opener = data.draw(st.sampled_from(("", "brew", *COMMON_OPENERS, *RARE_OPENERS)))
    reply = visit.say(" ".join([opener, "a", *names[:split], item, *after]), source="voice")
    assert (reply.order, reply.asked) == ((OrderLine(item, 1, options),), False)


@pytest.mark.parametrize("menu", ["", "item,tea,1\n", "item,tea,1\nsize,big,\n"])
def test_each_state_is_a_distribution(chat_on, menu):
    grammar = chat_on(menu=f"group,name,price\n{menu}").dialogue.grammar()
    arcs = leaving(grammar)
    for state in {0, *(target for _, target, _, _ in grammar.arcs)}:
        assert sum(p for _, _, p in arcs[state]) + grammar.finals.get(state, 0) == pytest.approx(1)


def test_tidy_orders_are_cheap_and_unfinished_ones_do_not_end(chat):
    grammar = chat("coffee").dialogue.grammar()
    whole = {
        text: probabilities(grammar, text)[1]
        for text in (
            "brew a large latte with soy milk",
            "brew a large latte with a lot of soy milk",
            "brew a soy milk latte with large",
            "um a ice mocha please make it large",
            "two lattes and a mocha",
            "skim",
            "can i get a large",
            "a latte with",
            "a latte uh",
        )
    }
    tidy, longer, odd, *others, unfinished, dangling, hesitant = whole.values()
    assert tidy == pytest.approx(longer)
    assert tidy > 3 * odd > 0
    assert all(others)
    assert unfinished == dangling == hesitant == 0


def test_the_grammar_grows_linearly(chat_on):
    def size(count):
        rows = "".join(f"item,dish {n},1\ngroup {n % 5},extra {n},\n" for n in range(count))
        return len(chat_on(menu=f"group,name,price\n{rows}").dialogue.grammar().arcs)

    assert size(500) - size(300) == size(300) - size(100)


@given(st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


WORDS = words("""
    a two 0 hundred one the and with no not without or instead of to it them all make change remove add another more
    yes but undo together that's how much is what large small cheese bacon fries burger cheeseburger coke shake
    vanilla size toppings zebra allergic milk free""")


@settings(max_examples=600)
@given(st.lists(st.sampled_from([*sorted(WORDS), *">" * 4]), max_size=25))
def test_any_words_leave_a_basket_that_could_be_served(chat, said):
    visit = chat("burgers")
    reply = visit.say("two cheeseburgers and a coke > " + " ".join(said))
    assert not visit.placed or "yes" in said
    for basket in reply.baskets:
        assert all(1 <= line.quantity <= 20 for line in basket.lines)
        assert basket.total == sum(line.price for line in basket.lines)
