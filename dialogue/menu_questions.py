"""Questions about the menu: prices, choices and allergens."""

from dataclasses import dataclass, replace
from typing import Literal

from dialogue import taps
from dialogue.basket import Edit, Line, Lines, describe, total
from dialogue.english import cues, wording
from dialogue.english import vocabulary as english
from dialogue.english.text import normalise, singular
from dialogue.lexicon import Kind, Token
from dialogue.menu import Item, Menu, Option
from dialogue.parser import parse_order
from dialogue.requests import Request, Wish
from dialogue.script import joined
from dialogue.turn import Choice, Reply
from dialogue.visit import Guest
from dialogue.waiter import Served, Waiter

_MOST_LISTED = 4
_MOST_BUTTONS = 12


@dataclass(frozen=True)
class MenuQuestion:
    topic: Literal["price", "allergens", "stock", "choices"]
    items: tuple[Item, ...]
    options: tuple[Option, ...]
    group: str
    requests: tuple[Request, ...]  # the same words, read as an order
    allergens: tuple[str, ...] = ()


def read_menu_question(menu: Menu, tokens: list[Token], ordering: bool) -> MenuQuestion | None:
    """None unless every word belongs to such a question. While `ordering`, "it" is the latest line."""
    text = " ".join(token.text for token in tokens)
    known = cues.ALLERGEN_WORDS.union(*(normalise(name).split() for name in menu.allergens))
    allergens = tuple(word for word in text.split() if word in known or singular(word) in known)
    unknown = {token.text for token in tokens if token.kind is Kind.UNKNOWN}
    if unknown - english.MENU_QUESTION_WORDS - set(allergens):
        return None
    topic = _topic(text, bool(unknown), bool(allergens))
    if topic == "allergens":
        tokens = _without_allergen(tokens, allergens)
    names = [token for token in tokens if token.kind is Kind.NAME]
    if not topic or not (names or (topic == "allergens" and ordering)):
        return None
    parse = parse_order([token for token in tokens if token.kind in _ORDER_KINDS])
    requests = parse.requests if parse else ()
    group = next((name.group for name in names if name.group and (topic == "choices" or not name.options)), "")
    items = next((name.items for name in reversed(names) if name.items and not (group and name.group == group)), ())
    options = tuple(option for name in names if name.items != items or not items for option in name.options)
    return MenuQuestion(topic, items, options, group, requests, allergens)


_ORDER_KINDS = {Kind.NAME, Kind.NUMBER, Kind.ARTICLE, Kind.AND, Kind.WITH, Kind.WITHOUT}


def _topic(
    text: str, questioning: bool, names_allergen: bool
) -> Literal["price", "allergens", "stock", "choices", None]:
    if english.PRICE_CUE.search(text):
        return "price"
    if english.ALLERGEN_CUE.search(text) or (names_allergen and english.CONTENT_CUE.search(text)):
        return "allergens" if questioning or english.CONTENT_CUE.search(text) else None
    if english.LIST_CUE.search(text):
        return "choices"
    return "stock" if english.STOCK_CUE.search(text) else None


def _without_allergen(tokens: list[Token], allergens: tuple[str, ...]) -> list[Token]:
    """In "is there milk in the soup", milk is no option."""
    kept = [token for token in tokens if token.text not in allergens]
    return kept if any(token.kind is Kind.NAME for token in kept) else [t for t in tokens if t in kept or t.items]


def answer_menu_question(waiter: Waiter, guest: Guest, question: MenuQuestion) -> Served:
    """The guest's pending question stays as it is, unless an offer replaces it."""
    say = waiter.script.say
    additions = [
        request for request in question.requests if request.verb == "add" and request.items and request.quantity != 0
    ]
    if question.items and not additions:
        additions = [Request("add", question.items)]
    edit = waiter.editor(guest).apply(guest.lines, additions)
    if question.topic == "allergens":
        return guest, Reply(_allergens(waiter, guest, question, edit))
    if question.group and question.topic != "price":
        return guest, _group_choices(waiter, guest, question)
    if edit.misfits:
        return guest, Reply(say("does_not_fit", option=edit.misfits[0][0], item=edit.misfits[0][1]))
    if len(question.items) > 1:
        return guest, _item_choices(waiter, question.items, priced=question.topic == "price")
    if edit.touched and question.topic == "price":
        return guest, Reply(_price(waiter, edit.touched_lines), choices=_add_buttons(question.items))
    if edit.touched:
        line = edit.touched_lines[0]
        about = wording.sentence(line.item.description.rstrip(".")) if line.item.description else None
        gone = line.item.name in waiter.kitchen.sold_out
        return waiter.offer(guest, edit, None if gone else joined(about, _price(waiter, edit.touched_lines)))
    options = question.options or [o for o in waiter.script.site.menu.options if o.group == question.group]
    prices = joined(*dict.fromkeys(_option_price(waiter, option) for option in options[:_MOST_LISTED]))
    return guest, Reply(prices or say("no_price"))


def _price(waiter: Waiter, lines: Lines) -> str:
    amount, script = total(lines), waiter.script
    if amount is None:
        return script.say("no_price")
    return script.say("price", order=describe(lines), price=script.site.currency.format(amount))


def _option_price(waiter: Waiter, option: Option) -> str:
    script = waiter.script
    if option.name in waiter.kitchen.sold_out:
        return script.say("sold_out", item=option.name)
    if not option.price:
        return script.say("option_free", option=option.name)
    key = "option_price" if option.price > 0 else "option_saving"
    return script.say(key, option=option.name, price=script.site.currency.format(abs(option.price)))


def _add_buttons(items: tuple[Item, ...]) -> tuple[Choice, ...]:
    return tuple(Choice(wording.capitalised(item.name), taps.add(item)) for item in items[:_MOST_BUTTONS])


def _item_choices(waiter: Waiter, items: tuple[Item, ...], priced: bool) -> Reply:
    script = waiter.script
    left = tuple(item for item in items if item.name not in waiter.kitchen.sold_out)
    if not left:
        return Reply(script.say("sold_out", item=wording.some_of([item.name for item in items])))
    money = script.site.currency.format
    names = [wording.priced(i.name, money(i.price)) if priced and i.price is not None else i.name for i in left]
    return Reply(
        script.say("choices", choices=wording.some_of(names)), page=menu_page(waiter, left), choices=_add_buttons(left)
    )


def _group_choices(waiter: Waiter, guest: Guest, question: MenuQuestion) -> Reply:
    say, menu = waiter.script.say, waiter.script.site.menu
    item = question.items[0] if len(question.items) == 1 else None
    hosts = [item] if item else [line.item for line in _in_focus(guest)]
    fitting = [group for host in hosts for group in menu.groups_for(host) if group.name == question.group]
    if item and not fitting:
        return Reply(say("no_choices", item=item.name, group=question.group))
    group = (fitting or [group for group in menu.groups if group.name == question.group])[0]
    names = list(dict.fromkeys(o.name for o in group.options if o.name not in waiter.kitchen.sold_out))
    if not names:
        return Reply(say("sold_out", item=group.name))
    return Reply(say("choices", choices=wording.some_of(wording.plainest_first(names))))


def _in_focus(guest: Guest) -> Lines:
    return guest.lines[-1:] if guest.focus is None else guest.lines[guest.focus : guest.focus + 1]


def _allergens(waiter: Waiter, guest: Guest, question: MenuQuestion, edit: Edit) -> str:
    """Says what the menu lists, and never that something is free of anything."""
    say, editor = waiter.script.say, waiter.editor(guest)
    if len(question.items) > _MOST_LISTED:
        return say("allergens_unknown", item=wording.some_of([item.name for item in question.items]))
    wishes = tuple(Wish((option,)) for option in question.options)
    ordered = [line for line in guest.lines if line.item in question.items and not wishes]
    lines: list[Line] = ordered or list(edit.touched_lines)
    if not lines and question.items:
        lines = [
            line for item in question.items for line in editor.apply((), [Request("add", (item,), 1, wishes)]).lines
        ]
    subjects = [(line.item, *line.options) for line in lines or (() if wishes else _in_focus(guest))]
    sentences = []
    for entries in subjects or [(option,) for option in question.options[:1]]:
        listed = list(dict.fromkeys(name for entry in entries for name in entry.allergens or ()))
        blank = any(entry.allergens is None for entry in entries)
        if listed:
            sentences.append(say("allergens", item=entries[0].name, allergens=wording.all_of(listed)))
        if blank:
            sentences.append(say("allergens_incomplete") if listed else say("allergens_unknown", item=entries[0].name))
        elif not listed:
            sentences.append(say("no_allergens", item=entries[0].name))
    return joined(*dict.fromkeys(sentences), say("allergens_caution"))


def menu_page(waiter: Waiter, items: tuple[Item, ...]) -> str:
    money = waiter.script.site.currency.format
    rows = [wording.MENU_HEADINGS, ("---", "---:")]
    rows += [(_as_text(item.name), "" if item.price is None else money(item.price)) for item in items]
    return "\n".join(f"| {name} | {price} |" for name, price in rows)


def _as_text(name: str) -> str:
    return "".join(f"\\{character}" if character in "\\`*_[]<>|&~" else character for character in name)


def whole_menu(waiter: Waiter) -> Reply:
    menu = waiter.script.site.menu
    headings = [heading.lower() for heading in menu.categories if heading]
    names = headings if len(headings) > 1 else [item.name for item in menu.items]
    reply = _item_choices(waiter, menu.items, priced=False)
    return replace(reply, text=waiter.script.say("menu", choices=wording.some_of(names)), choices=(), gesture="point")
