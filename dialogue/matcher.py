"""Ranks answers by how well their examples match a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from dialogue.encoder import Encoder
from dialogue.english.text import normalise

Query = Sequence[tuple[str, float]]


@dataclass(frozen=True)
class Match:
    index: int
    score: float
    confidence: float
    likeness: float


class Matcher:
    def __init__(self, examples: Sequence[Sequence[str]], encoder: Encoder | None) -> None:
        self._examples = [[set(normalise(text).split()) for text in texts] for texts in examples]

    def prepare(self) -> None:
        pass

    def rank(self, query: Query, excluded: Sequence[int] = ()) -> list[Match]:
        said = set(query[0][0].split())
        scores = [max(len(said & words) / len(said | words) for words in texts) for texts in self._examples]
        matches = [Match(i, score, score - 0.5, score) for i, score in enumerate(scores) if i not in excluded]
        return sorted(matches, key=lambda match: -match.score)[:3]
