"""Questions that a site could not answer, grouped by what they mean."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from dialogue.encoder import load_encoder
from dialogue.english.off_topic import OFF_TOPIC
from dialogue.english.text import normalise
from dialogue.manager import Dialogue
from dialogue.turn import Words
from dialogue.word_vectors import WordVectors

_SAME_MEANING, _SAME_WORDS = 0.55, 0.38  # cosine to a group's commonest wording
_NEAR = 0.5  # likeness from which an answer is suggested


@dataclass(frozen=True)
class Topic:
    wordings: tuple[tuple[str, int], ...]  # with how often each was asked, commonest first
    nearest: str | None  # the id of the answer that comes closest

    @property
    def count(self) -> int:
        return sum(count for _, count in self.wordings)


def group_unanswered(dialogue: Dialogue, asked: Sequence[tuple[str, int, bool]], cache: Path) -> list[Topic]:
    """Largest first. What the site has learnt to answer since is left out.

    `asked` holds each wording, its count, and whether a person said that none of the answers is right for it.
    """
    site, counts, written = dialogue.site, Counter[str](), dict[str, str]()
    for text, count, _ in asked:
        if plain := normalise(text):
            counts[plain] += count
            written.setdefault(plain, text)

    refused = {normalise(text) for text, _, wrong in asked if wrong}
    refused -= {normalise(question) for answer in site.answers for question in answer.questions}

    def missed(text: str) -> bool:
        return dialogue.step(dialogue.start(), Words(((text, 1.0),), 0.0, datetime.now()))[1].understood == "no"

    texts = [plain for plain, _ in counts.most_common() if plain in refused or missed(written[plain])]
    if not texts:
        return []
    if encoder := load_encoder(site.settings.sentence_encoder, site.folder, cache):
        vectors = np.array([encoder.encode(text)[0] for text in texts])  # one by one, so that none is kept on disk
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        closeness = vectors @ vectors.T - _SAME_MEANING
    else:
        words = WordVectors(OFF_TOPIC)(texts)  # weighed by everyday talk, so that a shared topic counts most
        closeness = (words @ words.T).toarray() - _SAME_WORDS
    groups: dict[int, list[str]] = {}
    for index, text in enumerate(texts):
        leader = max(groups, key=closeness[index].__getitem__, default=index)
        groups.setdefault(leader if closeness[index, leader] > 0 else index, []).append(text)

    def topic(members: list[str]) -> Topic:
        near = dialogue.closest_answer(members[0], _NEAR)
        wordings = tuple((written[plain], counts[plain]) for plain in members)
        return Topic(wordings, near.id if near else None)

    return sorted(map(topic, groups.values()), key=lambda topic: -topic.count)
