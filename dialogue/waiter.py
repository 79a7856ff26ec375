"""Takes one guest's order: checks each change, asks what is missing, reads back and places."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dialogue import taps
from dialogue.basket import Edit, Editor, Line, Lines, describe, total
from dialogue.doubt import DOUBT, Reading, candidate, question_about, question_between
from dialogue.english import cues, wording
from dialogue.english.text import number_words
from dialogue.english.vocabulary import UNCLEAR
from dialogue.requests import Request, Wish
from dialogue.script import Script, joined
from dialogue.turn import Choice, Kitchen, PlaceOrder, Reply
from dialogue.visit import Candidate, Guest, Pending

MOST_LINES = 100
_MOST_BUTTONS = 40
_UNDO_DEPTH = 20

Served = tuple[Guest, Reply]


@dataclass(frozen=True)
class Waiter:
    script: Script
    kitchen: Kitchen
    talker: int

    def editor(self, guest: Guest) -> Editor:
        return Editor(self.script.site.menu, self.talker, guest.focus)

    def hear(self, guest: Guest, readings: Sequence[Reading], believed: bool) -> Served:
        """Act on the best reading, or ask about it. `believed` is false where it may have been no order at all."""
        best = readings[0]
        edit, asked_for = best.edit, tuple(line.as_asked() for line in best.edit.touched_lines)
        rival = next((r.edit for r in readings[1:2] if r.share > DOUBT and not r.parse.off_menu), None)
        if best.parse.off_menu:
            return self._off_menu(guest, best)
        if edit.lines == edit.before or (believed and not rival) or self._refusal(edit):
            guest, reply = self.commit(guest, edit)
            finishing = best.parse.command == "finish" and guest.pending and guest.pending.kind == "more"
            if finishing and guest.lines == edit.lines and not (edit.misfits or edit.absent):
                guest, reply = self.read_back(guest)
            return guest, replace(reply, order=asked_for)
        if rival:
            guest, pending = _with_lines(guest, edit), question_between(self.script, edit, rival)
        else:
            pending = question_about(self.script, edit)
        guest, reply = ask(guest, pending)
        return guest, replace(reply, order=asked_for, asked=True, understood="sure" if believed else "doubtful")

    def _off_menu(self, guest: Guest, reading: Reading) -> Served:
        """Whatever else was asked for is taken; the nearest thing to the rest is only ever offered."""
        edit, nearest, unclear = reading.edit, reading.parse.nearest, UNCLEAR in reading.text
        whole = edit.lines == edit.before and not edit.unsettled
        apology = self.script.say("part_not_heard" if unclear else "not_on_menu" if whole else "part_not_on_menu")
        guest, reply = self.commit(guest, edit)
        order = reply.order
        if nearest and not edit.unsettled and guest.lines == edit.lines:
            offered = self.editor(guest).apply(guest.lines, [nearest])
            order += tuple(line.as_asked() for line in offered.touched_lines if unclear)
            guest, reply = self.offer(guest, offered, None if whole else self._summary(edit))
        text = joined(apology, reply.text)
        asked = unclear or bool(nearest) or not whole
        return guest, replace(reply, text=text, order=order, asked=asked, understood="doubtful", gesture="shrug")

    def offer(self, guest: Guest, edit: Edit, lead: str | None) -> Served:
        if edit.unsettled:
            return ask(guest, self._which_item(guest, edit.unsettled), lead)
        if refusal := self._refusal(edit):
            return self.go_on(guest, joined(lead, refusal))
        question = self.script.say("offer", order=describe(edit.touched_lines))
        return ask(guest, Pending("choose", question, on_yes=Candidate(wording.YES, edit=edit)), lead)

    def commit(self, guest: Guest, edit: Edit) -> Served:
        order = tuple(line.as_asked() for line in edit.touched_lines)
        if refusal := self._refusal(edit):
            guest = replace(guest, lines=edit.before)
            guest, reply = (
                (replace(guest, pending=None), Reply(refusal)) if self.kitchen.paused else self.go_on(guest, refusal)
            )
            return guest, replace(reply, order=order, gesture="shrug")
        guest, summary = _with_lines(guest, edit), joined(self._summary(edit), self.warning(guest, edit.touched_lines))
        if edit.unsettled:
            guest, reply = ask(guest, self._which_item(guest, edit.unsettled), summary)
        else:
            guest, reply = self.go_on(guest, summary)
        return guest, replace(reply, order=order, gesture="nod")

    def _summary(self, edit: Edit) -> str:
        say, touched = self.script.say, describe(edit.touched_lines)
        only_added = edit.lines[: len(edit.before)] == edit.before and len(edit.lines) > len(edit.before)
        return joined(
            say("not_in_order" if edit.before else "empty_order") if edit.absent else None,
            *(say("does_not_fit", option=option, item=item) for option, item in dict.fromkeys(edit.misfits)),
            say("removed", order=describe(edit.removed)) if edit.removed else None,
            touched and (wording.sentence(touched) if only_added else say("changed", order=touched)),
        )

    def warning(self, guest: Guest, lines: Lines) -> str:
        warnings = []
        for line in lines:
            listed = dict.fromkeys(name for entry in (line.item, *line.options) for name in entry.allergens or ())
            if feared := cues.shared_allergens(guest.allergies, listed):
                warnings.append(
                    self.script.say("allergy_warning", item=line.item.name, allergens=wording.all_of(feared))
                )
            elif guest.allergies and any(entry.allergens is None for entry in (line.item, *line.options)):
                warnings.append(self.script.say("allergens_unknown", item=line.item.name))
        return joined(*dict.fromkeys(warnings))

    def _refusal(self, edit: Edit) -> str | None:
        """Why the basket cannot become this. Taking things off is always allowed."""
        say, settings = self.script.say, self.script.site.settings
        if not edit.touched and not edit.unsettled:
            return None
        if self.kitchen.paused:
            return say("paused")
        if gone := self._unavailable(edit.touched_lines):
            return say("sold_out", item=wording.all_of(gone))
        counts: Counter[str] = Counter()
        for line in edit.lines:
            counts[line.item.name] += line.quantity
        portions = [count for line in edit.touched_lines for count in Counter(line.spoken).values()]
        if max([0, *portions, *(counts[line.item.name] for line in edit.touched_lines)]) > settings.max_quantity:
            return say("too_many", most=number_words(settings.max_quantity))
        if settings.max_total and sum(line.price or 0 for line in edit.lines) > settings.max_total:
            return say("too_much", most=self.script.site.currency.format(settings.max_total))
        return say("basket_full") if len(edit.lines) > MOST_LINES else None

    def _unavailable(self, lines: Lines) -> list[str]:
        names = dict.fromkeys(entry.name for line in lines for entry in (line.item, *line.options))
        menu = self.script.site.menu
        return [name for name in names if name in self.kitchen.sold_out or name not in menu.names]

    def go_on(self, guest: Guest, lead: str | None = None) -> Served:
        """Ask for the first required option that is missing, or else for more."""
        for index, line in enumerate(guest.lines):
            if line.missing(self.script.site.menu):
                guest = replace(guest, focus=index)
                return ask(guest, self._which_option(guest, line), lead)
        key = "anything_else" if guest.lines else "what_would_you_like"
        return ask(guest, Pending("more", self.script.say(key)), lead)

    def _which_option(self, guest: Guest, line: Line) -> Pending:
        group = line.missing(self.script.site.menu)[0]
        editor = replace(self.editor(guest), talker=line.talker)

        def edit(wish: Wish) -> Edit:
            return editor.apply(guest.lines, [Request("change", wishes=(wish,))])

        options = [option for option in group.options if option.name not in self.kitchen.sold_out] or group.options
        choices = tuple(candidate(o.name, edit(Wish((o,))), *o.synonyms) for o in options[:_MOST_BUTTONS])
        names = wording.one_of([option.name for option in options])
        text = self.script.say("which_option", group=group.name, item=line.item.name, choices=names)
        none = None if group.required else Candidate(wording.NO, edit=edit(Wish((), group.name, "dropped")))
        return Pending("choose", text, choices, on_no=none)

    def _which_item(self, guest: Guest, unsettled: tuple[Request, ...]) -> Pending:
        request, *rest = unsettled
        items = [item for item in request.items if item.name not in self.kitchen.sold_out] or request.items
        choices = tuple(
            candidate(item.name, self.editor(guest).apply(guest.lines, [replace(request, items=(item,)), *rest]))
            for item in items[:_MOST_BUTTONS]
        )
        return Pending("choose", self.script.say("which", choices=wording.one_of([i.name for i in items])), choices)

    def read_back(self, guest: Guest, lead: str | None = None) -> Served:
        if not guest.lines:
            return self.go_on(guest, joined(lead, self.script.say("empty_order")))
        if any(line.missing(self.script.site.menu) for line in guest.lines):
            return self.go_on(guest, lead)
        text = self.script.say("finish", order=describe(guest.lines), total=self.total(guest.lines))
        return ask(guest, Pending("confirm", " ".join(text.split())), lead)

    def total(self, lines: Lines) -> str:
        amount = total(lines)
        return "" if amount is None else self.script.say("total", total=self.script.site.currency.format(amount))

    def place(self, guest: Guest) -> Served:
        """The kitchen may have paused, or sold out, since the read-back."""
        if self.kitchen.paused:
            return replace(guest, pending=None), Reply(self.script.say("paused"), gesture="shrug")
        if gone := self._unavailable(guest.lines):
            kept = tuple(line for line in guest.lines if not self._unavailable((line,)))
            lost = describe([line for line in guest.lines if line not in kept])
            lead = joined(
                self.script.say("sold_out", item=wording.all_of(gone)), self.script.say("removed", order=lost)
            )
            return self.go_on(replace(guest, lines=kept, focus=None, history=()), lead)
        text = self.script.say("placed", how_to_pay=self.script.say("how_to_pay"))
        effect = PlaceOrder(guest.basket(), self.script.site.currency.code)
        return Guest(guest.talker, guest.tracks, guest.last_at), Reply(text, gesture="cheer", effects=(effect,))

    def undo(self, guest: Guest) -> Served:
        if not guest.history:
            return self.go_on(guest, self.script.say("nothing_to_undo"))
        guest = replace(guest, lines=guest.history[-1], history=guest.history[:-1], focus=None)
        now = self.script.say("changed", order=describe(guest.lines)) if guest.lines else None
        return self.go_on(guest, joined(self.script.say("undo"), now))

    def start_over(self, guest: Guest) -> Served:
        guest = replace(_with_lines(guest, Edit(guest.lines, ())), pending=None)
        return guest, Reply(self.script.say("start_over"), gesture="nod")

    def join(self, guest: Guest, others: Sequence[Guest]) -> Served:
        everyone = [*others, guest]
        lines = tuple(line for member in everyone for line in member.lines)
        if refusal := self._refusal(Edit(guest.lines, lines, tuple(range(len(lines))))):
            return self.go_on(guest, refusal)
        tracks = tuple(track for member in everyone for track in ({member.talker: None} | dict(member.tracks)).items())
        allergies = tuple(dict.fromkeys(allergy for member in everyone for allergy in member.allergies))
        guest = Guest(guest.talker, tracks, guest.last_at, lines, allergies=allergies)
        return self.go_on(guest, self.script.say("together", order=describe(lines)))


def ask(guest: Guest, pending: Pending, lead: str | None = None) -> Served:
    guest = replace(guest, pending=pending)
    return guest, Reply(joined(lead, pending.text), choices=buttons(guest))


def buttons(guest: Guest) -> tuple[Choice, ...]:
    pending = guest.pending
    if not pending or (pending.kind == "more" and not guest.lines):
        return ()
    if pending.kind == "more":
        labelled = [(wording.FINISH, taps.phrase("finish"))]
    elif pending.kind == "confirm" or pending.on_yes:
        labelled = [(wording.YES, taps.phrase("yes")), (wording.NO, taps.phrase("no"))]
    else:
        labelled = [(choice.label, taps.pick(choice.label)) for choice in pending.candidates]
        labelled += [(wording.NEITHER, taps.phrase("no"))] * bool(pending.on_no)
    return tuple(Choice(label, text, guest.talker) for label, text in labelled)


def _with_lines(guest: Guest, edit: Edit) -> Guest:
    remembered = edit.lines != edit.before and guest.history[-1:] != (edit.before,)
    history = (*guest.history, edit.before)[-_UNDO_DEPTH:] if remembered else guest.history
    focus = edit.touched[-1] if edit.touched else guest.focus if edit.lines == edit.before else None
    return replace(guest, lines=edit.lines, history=history, focus=focus, held=())
