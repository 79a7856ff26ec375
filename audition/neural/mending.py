"""Other readings of the neural model's free text. It misspells names that it has not met; the site knows them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher, get_close_matches

from audition.mft.lexicon import Pronunciation
from audition.mft.trigram import EDGE, UNKNOWN, Trigram
from audition.recognition import Words

type Change = tuple[int, int, Words]  # put these words in place of those from one index to another

_OPENINGS = 2
_ALIKE = 0.6  # share of phones in common


def with_first_pass_words(free: Words, first: Words) -> list[Words]:
    """The first pass's words, where the two differ and it did not give up."""
    differences = SequenceMatcher(None, free, first).get_opcodes()
    changes = [(start, end, first[a:b]) for tag, start, end, a, b in differences if tag == "replace"]
    return _applied(free, [change for change in changes if UNKNOWN not in change[2]])


def with_usual_openings(free: Words, trigram: Trigram) -> list[Words]:
    """The site's likeliest first words before the second. The first is the one most often mumbled or clipped."""
    chances = {
        word: share * trigram.probabilities[EDGE, word][free[1]]
        for word, share in trigram.probabilities[trigram.start].items()
        if len(free) > 2 and free[1] in trigram.probabilities.get((EDGE, word), ())
    }
    return [(word, *free[1:]) for word in sorted(chances, key=chances.__getitem__, reverse=True)[:_OPENINGS]]


class SoundAlikes:
    def __init__(self, vocabulary: Mapping[str, Sequence[Pronunciation]]) -> None:
        self._by_first_phone: dict[int, dict[str, str]] = defaultdict(dict)
        for word, pronunciations in sorted(vocabulary.items()):
            self._by_first_phone[pronunciations[0][0]][_letters(pronunciations[0])] = word

    def with_site_words(self, free: Words, strangers: Mapping[str, Sequence[Pronunciation]]) -> list[Words]:
        """In place of each word that the site does not have, the one that sounds most like it."""
        changes: list[Change] = []
        for index, word in enumerate(free):
            for pronunciation in strangers.get(word, ())[:1]:
                known = self._by_first_phone[pronunciation[0]]
                nearest = get_close_matches(_letters(pronunciation), known, 1, _ALIKE)
                changes += [(index, index + 1, (known[letters],)) for letters in nearest]
        return _applied(free, changes)


def _letters(pronunciation: Pronunciation) -> str:
    return "".join(map(chr, pronunciation))


def _applied(free: Words, changes: Sequence[Change]) -> list[Words]:
    """All changes at once, then each alone."""
    everywhere = free
    for start, end, words in reversed(changes):
        everywhere = (*everywhere[:start], *words, *everywhere[end:])
    return [everywhere, *((*free[:start], *words, *free[end:]) for start, end, words in reversed(changes))]
