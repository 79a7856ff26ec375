"""Finds the site's answer to a question, or the built-in phrase that it comes close to."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from dialogue.answers import Answer, read_page
from dialogue.encoder import load_encoder
from dialogue.english import cues
from dialogue.english.text import normalise
from dialogue.errors import SiteError
from dialogue.matcher import Match, Matcher, Query
from dialogue.script import Script
from dialogue.site import Site
from dialogue.turn import Reply

_STRICTNESS = {"lenient": -0.08, "normal": 0.0, "strict": 0.08}
_OVERHEARD = 0.12  # how much better speech must match when it has not the form of a question
_TOO_CLOSE = 0.01
_SAME_THING = 0.75  # likeness from which a sentence is another wording of an example


@dataclass(frozen=True)
class Found:
    answers: tuple[Answer, ...] = ()  # two where they are too close to call
    likeness: float = 0.0  # to the nearest example, from 0 to 1

    @property
    def verbatim(self) -> bool:
        return self.likeness >= _SAME_THING


class Guide:
    def __init__(self, site: Site, phrase_keys: Sequence[str], cache: Path) -> None:
        self._site = site
        self._phrase_keys = phrase_keys
        encoder = load_encoder(site.settings.sentence_encoder, site.folder, cache) if site.answers else None
        self.matcher = Matcher([answer.questions for answer in site.answers], encoder)
        self._phrases = Matcher([site.phrases[key].examples for key in phrase_keys], encoder)
        self._dated = [(i, answer) for i, answer in enumerate(site.answers) if answer.first_day or answer.last_day]
        self._exact: dict[str, list[Answer]] = {}
        for answer in site.answers:
            for question in answer.questions:
                self._exact.setdefault(normalise(question), []).append(answer)

    def exact(self, text: str, today: date) -> Answer | None:
        """Of several with the same question, one that is limited to these days goes first."""
        holding = [answer for answer in self._exact.get(normalise(text), ()) if answer.holds_on(today)]
        return max(holding, key=lambda answer: bool(answer.first_day or answer.last_day), default=None)

    def find(self, query: Query, today: date, subject: str, addressed: bool) -> Found:
        if answer := self.exact(query[0][0], today):
            return Found((answer,), 1.0)
        found = self._find(query, today, addressed)
        filled = [(text, weight) for said, weight in query if subject and (text := cues.with_subject(said, subject))]
        if filled and (follow_up := self._find(filled, today, addressed)).answers:
            on_subject = subject_of(follow_up.answers[0]) == subject
            # The subject's own words match its answers, so the rest must match too.
            if follow_up.verbatim and (on_subject or not found.verbatim):
                return follow_up
        return found

    def _find(self, query: Query, today: date, addressed: bool) -> Found:
        matches = self.matcher.rank(query, [index for index, answer in self._dated if not answer.holds_on(today)])
        needed = _STRICTNESS[self._site.settings.strictness] + (0 if addressed else _OVERHEARD)
        if not matches or matches[0].confidence < needed:
            return Found()
        best = matches[0]
        close: list[Match] = [match for match in matches[:2] if best.score - match.score < _TOO_CLOSE]
        return Found(tuple(self._site.answers[match.index] for match in close), best.likeness)

    def phrase(self, query: Query, likeness: float) -> str | None:
        """The built-in phrase that the words are another wording of, if it is nearer than `likeness`."""
        matches = self._phrases.rank(query)
        near = matches and matches[0].likeness > max(likeness, _SAME_THING)
        return self._phrase_keys[matches[0].index] if near else None


def subject_of(answer: Answer) -> str:
    named = [word for word in normalise(answer.questions[0]).split() if word not in cues.STOP_WORDS]
    return normalise(answer.subject) or " ".join(named)


def give(script: Script, answer: Answer, child: bool) -> Reply:
    page = None
    if answer.page:
        with suppress(SiteError):  # the answer stands without its page; `kiosk check` reports it
            page = script.fill(read_page(script.site.folder, answer.page))
    gesture = "point" if answer.gesture == "none" and page else answer.gesture
    text = script.fill((child and answer.child_text) or answer.text)
    return Reply(text, answer=answer.id, page=page, link=answer.link or None, gesture=gesture)
