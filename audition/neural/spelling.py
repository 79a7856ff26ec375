"""The ways in which the neural model writes the words that a grammar allows next.

Only whole words in their usual tokens count: letter by letter, the model could spell its way into any order.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from tokenizers import CompiledTokenizer

from audition import english
from audition.neural.moonshine import Tokens


@dataclass
class Branch:
    following: dict[int, Branch] = field(default_factory=dict)
    words: set[str] = field(default_factory=set)  # that are complete here
    completions: dict[str, Tokens] = field(default_factory=dict)  # the tokens that are left of each word


class Spelling:
    def __init__(self, tokenizer: CompiledTokenizer) -> None:
        self._tokenizer = tokenizer
        self._stem = len(self.tokens("x"))
        self.punctuation = [self.tokens("x" + mark)[-1] for mark in english.PUNCTUATION]
        self.hyphen = self.tokens("x-x")[self._stem]
        self._forms = lru_cache(maxsize=20_000)(self._written)
        self.tree = lru_cache(maxsize=2_000)(self._tree)

    def tokens(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def words(self, tokens: Tokens) -> tuple[str, ...]:
        return tuple(english.spoken_words(self._tokenizer.decode(tokens)))

    def usual(self, words: Iterable[str], opening: bool) -> Tokens:
        """How the model is likeliest to write these words. `opening` if they begin the sentence."""
        text = " ".join(map(english.usual_form, words))
        return self.tokens(text[:1].upper() + text[1:] if opening else text)

    def _written(self, word: str) -> list[Tokens]:
        """After a space, or after a hyphen."""
        forms = english.written_forms(word)
        return [*map(self.tokens, forms), *(self.tokens(f"x-{form}")[self._stem :] for form in forms)]

    def _tree(self, words: Iterable[str]) -> Branch:
        root = Branch()
        for word in words:
            for tokens in self._forms(word):
                branch = root
                for length, token in enumerate(tokens, 1):
                    branch = branch.following.setdefault(token, Branch())
                    if tokens[length:]:
                        branch.completions.setdefault(word, tokens[length:])
                branch.words.add(word)
        return root
