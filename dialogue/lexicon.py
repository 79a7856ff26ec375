"""Cuts a sentence into the menu's names and the words that join them. The longest name wins."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import Enum, auto

from dialogue.english import vocabulary as english
from dialogue.english.text import normalise, plural, singular
from dialogue.menu import Entry, Item, Option
from dialogue.site import Site

ORDER_COMMANDS = ("finish", "undo", "start_over", "together")
_SHORTEST_MISSPELLING = 6  # shorter words are too often other words
_MISSPELLING_SIMILARITY = 0.86


class Kind(Enum):
    NAME = auto()  # of items, options or a group
    UNKNOWN = auto()
    FILLER = auto()
    OPENER = auto()
    NUMBER = auto()
    ARTICLE = auto()
    DEFINITE = auto()
    ANOTHER = auto()
    MORE = auto()
    AND = auto()
    OR = auto()
    WITH = auto()
    WITHOUT = auto()
    ONTO = auto()
    INSTEAD_OF = auto()
    INSTEAD = auto()
    PRONOUN = auto()
    EVERY = auto()
    CHANGE = auto()
    CORRECTION = auto()
    REMOVE = auto()
    YES = auto()
    ASSENT = auto()
    NO = auto()
    REFUSAL = auto()
    COMMAND = auto()


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str = ""
    items: tuple[Item, ...] = ()  # several where the name is a family, such as "burger"
    options: tuple[Option, ...] = ()  # several where groups share a name
    group: str = ""
    number: int = 0  # of a pronoun, its line's place in the basket
    command: str = ""
    vague: bool = False  # `items` is a family or a category, not what one item is called


_FUNCTION_WORDS: Mapping[Kind, Iterable[str]] = {
    Kind.FILLER: (*english.FILLERS, *english.AMOUNTS),
    Kind.OPENER: english.OPENERS,
    Kind.ARTICLE: english.ARTICLES,
    Kind.DEFINITE: english.DEFINITE,
    Kind.ANOTHER: english.ANOTHER,
    Kind.MORE: english.MORE,
    Kind.AND: english.AND,
    Kind.OR: english.OR,
    Kind.WITH: english.WITH,
    Kind.WITHOUT: english.WITHOUT,
    Kind.ONTO: english.ONTO,
    Kind.INSTEAD_OF: english.INSTEAD_OF,
    Kind.INSTEAD: english.INSTEAD,
    Kind.PRONOUN: english.PRONOUNS,
    Kind.EVERY: english.EVERY,
    Kind.CHANGE: english.CHANGE,
    Kind.CORRECTION: english.CORRECTION,
    Kind.REMOVE: english.REMOVE,
    Kind.YES: english.YES,
    Kind.ASSENT: english.ASSENT,
    Kind.NO: english.NO,
    Kind.REFUSAL: english.REFUSAL,
}


def names_of(entry: Entry) -> list[str]:
    """The name and synonyms, normalised."""
    return list(dict.fromkeys(filter(None, map(normalise, (entry.name, *entry.synonyms)))))


def _opens(tokens: list[Token]) -> bool:
    starts = (Kind.OPENER, Kind.ARTICLE, Kind.NUMBER)
    return any(token.kind in starts or token.text in english.MENU_QUESTION_WORDS for token in tokens[:2])


class Lexicon:
    def __init__(self, site: Site) -> None:
        self._phrases = {phrase: Token(kind) for kind, listed in _FUNCTION_WORDS.items() for phrase in listed}
        self._phrases |= {phrase: Token(Kind.NUMBER, number=n) for phrase, n in english.NUMBERS.items()}
        self._phrases |= {phrase: Token(Kind.PRONOUN, number=place) for phrase, place in english.PLACES.items()}
        self._phrases |= {normalise(phrase): Token(Kind.OPENER) for phrase in site.settings.order_openers}
        for key in ORDER_COMMANDS:
            self._phrases |= {normalise(said): Token(Kind.COMMAND, command=key) for said in site.phrases[key].examples}
        self._names: dict[str, Token] = {}  # without spaces, so that "cheese burger" is "cheeseburger"
        self._add_menu(site)
        for amount in english.AMOUNTS:  # "a little" is an article and a size on some menus
            if amount.split()[-1] in self._names:
                del self._phrases[amount]
        spoken = [name for entry in (*site.menu.items, *site.menu.options) for name in names_of(entry)]
        self._longest = max(len(phrase.split()) for phrase in (*self._phrases, *spoken)) + 2
        self._spellings: dict[str, set[str]] = {}
        for word in " ".join(spoken).split():
            self._spellings.setdefault(word[0], set()).add(word)

    def _add_menu(self, site: Site) -> None:
        """Exact names first; each looser kind of name takes only what is still free."""
        menu = site.menu
        entries: list[Entry] = [*menu.items, *menu.options]
        respelt = {normalise(word): normalise(said) for word, said in site.pronunciations.items()}
        named = [(name, entry) for entry in entries for name in names_of(entry)]
        self._add([(normalise(entry.name), entry) for entry in entries], firm=True)
        self._add(named, firm=True)
        plurals = {plural(normalise(item.name)) for item in menu.items}
        self._add([(variant, entry) for name, entry in named for variant in english.spoken_variants(name)], firm=True)
        categories = [(name, item) for item in menu.items for name in english.category_names(normalise(item.category))]
        self._add([(name, item) for name, item in categories if name not in plurals], vague=True)
        self._add([(variant, entry) for name, entry in named for variant in english.loose_variants(name)])
        self._add([(respelt[name], entry) for name, entry in named if name in respelt])
        shortened = [(english.short_name(name, e.group), e) for name, e in named if isinstance(e, Option)]
        self._add([(said, entry) for name, entry in shortened if name for said in english.spoken_variants(name)])
        families = [(english.head_noun(normalise(item.name)), item) for item in menu.items]
        families += categories
        families += [(english.head_noun(name), item) for name, item in families if name]
        self._add([(form(name), item) for name, item in families for form in (str, singular, plural)], vague=True)
        for group in menu.groups:
            for name in {form(normalise(group.name)) for form in (str, singular, plural)} - {*self._phrases, ""}:
                key = name.replace(" ", "")
                self._names[key] = replace(self._names.get(key, Token(Kind.NAME)), group=group.name)

    def _add(self, named: Iterable[tuple[str, Entry]], firm: bool = False, vague: bool = False) -> None:
        found: dict[str, dict[Entry, None]] = {}
        for name, entry in named:
            if name and (firm or name not in self._phrases):
                found.setdefault(name.replace(" ", ""), {})[entry] = None
        for key, entries in found.items():
            token = self._names.get(key, Token(Kind.NAME))
            if not token.items and (items := tuple(entry for entry in entries if isinstance(entry, Item))):
                token = replace(token, items=items, vague=vague)
            options = token.options or tuple(entry for entry in entries if isinstance(entry, Option))
            self._names[key] = replace(token, options=options)

    def tokens(self, prepared: str) -> list[Token]:
        """The cut with the fewest unknown words, then the fewest pieces, then the most words in names."""
        words = prepared.split()
        best: list[tuple[tuple[int, int, int], list[Token]]] = [((0, 0, 0), [])]
        for end in range(1, len(words) + 1):
            cuts = []
            for start in range(max(0, end - self._longest), end):
                if token := self._look_up(words[start:end]):
                    (unknown, pieces, named), before = best[start]
                    named -= (end - start) * (token.kind is Kind.NAME)
                    cuts.append(((unknown + (token.kind is Kind.UNKNOWN), pieces + 1, named), [*before, token]))
            best.append(min(cuts, key=lambda cut: cut[0]))
        return best[-1][1]

    def _look_up(self, words: list[str]) -> Token | None:
        text = " ".join(words)
        token = self._names.get("".join(words)) or self._phrases.get(text)
        if not token and len(words) > 2 and english.INTERJECTED.isdisjoint((words[0], words[-1])):
            kept = [word for word in words if word not in english.INTERJECTED]
            token = self._names.get("".join(kept)) or self._phrases.get(" ".join(kept))
        if not token and len(words) == 1:
            token = Token(Kind.UNKNOWN)
        return replace(token, text=text) if token else None

    def read(self, text: str) -> list[Token]:
        """`tokens`, with slips of spelling in the menu's longer words mended, unless it is about something else."""
        tokens = self.tokens(english.prepare(text))
        mended = [self._mend(token.text) if token.kind is Kind.UNKNOWN else token.text for token in tokens]
        if mended == [token.text for token in tokens]:
            return tokens
        read = self.tokens(" ".join(mended))
        return tokens if any(token.kind is Kind.UNKNOWN for token in read) and not _opens(read) else read

    def _mend(self, word: str) -> str:
        if len(word) < _SHORTEST_MISSPELLING:
            return word
        close = get_close_matches(word, self._spellings.get(word[0], ()), n=1, cutoff=_MISSPELLING_SIMILARITY)
        return close[0] if close else word
