"""What the form of a sentence tells: that it is meant for the kiosk, calls for help, or states an allergy."""

import re
from collections.abc import Iterable

from dialogue.english.text import normalise, singular
from dialogue.english.vocabulary import ARTICLES, NARRATIVE, NUMBERS, STOCK_CUE, STRUCTURAL, words

_LEAD = r"(?:(?:um|uh|er|erm|oh|hi|hello|hey|okay|so|well|and|yes|no|sorry|excuse me|please|but|now) )*"
_ASKS = re.compile(
    _LEAD + r"(?:(?:what|where|when|who|why|how|which)(?:'s|s)?\b(?! (?:a|an|he|she|they|i|we|you|it)\b)"
    r"|(?:is|are|do|does|can|could|may|will|would|should|have|has|am|did|isn't|can't|don't) "
    r"(?:i|you|we|there|it|the|this|that|my|your|a|an|any\w*|\w+s|children|people)\b|(?:is|are|does) "
    r"|i(?: am|'m)? (?:need|want|would like|wanna|wonder|was wondering|looking for|trying to|can't find|lost)\b"
    r"|i(?:'d like|(?:'ve| have)? (?:lost|left|forgot|forgotten|dropped) (?:my|our)\b|'ve lost| have lost)"
    r"|we(?: need| want|'d like| would like|'re looking)"
    r"|(?:tell|show|give|help|get) (?:me|us)\b|(?:find|book|explain|directions|looking for|any)\b)"
)
_ASKS_ANYWHERE = re.compile(r"\b(?:please$|(?:can|could|do) you\b|(?:can|do|should) i\b|where(?:'s| is| are)\b)")
_LONGEST_QUESTION = 25
_POLITE = re.compile(
    r"^(?:(?:um|uh|er|oh|okay|so|well|please|hi|hello|hey|sorry|excuse me|can you|could you|would you|a bit|a little"
    r"|thanks|thank you|yes|no) )+|(?: (?:please|thanks|thank you|now|then|um|uh|a bit|a little|for me))+$"
)

_KIN = r"(?:mum|mom|mummy|mommy|mama|mother|dad|daddy|papa|father|parents|grandma|grandpa|granny|child|kid|kids|"
_KIN += r"children|son|daughter|baby|toddler|boy|girl|brother|sister|family)(?: |$)"
_STAFF = r"(?:a |an |the |some |a real |an actual )?(?:person|human|someone|somebody|staff|member of staff|manager)\b"
_HELP = re.compile(
    rf"^{_LEAD}(?:(?:somebody |someone )?help(?: me| us)?(?: please)? ?)+$"
    rf"|\b(?:(?:i|we|i've|we've|i have|we have) lost|can't find|cannot find|can not find|where is|where's|i want) "
    rf"(?:my|our) (?:little )?{_KIN}"
    rf"|\b(?:my|our) (?:little )?{_KIN}(?:is|has gone|went|are|got) (?:missing|lost|gone|hurt)"
    r"|\b(?:i'm|i am|im|we're|we are) (?:lost|hurt|bleeding|scared)(?: please| help.*)?$|\b(?:lost|missing) child\b"
    rf"|^{_LEAD}(?:(?:can|could) (?:you|i) |i (?:want|need|would like)(?: to)? |i'd like to |let me )?(?:please )?"
    rf"(?:get|get me|call|fetch|(?:speak|talk) (?:to|with)) {_STAFF}(?: please| now| to help(?: me)?)*$"
    r"|\b(?:call|need|get) (?:an ambulance|the police|a doctor)\b|\b(?:it's|this is|there's|there is) an emergency\b"
    r"|\b(?:someone|somebody)(?: is| has|'s)? (?:hurt|injured|collapsed|fainted|choking|not breathing)\b"
    r"|\b(?:there's|there is) a fire$|^(?:fire ?)+$"
)

_REFERS_BACK = re.compile(r"\b(?:it|they|them|that|(?<!is )(?<!are )there)\b")
_ELLIPSIS = re.compile(r"^(?:and |what about |how about )")

_WHO = r"(?:(?:i'm|i am|im|we're|we are|she's|he's|(?:my \w+|she|he) is|i have|i've got|(?:my \w+|she|he) has) )?"
_DEGREE = r"(?:(?:a|an|very|severely|severe|really|also|bad|badly) )*"
_LISTED = r"(?P<named>(?:(?!(?:can|could|so|i|i'd|i'll|please|but|is|does|what|and (?:a|an|can|i|i'd))\b)\S+ ?){1,6})"
_ALLERGY = [
    re.compile(rf"{_WHO}{_DEGREE}(?<!not )(?:allergic|intolerant|allergy|allergies) to {_LISTED}"),
    re.compile(rf"(?:i|we|my \w+|she|he) (?:can't|cannot) eat {_LISTED}"),
    re.compile(
        rf"(?:(?<=^)|(?={_WHO[:-1]})){_WHO}{_DEGREE}(?P<named>(?:\w+ and )?(?:tree )?\w+) (?:allergy|intoleran\w+)"
    ),
    re.compile(rf"{_WHO}{_DEGREE}(?P<named>co?eliac)(?: disease)?"),
    re.compile(rf"{_WHO[:-1]}{_DEGREE}(?P<named>)(?:allergic|allergies|allergy)\b"),
]
_NO_ALLERGY = re.compile(r"\b(?:not|no|don't have (?:a|an|any)) (?:\w+ )?(?:allerg|intoleran)")
_ALLERGEN_FAMILIES = [
    words("milk dairy lactose"),
    words("gluten wheat barley rye coeliac celiac"),
    words("nut peanut almond hazelnut walnut cashew pecan pistachio"),
    words("soy soya soybean"),
    words("shellfish crustacean mollusc prawn shrimp seafood"),
    words("fish seafood"),
    words("sulphite sulfite"),
]
ALLERGEN_WORDS = words("egg sesame mustard celery lupin tree").union(*_ALLERGEN_FAMILIES)

_PROFANITY = re.compile(
    r"\b(?:\w*(?:fuck|shit(?!ake)|bitch|wank(?<!swank)|nigg[ae]|faggot)\w*|(?:cunt|twat|slut|whore|bastard|prick|dick|"
    r"cock|pussy|tit|arse|ass|asshole|arsehole|dickhead|bollock|piss|pissed|crap|damn|retard|fag|bugger|penis)(?:s|es)?)\b",
    re.IGNORECASE,
)
STOP_WORDS = words("""
    a an the is are am was be do does did can could would will i you we me my your it this that there to of in on at
    for and or with please um uh what what's how have has any some get i'm i'd like want need tell about
    where where's when who why which""")


def is_addressed(text: str) -> bool:
    """Whether normalised words read like a question or request to a guide, and not like a story or chat."""
    said = text.split()
    narrated = len(NARRATIVE.intersection(said) - {"they", "was", "their"}) > 0
    return len(said) <= _LONGEST_QUESTION and not narrated and bool(_ASKS.match(text) or _ASKS_ANYWHERE.search(text))


def asks_for_stock(text: str) -> bool:
    return bool(STOCK_CUE.search(text)) and "there" not in text.split()


def names_a_thing(text: str) -> bool:
    """ "Two pizzas", or "tea please"."""
    first, *rest = text.split() or [""]
    counted = first in (*ARTICLES, *NUMBERS) or text.endswith(" please")
    return counted and 0 < len(rest) <= 3 and rest[-1] not in NUMBERS and STRUCTURAL.isdisjoint(text.split())


def thanks(text: str) -> bool:
    return bool(re.search(r"\b(?:thanks|thank you|cheers)\b", text))


def is_short(text: str) -> bool:
    """Short enough to be an answer to the kiosk's question."""
    return len(bare(text).split()) <= 2


def bare(text: str) -> str:
    """Without the politeness around it."""
    return _POLITE.sub("", text)


def calls_for_help(text: str) -> bool:
    return bool(_HELP.search(text))


def is_elliptic(text: str) -> bool:
    return bool(_ELLIPSIS.match(text)) and is_short(_ELLIPSIS.sub("", text).removeprefix("the "))


def complete(text: str, last_question: str, subject: str) -> str | None:
    """Spell out a follow-up such as "when does it close" or "what about the pool". None where it is none."""
    if _REFERS_BACK.search(text):
        return _REFERS_BACK.sub(lambda _: subject, text, count=1)
    if is_elliptic(text) and subject in last_question:
        return last_question.replace(subject, _ELLIPSIS.sub("", text))
    return None


def shares_a_word(first: str, second: str) -> bool:
    return not set(first.split()).isdisjoint(set(second.split()) - STOP_WORDS)


def split_allergy(text: str) -> tuple[str | None, str]:
    """The allergy that normalised words state ("" where they do not say to what), and the rest of them."""
    if not _NO_ALLERGY.search(text):
        for pattern in _ALLERGY:
            match = pattern.search(text)
            if match and match["named"].strip() not in ("a", "an", "the", "my", "food", "have", "any", "about"):
                return match["named"].strip(), f"{text[: match.start()]} {text[match.end() :]}".strip()
    return None, text


def shared_allergens(stated: Iterable[str], listed: Iterable[str]) -> list[str]:
    """Those listed that someone with the stated allergies should hear of: milk, for "dairy"."""
    feared = {singular(word) for allergy in stated for word in normalise(allergy).split()}
    feared = feared.union(*(family for family in _ALLERGEN_FAMILIES if family & feared))
    return [name for name in listed if feared.intersection(map(singular, normalise(name).split())) - STOP_WORDS]


def mask_profanity(text: str) -> str:
    return _PROFANITY.sub(lambda match: "*" * len(match[0]), text)
