"""Reads requests out of a sentence's tokens, or finds that it is no order at all."""

from dataclasses import dataclass, field, replace

from dialogue.english import vocabulary as english
from dialogue.lexicon import Kind, Token
from dialogue.menu import Item, fits
from dialogue.requests import Mode, Parse, Request, Wish

_DETERMINERS = {Kind.ARTICLE, Kind.DEFINITE, Kind.NUMBER, Kind.ANOTHER}
_NOUNS = {Kind.NAME, Kind.UNKNOWN, Kind.PRONOUN}
_MODIFIERS = {Kind.MORE, Kind.EVERY, Kind.INSTEAD}
_VERBS = {Kind.OPENER, Kind.CHANGE, Kind.REMOVE}
_AMENDS = {Kind.CORRECTION, Kind.REFUSAL, Kind.CHANGE, Kind.OR}
_LARGEST_NUMBER = 1000  # far above any cap
_LONGEST_PREAMBLE = 6
_LONGEST_UNKNOWN_NAME = 3


@dataclass
class _Chunk:
    """A noun phrase with at most one item, and the joining words in front of it."""

    leads: set[Kind] = field(default_factory=set)
    joint: Kind | None = None  # the last of the leads
    determiner: Token | None = None
    modifiers: set[Kind] = field(default_factory=set)
    nouns: list[Token] = field(default_factory=list)
    head: Token | None = None  # the noun that is an item

    @property
    def items(self) -> tuple[Item, ...]:
        return self.head.items if self.head else ()

    @property
    def number(self) -> int | None:
        return self.determiner.number if self.determiner and self.determiner.kind is Kind.NUMBER else None

    @property
    def names(self) -> list[Token]:
        return [noun for noun in self.nouns if noun.kind is Kind.NAME and noun is not self.head]

    def has(self, *kinds: Kind) -> bool:
        present = {token.kind for token in (*self.nouns, self.determiner) if token}
        return not (self.leads | self.modifiers | present).isdisjoint(kinds)


def parse_order(tokens: list[Token]) -> Parse | None:
    """None for talk about something else, whatever menu words it holds."""
    command = next((token.command for token in tokens if token.command), "")
    meant = [token for token in tokens if token.kind not in (Kind.FILLER, Kind.COMMAND)]
    kinds = {token.kind for token in meant}
    if kinds <= {Kind.YES, Kind.ASSENT, Kind.NO, Kind.REFUSAL, Kind.AND, Kind.CORRECTION, Kind.OPENER}:
        return _short_answer(tokens, kinds, command)
    trimmed = _without_asides([token for token in meant if token.kind not in (Kind.YES, Kind.ASSENT)])
    if trimmed is None:
        return None
    if _only_numbers(trimmed):
        return None
    builder = _Builder()
    place = next((token.number for token in trimmed if token.kind is Kind.PRONOUN and token.number), None)
    chunks = _chunks(_join_numbers(trimmed))
    for index, chunk in enumerate(chunks):
        builder.take(chunk, chunks[index + 1 :])
    requests = builder.finish()
    if place and requests and not requests[0].target:
        requests = (replace(requests[0], line=place - 1), *requests[1:])
    if not (requests or builder.off_menu):
        return None
    awkward = builder.awkward or len(trimmed) < len(meant) - 1
    return Parse(requests, None, command, builder.off_menu, builder.nearest, awkward)


def _only_numbers(tokens: list[Token]) -> bool:
    """A year or a phone number is no quantity, though "no, two" is."""
    kinds = {token.kind for token in tokens}
    return kinds.isdisjoint({Kind.NAME, Kind.NO, Kind.ANOTHER, Kind.MORE, *_VERBS, *_AMENDS} - {Kind.OR})


def _short_answer(tokens: list[Token], kinds: set[Kind], command: str) -> Parse | None:
    hedged = Kind.OPENER in kinds or any(token.text in english.HEDGE for token in tokens)
    if kinds & {Kind.NO, Kind.REFUSAL} or (Kind.YES in kinds and (hedged or kinds & {Kind.AND, Kind.CORRECTION})):
        return Parse(polarity="no", command=command)
    if kinds & {Kind.YES, Kind.ASSENT} and not hedged and Kind.AND not in kinds:
        return Parse(polarity="yes", command=command)
    return Parse(command=command) if command else None


def _without_asides(tokens: list[Token]) -> list[Token] | None:
    """Drop a preamble and a closing aside ("for my mum"). None where what is left is some other sentence."""
    said = {word for token in tokens if token.kind is Kind.UNKNOWN for word in token.text.split()}
    opener = next((i for i, token in enumerate(tokens) if token.kind is Kind.OPENER), None)
    if opener and all(token.kind is not Kind.NAME for token in tokens[:opener]):
        preamble = {token.text for token in tokens[:opener] if token.kind is Kind.UNKNOWN}
        if opener > _LONGEST_PREAMBLE or preamble & (english.NARRATIVE | english.QUESTION_WORDS):
            return None
        if preamble:
            if tokens[opener].text in english.NEEDS_SUBJECT:
                return None
            tokens = tokens[opener:]
    if not said:
        return tokens
    tokens = _drop_asides(tokens, commanded=any(token.kind in _VERBS for token in tokens[:2]))
    unknown = [token.text for token in tokens if token.kind is Kind.UNKNOWN]
    names = sum(token.kind is Kind.NAME for token in tokens)
    opened = tokens[0].kind is Kind.OPENER or (len(tokens) > 1 and tokens[1].kind is Kind.OPENER)
    if english.STRUCTURAL.intersection(unknown) or len(unknown) > _LONGEST_UNKNOWN_NAME + opened * names:
        return None
    if unknown and any(token.kind is Kind.ONTO for token in tokens):
        return tokens if names and tokens[0].kind in _VERBS else None
    if unknown and not opened and (not names or tokens[0].kind in (Kind.DEFINITE, Kind.PRONOUN)):
        return None
    return tokens


def _drop_asides(tokens: list[Token], commanded: bool) -> list[Token]:
    """An aside follows a name, and runs to the next "and" or "with" that more of the order follows."""
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        starts = token.text in (english.ASIDE_STARTS if commanded else english.RECIPIENT_STARTS)
        if starts and kept and kept[-1].kind is Kind.NAME and kept[0].kind is not Kind.CHANGE:
            joints = (i for i in range(index, len(tokens)) if tokens[i].kind in (Kind.AND, Kind.WITH, Kind.WITHOUT))
            end = next(joints, len(tokens))
            aside = tokens[index:end]
            short = commanded or len(aside) <= _LONGEST_UNKNOWN_NAME
            if short and any(t.kind is Kind.UNKNOWN for t in aside) and all(t.kind is not Kind.NAME for t in aside):
                index = end
                continue
        kept.append(token)
        index += 1
    return kept


def _join_numbers(tokens: list[Token]) -> list[Token]:
    """ "Two hundred" and "two dozen" multiply, "a dozen" is twelve, and "a small one" ends in a pronoun."""
    joined: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        last = joined[-1] if joined else Token(Kind.AND)
        if token.kind is Kind.NUMBER and last.kind is Kind.NUMBER and token.text in english.MULTIPLIERS:
            joined[-1] = replace(last, number=min(last.number * token.number, _LARGEST_NUMBER))
        elif token.kind is Kind.NUMBER and last.kind is Kind.NUMBER and last.number >= 100:
            joined[-1] = replace(last, number=last.number + token.number)
        elif token.text == english.THAT_ONE and last.kind is Kind.CHANGE and not (following and following.options):
            joined += [token] if following and following.kind is Kind.ONTO else [token, Token(Kind.NUMBER, number=1)]
        elif token.text == english.ONE and last.options and not last.items and not (following and following.items):
            pronoun = not (following and following.options)
            joined.append(Token(Kind.PRONOUN, token.text) if pronoun else token)
        else:
            joined.append(token)
    return joined


def _chunks(tokens: list[Token]) -> list[_Chunk]:
    phrases = [_Chunk()]
    for token in tokens:
        chunk = phrases[-1]
        if token.kind in _NOUNS:
            chunk.nouns.append(token)
        elif token.kind in _MODIFIERS:
            chunk.modifiers.add(token.kind)
        elif token.kind in _DETERMINERS:
            only_pronoun = all(noun.kind is Kind.PRONOUN for noun in chunk.nouns)
            if not only_pronoun:
                phrases.append(chunk := _Chunk())
            elif chunk.nouns:
                chunk.nouns.clear()
                chunk.leads.add(Kind.PRONOUN)
            if not (token.kind is Kind.DEFINITE and chunk.number):
                chunk.determiner = token
            else:
                chunk.modifiers.add(Kind.DEFINITE)
        else:
            if chunk.nouns or chunk.determiner:
                phrases.append(chunk := _Chunk())
            chunk.leads.add(token.kind)
            chunk.joint = token.kind
    chunks: list[_Chunk] = []
    for phrase in phrases:
        chunks += _split_at_items(phrase, chunks)
    return chunks


def _split_at_items(phrase: _Chunk, before: list[_Chunk]) -> list[_Chunk]:
    """Settle which names are items, where a name such as "fries" may also be an option, and give each a chunk."""
    current = next((chunk.items for chunk in reversed(before) if chunk.items), ())
    parts = [replace(phrase, nouns=[])]
    for index, noun in enumerate(phrase.nouns):
        part = parts[-1]
        later = [item for other in phrase.nouns[index + 1 :] for item in other.items]
        if not _is_item(noun, part, later or list(part.items or current), before, bool(later)):
            part.nouns.append(noun)
        elif part.head:
            between = part.nouns.index(part.head) + 1
            parts.append(_Chunk(nouns=[*part.nouns[between:], noun], head=noun))
            del part.nouns[between:]
        elif part.nouns and current and part.leads & {Kind.WITH, Kind.WITHOUT} and not part.determiner:
            parts.append(_Chunk(nouns=[*part.nouns[1:], noun], head=noun))
            del part.nouns[1:]
        else:
            part.nouns.append(noun)
            part.head = noun
    return parts


def _is_item(noun: Token, part: _Chunk, hosts: list[Item], before: list[_Chunk], precedes_item: bool) -> bool:
    if not noun.items or not (noun.options or noun.group):
        return bool(noun.items)
    if hosts and noun.options and not any(fits(option, item) for option in noun.options for item in hosts):
        return precedes_item is False or not noun.vague
    if precedes_item or part.head or part.has(Kind.WITH, Kind.WITHOUT):
        return False
    listing = bool(before) and not before[-1].head and not part.determiner
    return not (listing or (noun.options and (noun.vague or part.has(Kind.NO)) and not part.determiner))


class _Builder:
    """Turns chunks into requests, left to right."""

    def __init__(self) -> None:
        self.off_menu = False
        self.awkward = False
        self.nearest: Request | None = None
        self._requests: list[Request] = []
        self._held = Request("change")  # options and a number that came before their item
        self._mode: Mode = "with"
        self._offering = False  # what follows describes `nearest`

    def finish(self) -> tuple[Request, ...]:
        return tuple(request for request in self._requests if request != Request("change"))

    def take(self, chunk: _Chunk, later: list[_Chunk]) -> None:
        if not (chunk.nouns or chunk.determiner or chunk.has(Kind.REMOVE)):
            return
        last = self._requests[-1] if self._requests else None
        if chunk.has(Kind.UNKNOWN) or (self._offering and chunk.number and not chunk.leads):  # "one point five"
            self._set_aside(chunk)
        elif chunk.has(Kind.INSTEAD_OF):
            self._instead_of(chunk)
        elif chunk.has(Kind.ONTO) and last and not (chunk.head and last.verb == "add" and last.items):
            self._onto(chunk, last)
        elif self._removes(chunk, last):
            self._remove(chunk)
        elif chunk.head:
            self._item(chunk, later)
        elif self._leads_up_to_item(chunk, later):
            self._held = replace(self._held, wishes=self._held.wishes + self._wishes(chunk))
            self._held = replace(self._held, quantity=chunk.number or self._held.quantity)
        else:
            self._amend(chunk, last)

    def _set_aside(self, chunk: _Chunk) -> None:
        """Nothing that an unknown word describes is ordered."""
        self.off_menu = True
        if not chunk.head:
            self._offering |= bool(chunk.determiner) and not chunk.has(Kind.WITH)
            return
        if not chunk.has(Kind.REMOVE, Kind.CHANGE, Kind.WITHOUT, Kind.NO):
            self.nearest = Request("add", chunk.items, chunk.number, self._wishes(chunk))
        self._offering = True

    def _wishes(self, chunk: _Chunk, count: int = 1) -> tuple[Wish, ...]:
        if chunk.has(Kind.WITHOUT, Kind.REMOVE) or (chunk.has(Kind.OR) and self._mode in ("no", "without")):
            self._mode = "without"
        elif chunk.joint is Kind.NO and not (chunk.head or chunk.determiner):
            self._mode = "no"
        elif chunk.has(*_AMENDS, Kind.INSTEAD, Kind.NO):
            self._mode = "corrected"
        elif not (self._mode == "without" and chunk.leads == {Kind.AND} and not (chunk.head or chunk.determiner)):
            self._mode = "with"
        names = chunk.names
        # "Large size" names one option, not an option and a group.
        named = {option.group for name in names for option in name.options}
        wishes = [
            Wish(name.options, name.group, self._mode) for name in names if name.options or name.group not in named
        ]
        rest = "with" if self._mode == "no" else self._mode
        return (*(replace(wish, count=count) for wish in wishes[:1]), *(replace(w, mode=rest) for w in wishes[1:]))

    def _removes(self, chunk: _Chunk, last: Request | None) -> bool:
        if chunk.has(Kind.REMOVE):
            return bool(chunk.head or not chunk.names)
        listed = last and last.verb == "remove" and chunk.leads == {Kind.AND} and not chunk.has(Kind.ARTICLE)
        bare_no = chunk.leads == {Kind.NO} and not (chunk.determiner or chunk.names or last or self._held.wishes)
        return bool(chunk.head and (listed or chunk.has(Kind.WITHOUT) or (bare_no and not chunk.modifiers)))

    def _remove(self, chunk: _Chunk) -> None:
        quantity = 1 if chunk.has(Kind.ARTICLE) else chunk.number
        several = chunk.head and not quantity and english.is_plural(chunk.head.text)
        every = chunk.has(Kind.EVERY) or bool(several and not english.is_plural(chunk.items[0].name))
        self._requests.append(Request("remove", (), quantity, (), chunk.items, self._wishes(chunk), every=every))

    def _item(self, chunk: _Chunk, later: list[_Chunk]) -> None:
        held, self._held, self._offering = self._held, Request("change"), False
        quantity = held.quantity if chunk.number is None else chunk.number
        wishes = held.wishes + self._wishes(chunk)
        self.awkward |= bool(self._requests) and not (chunk.leads or chunk.determiner)
        becomes = bool(later) and later[0].has(Kind.ONTO)
        if chunk.has(Kind.CHANGE) and (chunk.has(Kind.DEFINITE) or becomes) and not chunk.has(Kind.PRONOUN):
            assert chunk.head
            split = (
                len(wishes)
                if becomes
                else sum(n.kind is Kind.NAME for n in chunk.nouns[: chunk.nouns.index(chunk.head)])
            )
            every = chunk.has(Kind.EVERY)
            request = Request("change", (), None, wishes[split:], chunk.items, wishes[:split], quantity, every)
        elif self._replaces(chunk) and not held.wishes:
            request = Request("change", chunk.items, quantity, wishes)
        else:
            request = Request("add", chunk.items, quantity, wishes)
        self._requests.append(request)

    def _replaces(self, chunk: _Chunk) -> bool:
        if chunk.has(Kind.INSTEAD) or (chunk.has(Kind.CHANGE) and chunk.has(Kind.PRONOUN)):
            return True
        adds = chunk.has(Kind.AND, Kind.ANOTHER, Kind.MORE, Kind.OPENER)
        corrects = chunk.has(Kind.NO, Kind.REFUSAL, Kind.OR) or (chunk.has(Kind.CORRECTION) and not adds)
        return corrects and not chunk.has(Kind.ANOTHER, Kind.MORE, Kind.AND)

    def _leads_up_to_item(self, chunk: _Chunk, later: list[_Chunk]) -> bool:
        """ "A large, no, small latte", or "with soy milk, a latte"."""
        upcoming = next((index for index, other in enumerate(later) if other.head), None)
        if upcoming is None or chunk.has(Kind.CHANGE, Kind.REMOVE, Kind.PRONOUN, Kind.ANOTHER):
            return False
        path = later[: upcoming + 1]
        if any(other.has(Kind.ONTO, Kind.INSTEAD_OF, Kind.REMOVE, Kind.CHANGE) for other in path):
            return False
        if not self._requests and not (path[-1].has(Kind.AND) and path[-1].determiner):
            return True
        begun = self._held != Request("change") or (chunk.determiner and not chunk.has(Kind.WITH))
        return bool(begun) and not any(other.determiner for other in path)

    def _amend(self, chunk: _Chunk, last: Request | None) -> None:
        """A chunk with no item of its own."""
        counts_option = chunk.names and not chunk.has(Kind.PRONOUN, Kind.CHANGE) and self._counts_option(chunk)
        number = None if counts_option else chunk.number
        wishes = self._wishes(chunk, chunk.number or 1 if counts_option else 1)
        again = chunk.has(Kind.PRONOUN) and chunk.has(Kind.AND) and chunk.determiner and not chunk.has(*_AMENDS)
        partial = number and last and last.verb != "remove" and (last.share or (last.quantity or 1) > number)
        if self._offering:
            self.nearest = self.nearest and replace(self.nearest, wishes=self.nearest.wishes + wishes)
        elif chunk.has(Kind.ANOTHER, Kind.MORE) and (chunk.determiner or not chunk.names):
            self._requests.append(Request("add", (), number, wishes))
        elif (partial and not chunk.has(*_AMENDS, Kind.NO)) or self._picks_some(chunk):
            self._requests.append(Request("change", wishes=wishes, share=number))
        elif again or (number and last and chunk.leads == {Kind.AND} and wishes):
            self._requests.append(Request("add", (), number, wishes))
        elif last and last.verb != "remove" and not chunk.has(Kind.EVERY):
            quantity = last.quantity if number is None else number
            self.awkward |= number is not None and not chunk.has(*_AMENDS, Kind.NO)
            self._requests[-1] = replace(last, quantity=quantity, wishes=last.wishes + wishes)
        else:
            self._requests.append(Request("change", (), number, wishes, every=chunk.has(Kind.EVERY)))

    @staticmethod
    def _counts_option(chunk: _Chunk) -> bool:
        """ "With two sugars", as against "two large"."""
        name = chunk.names[0]
        plural = english.is_plural(name.text) and bool(chunk.number)
        return (plural or chunk.has(Kind.WITH)) and not any(
            o.group.lower() in english.SIZE_GROUPS for o in name.options
        )

    @staticmethod
    def _picks_some(chunk: _Chunk) -> bool:
        """ "Make one of them large", as against "make it two large"."""
        return bool(chunk.number) and chunk.has(Kind.CHANGE) and Kind.PRONOUN not in chunk.leads

    def _onto(self, chunk: _Chunk, last: Request) -> None:
        """ "Change the latte to a mocha", or "add cheese to the burger"."""
        if chunk.head and last.wishes and not last.target:
            self._requests[-1] = replace(last, target=chunk.items, target_wishes=self._wishes(chunk))
        elif chunk.head and last.verb == "remove":
            return
        else:
            wishes = tuple(replace(wish, mode="corrected") for wish in self._wishes(chunk))
            quantity = last.quantity if chunk.number is None else chunk.number
            kept = last.wishes if last.verb == "add" or not (wishes or chunk.head) else ()
            self._requests[-1] = replace(last, items=chunk.items or last.items, quantity=quantity, wishes=kept + wishes)

    def _instead_of(self, chunk: _Chunk) -> None:
        """ "A mocha instead of the latte", "soy, not skim", or "not the latte"."""
        unwanted = tuple(replace(wish, mode="without") for wish in self._wishes(chunk))
        last = self._requests.pop() if self._requests else None
        if chunk.head and last:
            self._requests.append(replace(last, target=chunk.items))
        elif chunk.head:
            self._remove(chunk)
        else:
            base = last or Request("change")
            groups = {option.group for wish in base.wishes for option in wish.options}
            swapped = tuple(
                replace(w, mode="dropped") if any(o.group in groups for o in w.options) else w for w in unwanted
            )
            self._requests.append(replace(base, wishes=swapped + base.wishes))
