"""The words that orders are made of, beside the menu's own. Weights are shares among the phrases of one list."""

import re

from dialogue.english.text import normalise, number_words, plural, singular


def phrases(listed: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in listed.split(","))


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


COMMON_OPENERS = phrases("can i get, can i have, i'd like, i want, give me, get me, may i have, i'll have, could i get")
RARE_OPENERS = phrases("""
    could i have, may i get, i would like, i will have, i'll take, i'll get, i need, let me get, let me have,
    can we get, can we have, we'd like, we'll have, i'd like to order, i'd like to have, i'd like to get, can i order,
    can i please have, can i please get, can you get me, can you make me, i'd love, add, make me""")
OPENERS = (
    *COMMON_OPENERS,
    *RARE_OPENERS,
    *phrases("""
    could we get, could we have, i could have, i could get, we could have, we would like,
    we want, we need, we will have, we'll take, i will take, i will get,
    gimme, lemme get, lemme have, i wanna, i want to order, i want to have, i want to get, i want to buy, order,
    i would like to order, i would like to have, i would like to get, i'd like to buy, i'd like to try, can i buy,
    could i order, could i please have, could i please get, may i please have, can i grab, i'll grab, i'll do,
    can i do, i'll go with, i'll go for, i'll try, let's do, let's have, let's go with, i would love, i fancy,
    bring me, get us, give us, i could use, i'm having, i'm gonna have, i'm going to have, i'm gonna get, id like,
    ill have, i like a, i like an, i'd prefer, i'll be having, throw in, put, want, need, can i, could i, may i,
    i'll order, i wanna get, i wanna have, i wanna order, i'd like to add, can i add, we'll get, how about, use"""),
)
# With these between their words, openers stay openers: "can i just get", "i'd also like".
INTERJECTED = words("um uh er erm hmm please just also really maybe")
HESITATIONS = phrases("um, uh")
LEAD_INS = phrases("um, uh, hi, hello, okay, so, please, yeah, and")
CLOSERS = {"please": 0.75, "thanks": 0.12, "thank you": 0.09, "to go": 0.04}
FILLERS = phrases("""
    um, uh, er, erm, hmm, mm, ah, oh, uhm, umm, eh, please, thanks, thank you, thank you very much, cheers, hi, hello,
    hey, hi there, hey there, hello there, good morning, good afternoon, good evening, excuse me, so, well, just, like,
    maybe, i think, i guess, you know, let me see, let's see, then, too, as well, also, to go, for here, to take away,
    for me, for us, can you, could you, would you, will you, now, today, nice, lovely, quick, only, but, kindly,
    if you can, if possible, would be great, would be nice, would be good, will do, is fine, cup of, cups of, glass of,
    glasses of, mug of, slice of, slices of, piece of, pieces of, bowl of, bowls of, bottle of, bottles of, can of,
    cans of, order of, orders of, portion of, portions of, side of, on the side, on top, of, sized, x, make sure,
    from my order, to my order, from the order, to the order, that's, that is, it's, should be, is, be""")
AMOUNTS = phrases("a little bit of, a bit of, a little, a lot of, lots of, a splash of, a dash of, plenty of, some")
ARTICLES = phrases("a, an")
SINGLE = {"a": 0.8, "an": 0.14, "one": 0.05, "the": 0.005, "another": 0.005}
LEAVING_OUT = phrases("no, without")
DEFINITE = phrases("the, my")
ANOTHER = phrases("another, one more, another one, the same again, same again")
MORE = phrases("more")
AND = phrases("and, plus, and also, and then, as well as")
OR = phrases("or, nor")
WITH = phrases("with, extra, with extra, add some, topped with")
WITHOUT = phrases("without, with no, hold the, without any, without the, minus, but no, and no, no more, but not")
ONTO = phrases("to, into, for, in, on")
INSTEAD_OF = phrases("instead of, rather than, not, in place of")
INSTEAD = phrases("instead")
PRONOUNS = phrases("it, that, them, those, this, these, that one, the last one, last one, ones, mine, the other one")
PLACES = {f"the {word} one": place for place, word in enumerate(("first", "second", "third", "fourth"), 1)}
EVERY = phrases("both, all, all of them, both of them, each")
CHANGES = {"make it": 0.5, "make that": 0.4, "change it to": 0.05, "change that to": 0.05}
CHANGE = phrases("make, change, swap, switch, replace")
CORRECTIONS = phrases("actually, sorry, i mean, no wait")
CORRECTION = (
    *CORRECTIONS,
    *phrases("wait, hold on, hang on, i meant, i said, or rather, rather, on second thought, on second thoughts"),
)
REMOVALS = phrases("remove the, cancel the, take off the")
REMOVE = phrases("""
    remove, cancel, delete, drop, take off, take out, forget, forget about, scratch, skip, get rid of, leave out,
    i don't want, i do not want, i don't need, i no longer want, lose, i didn't order, we don't want""")
_FOR_ANOTHER = re.compile(
    r"(?:(?:^|\band )my \w+|(?<=. )and (?:he|she|they))(?:'ll have|'d like| will have| would like| wants)\b"
)
_SPLIT_REMOVAL = re.compile(r"\b(?:take|leave) ((?:\S+ ){1,5}?)(?:off|out)\b(?: (?:of )?(?:my|the) order)?")
PLACING = phrases("place it, place the order, place my order, place order")
YES = PLACING + phrases("""
    yes, yeah, yep, yup, sure, correct, that's right, that is right, that's correct, that is correct, right, go ahead,
    confirm, sounds good, perfect, of course, absolutely, yes it is, i do, i did, i would, i am, that's fine,
    do it, definitely, exactly""")
# These agree when they stand alone, and mean nothing in front of other words.
ASSENT = phrases("okay, alright, all right, fine, great, good")
NO = phrases("no")
REFUSAL = phrases("""
    nope, nah, wrong, that's wrong, that's not right, not right, not yet, not really, neither, none, neither of them,
    don't, i don't, i didn't, incorrect""")
HEDGE = words("but wait actually sorry maybe")
SHORT_ANSWERS = {"yes": 0.36, "no": 0.3, "yeah": 0.06, "yes please": 0.08, "no thanks": 0.06, "no thank you": 0.04}
SHORT_ANSWERS |= {"that's all": 0.06, "that's it": 0.03, "okay": 0.01}
ORDINALS = {"first": 0, "former": 0, "second": 1, "latter": 1, "third": 2, "last": -1}
NUMBERS = {number_words(n): n for n in range(1, 100)} | {"a couple": 2, "a couple of": 2, "a pair of": 2}
NUMBERS |= {"zero": 0, "dozen": 12, "half a dozen": 6, "hundred": 100, "thousand": 1000}
ONE, THAT_ONE = "one", "that one"
UNCLEAR = "[unclear]"  # a recogniser's mark for speech outside its vocabulary
PICKING_WORDS = words("the a an one please um uh i said meant mean want i'd like i'll have it was yes thanks about")
MULTIPLIERS = words("dozen hundred thousand")
SIZE_GROUPS = words("size sizes")
ADJECTIVE_GROUPS = words("flavour flavor flavours flavors temperature style")
ADJECTIVE_ENDS = words("roast decaf iced hot toasted grilled spicy mild rare done still sparkling vegan")

_LEAD = r"^(?:(?:um|uh|er|oh|hi|hello|hey|okay|so|and|but|yes|no|sorry|please|excuse me|can you|could you) )*"
PRICE_OPENERS = phrases("how much is, how much are, how much for")
PRICE_CUE = re.compile(r"\b(how much|prices?|costs?)\b")
ALLERGEN_CUE = re.compile(
    r"\b(allergens?|allergy|allergies|contains?|free|safe for|ingredients|what's in|what is in)\b"
)
CONTENT_CUE = re.compile(
    rf"{_LEAD}(?:(?:is|are) there .* in|(?:does|do|has|have) (?:the|it|they|that|your|a|an|\w+s))\b"
)
STOCK_CUE = re.compile(rf"{_LEAD}(do you (have|sell|do|serve)|have you got|is there|are there|got any)\b")
LIST_CUE = re.compile(rf"{_LEAD}(what|what's|which|tell me|show me|list)\b")
MENU_QUESTION_WORDS = words("""
    how much what what's whats which is are does do did you your have has got sell serve offer there any price prices
    cost costs would will can could i we get choose pick from kind kinds type types sort sorts come comes available
    options choices tell show me us list about different other else flavours flavors menu allergen allergens allergy
    allergies contain contains free safe ingredients information left still""")

# Words that make a sentence of what would otherwise be the name of something to eat.
STRUCTURAL = words("""
    i i'm i've i'll i'd you you're he she we they him her his hers our their your us me its who whom whose what what's
    where where's when why how which am are was were been being has have had do does did done not never isn't wasn't
    don't doesn't didn't can't won't can could shall should will would may might must there here because if as than
    at by from about over under up down out off through after before while said says know go went came took""")
NARRATIVE = words("he she they him his her their said says asked cried replied told was were had")
QUESTION_WORDS = words("who what what's where where's when why how which whether")
RECIPIENT_STARTS = words("for")
NEEDS_SUBJECT = words("want need put order add use")  # "cats need milk" is no order
ASIDE_STARTS = words("for to because if when as since while i i'm she he we they you before so")

_VARIANTS = (
    (r"\biced\b", "ice"),
    (r"\b(whipp|toast|grill|scrambl|mash)ed\b", r"\1"),
    (r"\bskim\b", "skimmed"),
    (r"\bskimmed\b", "skim"),
)
_LOOSE_VARIANTS = (
    (r"\bounce\b", "ounces"),
    (r"^a little bit of\b", "a little"),
    (r"^a little bit of\b", "little bit of"),
    (r"^a (bit|lot) of\b", r"\1 of"),
    (r"\broast\b", "roasted"),
    (r"\bsoy\b", "soya"),
    (r"\band\b", "n"),
    (r"^the ", ""),
    (r"'", ""),
)


def spoken_variants(name: str) -> list[str]:
    """Ways in which people commonly say a normalised name, itself first."""
    return list(dict.fromkeys([name, *(re.sub(pattern, other, name) for pattern, other in _VARIANTS)]))


def loose_variants(name: str) -> list[str]:
    """Rarer ways, which are understood but not listened for."""
    changed = [re.sub(pattern, other, name) for pattern, other in _LOOSE_VARIANTS]
    return [*changed, *(form(variant) for variant in spoken_variants(name) for form in (plural, singular))]


def short_name(name: str, group: str) -> str | None:
    """ "Soy" for "soy milk" in the group "milk"."""
    *rest, last = name.split()
    short = " ".join(rest)
    fits = singular(last) == singular(normalise(group)) and short not in (*AMOUNTS, *NO, *WITH, *NUMBERS)
    return short if rest and fits else None


def head_noun(name: str) -> str:
    """ "Muffin" of "blueberry muffin", and "soup" of "soup of the day"."""
    return re.split(r" (?:with|on|in|of the) ", name)[0].split()[-1]


def category_names(category: str) -> list[str]:
    """Itself, and "cakes" and "snacks" of "cakes and snacks"."""
    return [category, *category.split(" and ")] if category else []


def is_plural(name: str) -> bool:
    return singular(name) != name


def is_amount(name: str) -> bool:
    return name.startswith(tuple(f"{amount} " for amount in AMOUNTS))


def continues(text: str) -> bool:
    """Whether an order reads as more of an earlier one."""
    return bool(re.search(r"^(?:and|plus)\b|\b(?:also|another|as well|too)\b", normalise(text)))


def prepare(text: str) -> str:
    """Normalise for the order parser. Typed punctuation tells "no, soy" from "no soy"."""
    marked = re.sub(r"\bno\s*[,.!;]", "nope ", text, flags=re.IGNORECASE)
    bounded = re.sub(r"\d{7,}", "1000", re.sub(r"(?<!\S)-\d+", "0", marked))  # or they would be read digit by digit
    plain = normalise(bounded)
    return _SPLIT_REMOVAL.sub(r"remove \1", _FOR_ANOTHER.sub("and i want", plain))
