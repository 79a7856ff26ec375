"""The weighted automaton of what people say when they order. Each state's weights are scaled to sum to 1."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum, auto

from dialogue.english import vocabulary as english
from dialogue.english.text import normalise, number_words, plural
from dialogue.lexicon import names_of
from dialogue.menu import Entry, Group, Menu
from dialogue.site import Site

Arc = tuple[int, int, str, float]
Shares = Mapping[str, float]
_EMPTY: Shares = {"": 1.0}
_SYNONYM = 0.4  # beside the name's 1
_VARIANT = 0.3


class State(IntEnum):
    START = 0
    OPENER = auto()
    QUANTITY = auto()
    BEFORE_ONE = auto()  # options, then an item
    BEFORE_MANY = auto()
    ONE_ITEM = auto()
    AFTER_ITEM = auto()
    WITH = auto()
    OPTION = auto()
    AFTER_OPTION = auto()
    HESITATING = auto()
    CORRECTING = auto()
    CHANGING = auto()
    CHANGED_TO = auto()
    BARE_OPTION = auto()
    REMOVING = auto()
    ANSWERED = auto()
    CLOSING = auto()
    END = auto()


class _Automaton:
    def __init__(self) -> None:
        self._weights: defaultdict[tuple[State, State, str], float] = defaultdict(float)
        self._stops: dict[State, float] = {}

    def go(self, source: State, target: State, weight: float, said: Shares | Iterable[str] = _EMPTY) -> None:
        shares = said if isinstance(said, Mapping) else dict.fromkeys(said, 1.0)
        total = sum(shares.values())
        for phrase, share in shares.items():
            self._weights[source, target, phrase] += weight * share / total

    def stop(self, state: State, weight: float) -> None:
        self._stops[state] = weight

    def finish(self) -> tuple[tuple[Arc, ...], dict[int, float]]:
        """Without the states that lead nowhere, as those for options do on a menu that has none."""
        live = set(self._stops)
        moves = {(source, target) for source, target, _ in self._weights}
        while more := {source for source, target in moves if target in live} - live:
            live |= more
        kept = {arc: weight for arc, weight in self._weights.items() if arc[1] in live}
        totals = defaultdict(float, self._stops)
        for (source, _, _), weight in kept.items():
            totals[source] += weight
        arcs = tuple((int(s), int(t), phrase, weight / totals[s]) for (s, t, phrase), weight in kept.items())
        return arcs, {int(state): weight / totals[state] for state, weight in self._stops.items()}


def order_automaton(site: Site) -> tuple[tuple[Arc, ...], dict[int, float]]:
    """Its size is linear in the menu. With no menu it holds the short answers only."""
    graph = _Automaton()
    graph.go(State.START, State.ANSWERED, 0.12, english.SHORT_ANSWERS)
    graph.stop(State.ANSWERED, 0.95)
    if site.menu.items:
        _openings(graph, site)
        _items(graph, site.menu, site.settings.max_quantity)
        _continuations(graph, site.menu)
        _corrections(graph, site.menu, site.settings.max_quantity)
    return graph.finish()


def _openings(graph: _Automaton, site: Site) -> None:
    own = filter(None, map(normalise, site.settings.order_openers))
    graph.go(State.START, State.OPENER, 0.74)
    graph.go(State.START, State.OPENER, 0.06, english.LEAD_INS)
    graph.go(State.OPENER, State.QUANTITY, 0.66, (*english.COMMON_OPENERS, *own))
    graph.go(State.OPENER, State.QUANTITY, 0.12, english.RARE_OPENERS)
    graph.go(State.OPENER, State.QUANTITY, 0.02, english.PRICE_OPENERS)
    graph.go(State.OPENER, State.QUANTITY, 0.2)


def _items(graph: _Automaton, menu: Menu, most: int) -> None:
    graph.go(State.QUANTITY, State.BEFORE_ONE, 0.84, english.SINGLE)
    graph.go(State.QUANTITY, State.BEFORE_ONE, 0.06)
    graph.go(State.QUANTITY, State.BEFORE_MANY, 0.08, _numbers(2, most))
    graph.go(State.QUANTITY, State.QUANTITY, 0.02, english.HESITATIONS)
    leading = _options(menu, leading=True)
    for state in (State.BEFORE_ONE, State.BEFORE_MANY):
        graph.go(state, state, 0.5, leading)
        graph.go(state, state, 0.015, english.HESITATIONS)
    graph.go(State.BEFORE_ONE, State.ONE_ITEM, 0.485)
    graph.go(State.ONE_ITEM, State.AFTER_ITEM, 1, _said(menu.items))
    graph.go(State.BEFORE_MANY, State.AFTER_ITEM, 0.465, {plural(n): s for n, s in _said(menu.items).items()})
    graph.go(State.BEFORE_MANY, State.ONE_ITEM, 0.02)


def _continuations(graph: _Automaton, menu: Menu) -> None:
    joint, conjunction = english.WITH[:1], english.AND[:1]
    for state, stop, with_option, and_option in (
        (State.AFTER_ITEM, 0.36, 0.44, 0.01),
        (State.AFTER_OPTION, 0.55, 0.02, 0.25),
        (State.HESITATING, 0.0, 0.1, 0.04),
    ):
        graph.go(state, State.WITH, with_option, joint)
        graph.go(state, State.WITH, and_option, conjunction)
        graph.go(state, State.OPTION, 0.015)
        graph.go(state, State.OPTION, 0.01, english.LEAVING_OUT)
        graph.go(state, State.QUANTITY, 0.05, conjunction)
        graph.go(state, State.CORRECTING, 0.01)
        graph.go(state, State.END, 0.08, english.CLOSERS)
        if stop:
            graph.stop(state, stop)
            graph.go(state, State.HESITATING, 0.01, english.HESITATIONS)
    graph.go(State.WITH, State.OPTION, 0.95)
    graph.go(State.WITH, State.OPTION, 0.015, english.ARTICLES[:1])
    graph.go(State.WITH, State.OPTION, 0.015, english.NO)
    graph.go(State.WITH, State.OPTION, 0.02, english.HESITATIONS)
    graph.go(State.OPTION, State.AFTER_OPTION, 1, _options(menu, leading=False))
    graph.stop(State.END, 0.93)
    graph.go(State.END, State.CORRECTING, 0.03)
    graph.go(State.END, State.WITH, 0.02, joint)
    graph.go(State.END, State.QUANTITY, 0.02, conjunction)


def _corrections(graph: _Automaton, menu: Menu, most: int) -> None:
    graph.go(State.START, State.CORRECTING, 0.03)
    graph.go(State.ANSWERED, State.CORRECTING, 0.03)
    graph.go(State.CORRECTING, State.CHANGING, 0.7)
    graph.go(State.CORRECTING, State.CHANGING, 0.15, english.CORRECTIONS)
    graph.go(State.CORRECTING, State.CHANGED_TO, 0.15, english.CORRECTIONS)
    graph.go(State.CHANGING, State.CHANGED_TO, 1, english.CHANGES)
    graph.go(State.CHANGED_TO, State.BARE_OPTION, 0.45)
    graph.go(State.CHANGED_TO, State.BARE_OPTION, 0.2, english.ARTICLES[:1])
    graph.go(State.CHANGED_TO, State.BEFORE_ONE, 0.15, english.ARTICLES)
    graph.go(State.CHANGED_TO, State.CLOSING, 0.2, _numbers(1, most))

    graph.go(State.START, State.BARE_OPTION, 0.03)
    graph.go(State.START, State.WITH, 0.007, english.WITH[:1])
    graph.go(State.START, State.OPTION, 0.003, english.LEAVING_OUT)
    graph.go(State.BARE_OPTION, State.CLOSING, 1, _options(menu, leading=True, short=True))
    graph.go(State.START, State.REMOVING, 0.01, english.REMOVALS)
    graph.go(State.REMOVING, State.CLOSING, 1, _said(menu.items))
    graph.stop(State.CLOSING, 0.8)
    graph.go(State.CLOSING, State.END, 0.14, english.CLOSERS)
    graph.go(State.CLOSING, State.WITH, 0.04, english.WITH[:1])


def _numbers(least: int, most: int) -> Shares:
    """Small numbers are far more usual. Some above the cap are heard too, so that they can be refused."""
    return {number_words(n): n**-2.5 for n in range(least, min(max(most, 12), 20) + 1)}


def _said(entries: Iterable[Entry]) -> dict[str, float]:
    """Each entry's name is equally likely; its synonyms and variants come on top."""
    shares: defaultdict[str, float] = defaultdict(float)
    for entry in entries:
        for rank, name in enumerate(names_of(entry)):
            for variant in english.spoken_variants(name):
                shares[variant] += (_SYNONYM if rank else 1) * (1 if variant == name else _VARIANT)
    return shares


def _options(menu: Menu, leading: bool, short: bool = False) -> Shares:
    shares: defaultdict[str, float] = defaultdict(float)
    for group in menu.groups:
        said = _said(group.options)
        if short:
            said |= {brief: said[name] for name in said if (brief := english.short_name(name, group.name))}
        weight = _group_weight(group, leading) / sum(said.values())
        for name, share in said.items():
            shares[name] += weight * share
    return shares


def _group_weight(group: Group, leading: bool) -> float:
    """Sizes come before the item; extras and amounts ("a bit of milk") come after it."""
    if group.name.lower() in english.SIZE_GROUPS:
        return 1.5 if leading else 0.15
    amounts = sum(english.is_amount(normalise(option.name)) for option in group.options)
    if group.multiple or 2 * amounts > len(group.options):
        return 0.1 if leading else 2.0
    return 1.0 if leading else 0.5
