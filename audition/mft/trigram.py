"""A word trigram with Witten-Bell smoothing, as an automaton with back-off moves."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

type Context = tuple[str, ...]

EDGE = ""  # stands before a sentence and after it
UNKNOWN = "[unclear]"  # any stretch of speech outside the vocabulary

_UNKNOWN_SHARE = 0.2  # of the words that no context predicts
_NOVELTY = 2.0  # example sentences repeat themselves more than visitors do


class Trigram:
    def __init__(self, sentences: Iterable[Sequence[str]], vocabulary: Iterable[str] = ()) -> None:
        triples: Counter[tuple[str, str, str]] = Counter()
        for sentence in sentences:
            padded = [EDGE, EDGE, *sentence, EDGE]
            triples.update(zip(padded, padded[1:], padded[2:], strict=False))
        counts: dict[Context, Counter[str]] = defaultdict(Counter)
        for (first, second, word), count in triples.items():
            # Shorter contexts count the kinds of longer ones, as in Kneser-Ney, except where a sentence starts.
            counts[second,][word] += count if second == EDGE else 1
            if second != EDGE:
                counts[first, second][word] = count
        singles = Counter({*vocabulary, EDGE}) + Counter(w for c in counts if len(c) == 1 for w in counts[c])
        total = singles.total() / (1 - _UNKNOWN_SHARE)
        self.probabilities: dict[Context, dict[str, float]] = {(): {w: c / total for w, c in sorted(singles.items())}}
        self.probabilities[()][UNKNOWN] = _UNKNOWN_SHARE
        self.back_off: dict[Context, float] = {}
        for context in sorted(counts, key=len):
            seen, shorter = counts[context], self.probabilities[context[1:]]
            total = seen.total() + _NOVELTY * len(seen)
            self.back_off[context] = share = _NOVELTY * len(seen) / total
            self.probabilities[context] = {word: count / total + share * shorter[word] for word, count in seen.items()}

    @property
    def start(self) -> Context:
        return self.after((), EDGE)

    def after(self, context: Context, word: str) -> Context:
        longest = (*context[-1:], word)
        return longest if longest in self.probabilities else (word,) if (word,) in self.probabilities else ()

    def log_probability(self, context: Context, word: str) -> float:
        """A word outside the vocabulary counts as UNKNOWN."""
        share = 1.0
        while context and word not in self.probabilities[context]:
            share, context = share * self.back_off[context], context[1:]
        return math.log(share * self.probabilities[context].get(word, _UNKNOWN_SHARE))
