"""One turn of one guest: from what the alternatives mean to the reply."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dialogue import taps
from dialogue.basket import describe
from dialogue.doubt import DOUBT, rank_readings
from dialogue.english import cues, wording
from dialogue.english.text import normalise
from dialogue.english.vocabulary import UNCLEAR
from dialogue.guide import Found, Guide, give
from dialogue.meaning import Alternative, Chosen, Said
from dialogue.menu_questions import MenuQuestion, answer_menu_question, whole_menu
from dialogue.requests import Parse
from dialogue.script import Script, joined
from dialogue.turn import AdjustVoice, AlertStaff, Choice, EndVisit, Reply, Words
from dialogue.visit import Candidate, Guest, Pending, Visit
from dialogue.waiter import Served, Waiter, ask, buttons

LEAST_BELIEF = 0.2  # words that are less likely than this are not acted on
FIRM_BELIEF = 0.5  # below this an order is asked about, and a yes places none
_MOST_QUERIES = 3
_MOST_ALLERGIES = 10
_ONLY_VERBATIM = ("help", "start_over", "undo", "together", "stop", "goodbye", "finish")  # too weighty to guess


def likeliest(heard: Sequence[Alternative]) -> list[Alternative]:
    """The alternatives that share the likeliest kind of meaning. All orders are one kind."""
    kinds: defaultdict[object, list[Alternative]] = defaultdict(list)
    for alternative in heard:
        kinds[Parse if isinstance(alternative.meaning, Parse) else alternative.meaning].append(alternative)
    calls = kinds.get(Said("help"), [])
    return calls if belief(calls) > DOUBT else max(kinds.values(), key=belief, default=[])


def belief(heard: Sequence[Alternative]) -> float:
    return sum(alternative.probability for alternative in heard)


def _unconfirmed(guest: Guest) -> Guest:
    """A yes counts only straight after the read-back."""
    return replace(guest, pending=None) if guest.pending and guest.pending.kind == "confirm" else guest


@dataclass(frozen=True)
class Exchange:
    script: Script
    load_guide: Callable[[], Guide]
    visit: Visit
    words: Words
    heard: Sequence[Alternative]  # those of the likeliest meaning
    contested: bool  # another kind of meaning has real probability

    @cached_property
    def waiter(self) -> Waiter:
        return Waiter(self.script, self.words.kitchen, self.words.talker)

    @cached_property
    def text(self) -> str:
        return normalise(self.heard[0].text)

    @cached_property
    def addressed(self) -> bool:
        return self.words.source != "voice" or cues.is_addressed(self.text)

    @cached_property
    def query(self) -> list[tuple[str, float]]:
        texts = ((normalise(h.text.replace(UNCLEAR, "")), h.probability) for h in self.heard[:_MOST_QUERIES])
        return [(text, probability) for text, probability in texts if text]

    @cached_property
    def found(self) -> Found:
        if not (self.script.site.answers and self.query):
            return Found()
        return self.load_guide().find(self.query, self.words.now.date(), self.visit.last_answer, self.addressed)

    def serve(self, guest: Guest) -> Served:
        best = self.heard[0]
        if belief(self.heard) < LEAST_BELIEF:
            return guest, self._miss("not_heard", self.addressed or best.meaning is not None)
        if best.allergy is None:
            return self._act(guest)
        named = tuple(dict.fromkeys((*guest.allergies, best.allergy or wording.UNNAMED_ALLERGY)))
        guest = replace(guest, allergies=named[-_MOST_ALLERGIES:])
        noted = joined(self.script.say("allergy_noted"), self.waiter.warning(guest, guest.lines))
        # "Yes, but I'm allergic" places nothing.
        acts = isinstance(best.meaning, Parse | MenuQuestion | Candidate)
        guest, reply = self._act(guest) if acts else self._resume(guest, Reply(None))
        return guest, replace(reply, text=joined(noted, reply.text), understood="sure", addressed=True)

    def _act(self, guest: Guest) -> Served:
        match self.heard[0].meaning:
            case Said(key):
                return self._said(guest, key)
            case Chosen(identifier):
                return self._take(guest, Candidate("", answer=identifier))
            case Candidate() as chosen:
                return self._take(guest, chosen)
            case MenuQuestion() as question:
                if self._is_site_question():
                    return self._answer(guest)
                served, reply = answer_menu_question(self.waiter, guest, question)
                return (served, reply) if served is not guest else self._resume(guest, reply)
            case Parse():
                return self._order(guest)
        return self._other(guest)

    def _is_site_question(self) -> bool:
        return bool(self.script.site.answers and self.load_guide().exact(self.text, self.words.now.date()))

    def _order(self, guest: Guest) -> Served:
        parses = [(h.text, h.meaning, h.probability) for h in self.heard if isinstance(h.meaning, Parse)]
        readings = rank_readings(self.waiter.editor(guest), guest.lines, parses)
        parse, edit = readings[0].parse, readings[0].edit
        nothing_named = not (parse.requests or parse.nearest)
        if parse.off_menu and self.found.answers and (self.found.verbatim or (nothing_named and not guest.lines)):
            return self._answer(guest)
        if parse.off_menu and nothing_named and not guest.lines:
            key = "unknown_thing" if self.script.site.answers else "not_on_menu"
            return self._other(guest, key)
        if not guest.lines and self._is_site_question():
            return self._answer(guest)
        only_options = all(r.verb == "change" and not (r.items or r.target) for r in parse.requests)
        if only_options and edit.absent and not (guest.lines or parse.off_menu):
            held = tuple(wish for request in parse.requests for wish in request.wishes)
            guest, reply = ask(replace(guest, held=held), Pending("more", self.script.say("which_item")))
            return guest, replace(reply, understood="doubtful")
        guest, reply = self.waiter.hear(guest, readings, believed=belief(self.heard) >= FIRM_BELIEF)
        return guest, replace(reply, heard=readings[0].text)

    def _other(self, guest: Guest, decline: str | None = None) -> Served:
        if self.words.source == "tap" and not self.text:
            return self._resume(guest, Reply(self.script.say("out_of_date")))
        key = self.load_guide().phrase(self.query, self.found.likeness) if self.addressed and self.query else None
        if key and key not in _ONLY_VERBATIM:
            return self._said(guest, key)
        if self.found.answers:
            return self._answer(guest)
        return self._decline(guest, decline)

    def _decline(self, guest: Guest, key: str | None) -> Served:
        """`key` is the wording for something that was asked for as an order."""
        site = self.script.site
        wants = cues.asks_for_stock(self.text) or ((self.addressed or guest.lines) and cues.names_a_thing(self.text))
        if wants and site.menu.items and not key:
            key = "unknown_thing" if site.answers and not guest.lines else "not_on_menu"
        garbled_answer = (
            not key and bool(guest.pending) and cues.is_short(self.text) and not cues.is_addressed(self.text)
        )
        if not (key or self.addressed or garbled_answer):
            return guest, self._miss("unknown", addressed=False)
        if garbled_answer or UNCLEAR in self.heard[0].text:
            return guest, replace(self._miss("not_heard", addressed=True), choices=buttons(guest))
        return self._resume(guest, replace(self._miss(key or "unknown", True), choices=self._runner_up_button()))

    def _miss(self, key: str, addressed: bool) -> Reply:
        text = self.script.say(key) if addressed else None
        return Reply(text, understood="no", addressed=addressed, gesture="shrug" if addressed else "none")

    def _answer(self, guest: Guest) -> Served:
        answers = self.found.answers
        if len(answers) == 1:
            reply = give(self.script, answers[0], self.words.child)
            return self._resume(guest, replace(reply, choices=self._runner_up_button()))
        choices = tuple(
            Candidate(a.title, frozenset(normalise(" ".join((a.title, *a.questions))).split()), answer=a.id)
            for a in answers
        )
        text = self.script.say("did_you_mean", choices=wording.one_of([wording.quoted(a.title) for a in answers]))
        guest, reply = ask(guest, Pending("choose", text, choices, on_no=Candidate(wording.NO)))
        return guest, replace(reply, asked=True, understood="doubtful")

    def _runner_up_button(self) -> tuple[Choice, ...]:
        if not (other := self.found.runner_up):
            return ()
        return (Choice(self.script.say("did_you_mean", choices=other.title.rstrip("?")), taps.answer(other)),)

    def _take(self, guest: Guest, chosen: Candidate) -> Served:
        if chosen.edit:
            return self.waiter.commit(guest, chosen.edit)
        if guest.pending and any(choice.answer for choice in guest.pending.candidates):
            guest = replace(guest, pending=None)
        answer = next((answer for answer in self.script.site.answers if answer.id == chosen.answer), None)
        return self._resume(
            guest, give(self.script, answer, self.words.child) if answer else self._miss("unknown", True)
        )

    def _resume(self, guest: Guest, reply: Reply) -> Served:
        """After an aside the order goes on. A yes must follow a read-back directly, so that is said again."""
        pending = guest.pending
        if pending and pending.kind == "confirm":
            guest, question = self.waiter.read_back(guest)
        elif pending and any(choice.edit for choice in pending.candidates):
            guest, question = ask(guest, pending)
        elif guest.lines:
            guest, question = self.waiter.go_on(guest)
        else:
            return replace(guest, pending=None), reply
        return guest, replace(reply, text=joined(reply.text, question.text), choices=reply.choices + question.choices)

    def _said(self, guest: Guest, key: str) -> Served:
        """A site's own answer replaces a built-in phrase's words, and keeps its effects."""
        served, reply = self._yes_or_no(guest, key == "yes") if key in ("yes", "no") else self._phrase(guest, key)
        engaged = guest.pending or guest.lines or self.visit.prompted or (key == "repeat" and self.visit.last_reply)
        if engaged or key == "help" or self.words.source == "tap" or not self.script.site.answers:
            return served, reply
        if not self.load_guide().overrides(key, self.found):
            return served, reply
        guest, own = self._answer(guest)
        return guest, replace(own, effects=reply.effects)

    def _yes_or_no(self, guest: Guest, yes: bool) -> Served:
        say, pending = self.script.say, guest.pending
        if self.visit.prompted:
            return self._resume(guest, Reply(say("okay")))
        if not pending:
            if guest.lines:
                return self.waiter.read_back(guest)
            return guest, Reply(say("how_can_i_help" if yes else "okay"))
        if pending.kind != "more" and (self.contested or belief(self.heard) < FIRM_BELIEF):
            guest, reply = ask(guest, pending, say("say_yes_or_no"))
            return guest, replace(reply, asked=True, understood="doubtful")
        if pending.kind == "confirm":
            return self.waiter.place(guest) if yes else ask(guest, Pending("more", say("what_to_change")))
        if pending.kind == "more":
            if yes:
                return ask(guest, Pending("more", say("what_would_you_like")))
            return self.waiter.read_back(guest) if guest.lines else (replace(guest, pending=None), Reply(say("okay")))
        if chosen := pending.on_yes if yes else pending.on_no:
            return self._take(guest, chosen)
        return ask(guest, pending) if yes else self.waiter.go_on(guest, say("okay"))

    def _phrase(self, guest: Guest, key: str) -> Served:
        say, waiter = self.script.say, self.waiter
        match key:
            case "finish":
                return waiter.read_back(guest) if guest.lines else self._phrase(guest, "goodbye")
            case "undo":
                return waiter.undo(guest)
            case "start_over":
                return waiter.start_over(guest)
            case "together":
                others = [other for other in self.visit.others(guest) if other.lines]
                return waiter.join(guest, others) if others else self._resume(guest, Reply(say("nobody_to_join")))
            case "basket" if guest.pending and guest.pending.kind == "confirm":
                return waiter.read_back(guest)
            case "basket":
                listed = say("basket", order=describe(guest.lines), total=waiter.total(guest.lines))
                return self._resume(guest, Reply(listed if guest.lines else say("empty_order")))
            case "menu":
                return self._resume(guest, whole_menu(waiter))
            case "thanks" if guest.pending and guest.pending.kind == "more" and guest.lines:
                return waiter.read_back(guest)
            case "repeat" if last := self.visit.last_reply:
                return guest, replace(last, order=(), effects=(), heard=None, understood="sure")
            case "goodbye":
                return Guest(guest.talker), Reply(say(key), gesture="wave", effects=(EndVisit(),))
            case "help":
                return _unconfirmed(guest), Reply(say(key), gesture="nod", effects=(AlertStaff(self.heard[0].text),))
            case "wait":
                return _unconfirmed(guest), Reply(say(key))
            case "stop":
                guest = _unconfirmed(guest)
                return guest, Reply(say(key) or None, effects=(AdjustVoice("stop"),), choices=buttons(guest))
            case "louder" | "quieter" | "slower" | "faster":
                return self._resume(guest, Reply(say(key), effects=(AdjustVoice(key),)))
            case "abilities":
                return self._resume(guest, self._abilities())
        text = say(key, notice=self.script.site.settings.recording_notice)
        return self._resume(guest, Reply(text, gesture=self.script.site.phrases[key].gesture))

    def _abilities(self) -> Reply:
        site, say = self.script.site, self.script.say
        examples = site.suggestions[:4] if site.answers else ()
        sentences = [say("can_answer", example=wording.quoted(example)) for example in examples[:1]]
        sentences += [say("can_order", example=item.name) for item in site.menu.items[:1]]
        choices = [Choice(example, example) for example in examples]
        choices += [Choice(wording.MENU, taps.phrase("menu"))] * bool(site.menu.items)
        text = say("abilities", abilities=joined(*sentences)) or say("unknown")
        return Reply(text, gesture="point", choices=tuple(choices))
