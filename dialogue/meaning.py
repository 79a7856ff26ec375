"""What one string of words means, short of looking among the site's answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dialogue import taps
from dialogue.english import cues
from dialogue.english import vocabulary as english
from dialogue.english.phrases import ORDERING_KEYS
from dialogue.english.text import normalise, singular
from dialogue.lexicon import Lexicon
from dialogue.menu_questions import MenuQuestion, read_menu_question
from dialogue.parser import parse_order
from dialogue.requests import Parse, Request, Wish
from dialogue.site import Site
from dialogue.visit import Candidate, Guest


@dataclass(frozen=True)
class Said:
    """A built-in phrase, or "yes" or "no"."""

    key: str


@dataclass(frozen=True)
class Chosen:
    """A site's answer, by its button."""

    answer: str


type Meaning = Said | Chosen | Candidate | Parse | MenuQuestion | None


@dataclass(frozen=True)
class Alternative:
    text: str
    probability: float
    meaning: Meaning
    allergy: str | None = None


class Interpreter:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._lexicon = Lexicon(site)
        self.keys = [
            key
            for key, phrase in site.phrases.items()
            if phrase.examples and (site.menu.items or key not in ORDERING_KEYS)
        ]
        self._phrases = {normalise(said): key for key in self.keys for said in site.phrases[key].examples}

    def hear(self, text: str, probability: float, guest: Guest) -> Alternative:
        plain = normalise(text)
        if cues.calls_for_help(plain):
            return Alternative(text, probability, Said("help"))
        allergy, rest = cues.split_allergy(plain) if self._site.menu.items else (None, plain)
        meaning = self._meaning(text if allergy is None else rest, guest)
        return Alternative(text, probability, meaning, allergy)

    def _meaning(self, text: str, guest: Guest) -> Meaning:
        plain = normalise(text)
        tokens = self._lexicon.read(text)
        parse = parse_order(tokens)
        if parse and parse.polarity and not parse.command:
            if parse.polarity == "no" or (guest.pending and guest.pending.kind != "more"):
                return Said(parse.polarity)
            placing = any(token.text in english.PLACING for token in tokens) and guest.lines
            return Said("finish" if placing else "thanks" if cues.thanks(plain) else "yes")
        if guest.pending and (picked := _picked(plain, guest.pending.candidates)):
            return picked
        if key := self._phrases.get(plain) or self._phrases.get(cues.bare(plain)):
            return Said(key)
        if not self._site.menu.items:
            return None
        if parse and parse.command and not (parse.requests or parse.off_menu):
            return Said(parse.command)
        if question := read_menu_question(self._site.menu, tokens, bool(guest.lines)):
            return question
        if parse and not guest.lines and not parse.off_menu and not any(map(_names_something, parse.requests)):
            return None
        return _with_held(parse, guest.held) if parse else None

    def tap(self, parts: list[str], guest: Guest) -> Alternative:
        """A button that is out of date, after an edit of the site or of the basket, means nothing."""
        meaning: Meaning = None
        match parts:
            case ["phrase", key] if key in (*self.keys, "yes", "no"):
                return Alternative(key.replace("_", " "), 1.0, Said(key))
            case ["answer", identifier]:
                title = next((answer.title for answer in self._site.answers if answer.id == identifier), "")
                return Alternative(title, 1.0, Chosen(identifier) if title else None)
            case ["allergy", allergen]:
                return Alternative(allergen, 1.0, None, allergen)
            case ["pick", label] if guest.pending:
                return Alternative(label, 1.0, next((c for c in guest.pending.candidates if c.label == label), None))
            case ["add", name, quantity, *chosen] if quantity.isdecimal():
                items = tuple(item for item in self._site.menu.items if item.name == name)
                pairs = zip(chosen[::2], chosen[1::2], strict=False)
                wishes = [Wish(tuple(o for o in self._site.menu.options if (o.group, o.name) == p)) for p in pairs]
                known = bool(items) and all(wish.options for wish in wishes)
                meaning = Parse((Request("add", items, int(quantity), tuple(wishes)),) * known, off_menu=not known)
                return Alternative(", ".join([f"{quantity} {name}", *chosen[1::2]]), 1.0, meaning)
            case ["quantity", line, quantity] if quantity.isdecimal() and line in map(str, range(len(guest.lines))):
                meaning = Parse((Request("change", quantity=int(quantity), line=int(line)),))
                return Alternative(f"{quantity} {guest.lines[int(line)].item.name}", 1.0, meaning)
        return Alternative("", 1.0, None)

    def hear_all(self, alternatives: Sequence[tuple[str, float]], guest: Guest, tapped: bool) -> list[Alternative]:
        if tapped and alternatives and (parts := taps.decode(alternatives[0][0])):
            return [self.tap(parts, guest)]
        return [self.hear(text, probability, guest) for text, probability in alternatives if probability > 0]


def _names_something(request: Request) -> bool:
    return bool(request.items or request.target or request.wishes)


def _with_held(parse: Parse, held: tuple[Wish, ...]) -> Parse:
    """ "A large..." and then, as a turn of its own, "latte"."""
    if not (held and parse.requests and parse.requests[0].verb == "add"):
        return parse
    first, *rest = parse.requests
    spoken = {option.group for wish in first.wishes for option in wish.options}
    kept = tuple(wish for wish in held if spoken.isdisjoint(option.group for option in wish.options))
    return replace(parse, requests=(replace(first, wishes=kept + first.wishes), *rest))


def _picked(text: str, candidates: Sequence[Candidate]) -> Candidate | None:
    exact = next((choice for choice in candidates if normalise(choice.label) == cues.bare(text)), None)
    said = set(text.split()) - english.PICKING_WORDS
    if exact or not said or not candidates:
        return exact
    if len(said) == 1 and (place := english.ORDINALS.get(next(iter(said)))) is not None and place < len(candidates):
        return candidates[place]
    stems = set(map(singular, said))
    matching = [choice for choice in candidates if stems <= set(map(singular, choice.words))]
    return matching[0] if len(matching) == 1 else None
