"""The dialogue manager. Its steps are pure: (visit, words) gives (visit, reply), with effects as data."""

import functools
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from dialogue import taps
from dialogue.answers import FIELD, Answer
from dialogue.doubt import DOUBT
from dialogue.english import cues, wording
from dialogue.english import vocabulary as english
from dialogue.english.speech import Pronouncer
from dialogue.english.text import normalise
from dialogue.exchange import Exchange, belief, likeliest
from dialogue.grammar import order_automaton
from dialogue.guide import Guide
from dialogue.meaning import Alternative, Interpreter, Said
from dialogue.requests import Parse
from dialogue.script import Script
from dialogue.site import Site
from dialogue.turn import Choice, EndVisit, Grammar, PlaceOrder, Reply, Words
from dialogue.visit import Candidate, Guest, Visit, known_guest, seen, stepped_guest

PROMPT_AFTER = 20.0  # seconds of silence before "Are you still there?"
END_AFTER = 10.0  # and after it
GUEST_LEAVES_AFTER = 120.0  # for one who is silent while others keep the visit going
MISSES_BEFORE_TOUCH = 3
MOST_CHARACTERS = 1_000
_MOST_ALTERNATIVES = 20
_ABOUT_AN_ORDER = ("yes", "no", "finish", "undo", "basket")

Hint = Literal["too quiet", "clipped", "too many talkers", "not stored"]


class Dialogue:
    def __init__(self, site: Site, cache: Path) -> None:
        self.site = site
        self._interpreter = Interpreter(site)
        self._pronounce = Pronouncer(site.currency, site.pronunciations)
        self._answers = {answer.id: answer for answer in site.answers}
        # No closure over `self`: a cycle would keep an edited site's old vectors until the next full collection.
        self._load_guide = functools.cache(functools.partial(Guide, site, self._interpreter.keys, cache))
        if site.answers:  # otherwise it is needed late or never
            self._load_guide()

    def start(self) -> Visit:
        return Visit()

    def step(self, visit: Visit, words: Words) -> tuple[Visit, Reply]:
        """Talk that is not for the kiosk gets a reply with no text, and leaves the visit as it was."""
        script = Script(self.site, words.now)
        visit = _without_leavers(visit, words.at)
        if any(len(text) > MOST_CHARACTERS for text, _ in words.alternatives):
            text = None if words.source == "voice" else script.say("too_long")
            return visit, self._finish(visit, Reply(text, understood="no", addressed=bool(text)))
        guest, heard = self._who_and_what(visit, words)
        best = likeliest(heard)
        if words.crowded and not (best and best[0].meaning == Said("help")):
            return visit, self._finish(visit, self.hint("too many talkers"))
        if not best:
            return visit, self._finish(visit, Reply(None, understood="no", addressed=False))
        contested = belief([h for h in heard if h not in best and h.meaning is not None]) > DOUBT
        guest, reply = Exchange(script, self._load_guide, visit, words, best, contested).serve(seen(guest, words))
        reply = replace(reply, heard=reply.heard or best[0].text)
        if not reply.addressed:
            return visit, self._finish(visit, reply)
        visit, reply = self._remember(script, visit, guest, reply, words.at)
        unsaid = words.source == "tap" or english.UNCLEAR in (reply.heard or "")
        caption = None if unsaid else cues.mask_profanity(reply.heard or "")
        return visit, self._finish(visit, replace(reply, caption=caption or None))

    def _who_and_what(self, visit: Visit, words: Words) -> tuple[Guest, list[Alternative]]:
        """A new track that carries on someone's order from a step away is that someone."""

        def hear(guest: Guest) -> list[Alternative]:
            return self._interpreter.hear_all(words.alternatives[:_MOST_ALTERNATIVES], guest, words.source == "tap")

        if guest := known_guest(visit, words):
            return guest, hear(guest)
        if (
            (guest := stepped_guest(visit, words))
            and (best := likeliest(heard := hear(guest)))
            and _carries_on(best[0])
        ):
            if best[0].meaning == Said("yes") and guest.pending and guest.pending.kind == "confirm":
                # It may be a bystander's yes, so the order is read back to this voice first.
                return guest, [replace(best[0], probability=belief(best), meaning=Said("finish"))]
            return guest, heard
        return Guest(words.talker), hear(Guest(words.talker))

    def _remember(self, script: Script, visit: Visit, guest: Guest, reply: Reply, at: float) -> tuple[Visit, Reply]:
        tracks = dict(guest.tracks)
        others = tuple(other for other in visit.others(guest) if other.talker not in tracks)
        misses = visit.misses + 1 if reply.understood == "no" else 0
        if misses >= MISSES_BEFORE_TOUCH:
            misses, reply = 0, replace(reply, text=script.say("offer_touch"), offer_touch=True)
        places = [other.azimuth for other in others if other.azimuth is not None and other.lines]
        remembered = visit.last_reply if reply.understood == "no" or not reply.text else reply
        if reply.text and places and guest.azimuth is not None:
            reply = replace(reply, text=wording.addressed_to(reply.text, guest.azimuth, places))
        reply = replace(reply, choices=tuple(replace(choice, talker=guest.talker) for choice in reply.choices))
        leaves = any(isinstance(effect, PlaceOrder | EndVisit) for effect in reply.effects)
        effects = tuple(effect for effect in reply.effects if not isinstance(effect, EndVisit))
        if leaves and not any(other.lines for other in others):
            return Visit(), replace(reply, effects=(*effects, EndVisit()))
        answer = self._answers.get(reply.answer or "", visit.last_answer)
        guests = others if leaves else (*others, guest)
        return Visit(guests, at, None if leaves else remembered, answer, misses), replace(reply, effects=effects)

    def _finish(self, visit: Visit, reply: Reply) -> Reply:
        return replace(reply, speech=reply.text and self._pronounce(reply.text), baskets=visit.baskets())

    def tick(self, visit: Visit, at: float, now: datetime) -> tuple[Visit, Reply | None]:
        """Call while nobody speaks. Silence brings "Are you still there?" where there is an order, then the end."""
        if visit.last_at is None:
            return visit, None
        script, silence, ordering = Script(self.site, now), at - visit.last_at, bool(visit.baskets())
        if visit.prompted and silence >= END_AFTER:
            return Visit(), self._finish(Visit(), Reply(script.say("timed_out"), gesture="wave", effects=(EndVisit(),)))
        if not ordering and silence >= PROMPT_AFTER + END_AFTER:
            return Visit(), Reply(None, effects=(EndVisit(),))
        if ordering and not visit.prompted and silence >= PROMPT_AFTER:
            visit = replace(visit, prompted=True, last_at=at)
            here = Choice(wording.YES, taps.phrase("yes"), visit.guests[-1].talker)
            return visit, self._finish(visit, Reply(script.say("still_there"), choices=(here,)))
        return visit, None

    def touch(self, visit: Visit, at: float) -> Visit:
        """Count silence from `at`: a reply has finished playing, or the visitor is browsing the screen."""
        return visit if visit.last_at is None else replace(visit, last_at=max(at, visit.last_at))

    def hint(self, trouble: Hint) -> Reply:
        text = Script(self.site, datetime.now()).say(trouble.replace(" ", "_"))
        return Reply(text, self._pronounce(text), understood="no", gesture="shrug")

    def closest_answer(self, text: str, alike: float) -> Answer | None:
        """To suggest to the staff for a question that was declined. `alike` is the least likeness, from 0 to 1."""
        return self._load_guide().closest(normalise(text), alike)

    def expected_phrases(self, visit: Visit) -> tuple[str, ...]:
        """The short answers that would fit now, for the recogniser to favour."""
        pendings = [guest.pending for guest in visit.guests if guest.pending]
        labels = [normalise(choice.label) for pending in pendings for choice in pending.candidates]
        polar = visit.prompted or any(pending.kind != "choose" or pending.on_yes for pending in pendings)
        return tuple(dict.fromkeys((*labels, *(english.SHORT_ANSWERS if polar else ()))))

    def stock_speech(self) -> list[str]:
        """The replies that never change, as they are spoken, for rendering ahead."""
        texts = [self.site.phrases[key].text for key in ("anything_else", "not_heard", "unknown")]
        texts += [phrase.text for phrase in self.site.phrases.values()]
        texts += [text for answer in self.site.answers for text in (answer.text, answer.child_text)]
        return [self._pronounce(text) for text in dict.fromkeys(texts) if text and not FIELD.search(text)]

    def grammar(self) -> Grammar:
        site = self.site
        written = [question for answer in site.answers for question in answer.questions]
        written += [said for key in self._interpreter.keys for said in site.phrases[key].examples]
        written += [*english.SHORT_ANSWERS, *wording.menu_questions(site.menu)]
        respelt = {normalise(word): normalise(said) for word, said in site.pronunciations.items()}
        pronunciations: dict[str, str] = {}
        for name, said in respelt.items():
            if len(name.split()) == 1:
                pronunciations[name] = said
            elif len(name.split()) == len(said.split()):
                pronunciations |= {a: b for a, b in zip(name.split(), said.split(), strict=True) if a != b}
        sentences = tuple(dict.fromkeys(filter(None, map(normalise, written))))
        return Grammar(*order_automaton(site), sentences, pronunciations)


def _carries_on(heard: Alternative) -> bool:
    meaning = heard.meaning
    if isinstance(meaning, Parse):
        return bool(meaning.requests) and (meaning.requests[0].verb != "add" or english.continues(heard.text))
    return isinstance(meaning, Candidate) or (isinstance(meaning, Said) and meaning.key in _ABOUT_AN_ORDER)


def _without_leavers(visit: Visit, at: float) -> Visit:
    """So that nobody inherits the basket of someone who walked off while another went on talking."""
    if visit.last_at is not None and at - visit.last_at > GUEST_LEAVES_AFTER:
        return Visit()
    staying = tuple(guest for guest in visit.guests[:-1] if at - guest.last_at <= GUEST_LEAVES_AFTER)
    return replace(visit, guests=staying + visit.guests[-1:])
