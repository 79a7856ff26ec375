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
from dialogue.matcher import Matcher, Query
from dialogue.script import Script
from dialogue.site import Site
from dialogue.turn import Reply

_STRICTNESS = {"lenient": -0.08, "normal": 0.0, "strict": 0.08}
_OVERHEARD = 0.12  # how much better speech must match when it has not the form of a question
_PLAUSIBLE = 0.3  # the score from which a runner-up is offered
_TOO_CLOSE = 0.02  # a lead that is smaller than this is asked about
_NEAR_MISS = 0.15  # a declined question that falls short by less gets a button for its best match
_SAME_WORDS = 0.9
_MOST_COMPARED = 10
_OVERRIDING = 0.6
_FOLLOW_UP = 0.7
_SAME_THING = 0.75  # likeness from which a sentence is another wording of an example


@dataclass(frozen=True)
class Found:
    answers: tuple[Answer, ...] = ()  # two where they are too close to call
    likeness: float = 0.0  # to the nearest example, from 0 to 1
    runner_up: Answer | None = None

    @property
    def verbatim(self) -> bool:
        return self.likeness >= _SAME_THING


class Guide:
    def __init__(self, site: Site, phrase_keys: Sequence[str], cache: Path) -> None:
        self._site = site
        self._phrase_keys = phrase_keys
        encoder = load_encoder(site.settings.sentence_encoder, site.folder, cache) if site.answers else None
        if encoder:
            encoder.learn(site.learnt)
        examples = [(*answer.questions, answer.id, answer.title) for answer in site.answers]
        self._matcher = Matcher(examples, encoder, site.off_topic)
        strictness = _STRICTNESS[site.settings.strictness]
        self._threshold = self._matcher.threshold(cache) + strictness if site.answers else 0.0
        self._phrases = Matcher([site.phrases[key].examples for key in phrase_keys], encoder)
        self._same_phrase = _SAME_THING if encoder else _SAME_WORDS
        self._dated = [(i, answer) for i, answer in enumerate(site.answers) if answer.first_day or answer.last_day]
        self._exact: dict[str, list[Answer]] = {}
        for answer in site.answers:
            for question in set(map(normalise, answer.questions)):
                self._exact.setdefault(question, []).append(answer)

    def exact(self, text: str, today: date) -> tuple[Answer, ...]:
        """The answers that have this very question. One that is limited to these days overrides the others."""
        holding = [answer for answer in self._exact.get(normalise(text), ()) if answer.holds_on(today)]
        return tuple([answer for answer in holding if answer.first_day or answer.last_day] or holding)[:2]

    def find(self, query: Query, today: date, last: Answer | None, addressed: bool) -> Found:
        if answers := self.exact(query[0][0], today):
            return Found(answers, 1.0)
        found = self._find(query, today, addressed)
        if not last or not (completed := cues.complete(query[0][0], normalise(last.questions[0]), _subject(last))):
            return found
        follow_up = self._find([(completed, 1.0)], today, addressed=True)
        # The subject's own words match its answers, so the whole must be close to an example.
        if follow_up.likeness < _FOLLOW_UP:
            return found
        names_its_own = found.verbatim and cues.shares_a_word(query[0][0], _subject(found.answers[0]))
        return found if names_its_own and not cues.is_elliptic(query[0][0]) else follow_up

    def _find(self, query: Query, today: date, addressed: bool) -> Found:
        matches = self._matcher.rank(query, [index for index, answer in self._dated if not answer.holds_on(today)])
        if not matches:
            return Found()
        best = matches[0]
        if (shortfall := self._threshold + (0 if addressed else _OVERHEARD) - best.confidence) > 0:
            return Found(runner_up=self._site.answers[best.index] if shortfall < _NEAR_MISS else None)
        rivals = [match for match in matches[1:2] if match.score > _PLAUSIBLE]
        tied = [self._site.answers[match.index] for match in rivals if best.score - match.score < _TOO_CLOSE]
        also = next((self._site.answers[match.index] for match in rivals), None)
        return Found((self._site.answers[best.index], *tied), best.likeness, also)

    def closest(self, text: str, alike: float) -> Answer | None:
        """The best match, however low its confidence, if its likeness exceeds `alike`."""
        matches = self._matcher.rank([(text, 1.0)], alike=alike)
        return self._site.answers[matches[0].index] if matches and matches[0].likeness > alike else None

    def overrides(self, key: str, found: Found) -> bool:
        """Whether what was found is the site's own answer to the thing that a built-in phrase is for."""
        if found.verbatim or not found.answers:
            return found.verbatim
        questions = [normalise(question) for question in found.answers[0].questions[:_MOST_COMPARED]]
        if key not in self._phrase_keys:
            return any(key in question.split()[:1] for question in questions)
        ranked = (self._phrases.rank([(question, 1.0)]) for question in questions if question)
        return any(self._phrase_keys[best.index] == key and best.score > _OVERRIDING for best, *_ in ranked)

    def phrase(self, query: Query, likeness: float) -> str | None:
        """The built-in phrase that the words are another wording of, if it is nearer than `likeness`."""
        least = max(likeness, self._same_phrase)
        matches = self._phrases.rank(query, alike=least)
        near = matches and matches[0].likeness > least
        return self._phrase_keys[matches[0].index] if near else None


def _subject(answer: Answer) -> str:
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
