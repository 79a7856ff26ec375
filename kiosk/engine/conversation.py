"""Decides what each input does to the visit. Nothing here logs, speaks or orders: a `Turn` is a proposal."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from audition.heard import Heard
from dialogue.manager import Dialogue
from dialogue.turn import AdjustVoice, AlertStaff, Basket, Effect, EndVisit, PlaceOrder, Reply, Words
from dialogue.visit import Visit
from logs_db.records import new_id

DISTANT_TALK = "sounded like talk across the hall"
REMEMBERED_STEPS = 12  # how far back an afterthought can reach


@dataclass(frozen=True)
class Manner:
    """How the kiosk speaks, for the rest of this visit."""

    volume: float = 1.0
    speed: float = 1.0

    def after(self, effects: tuple[Effect, ...]) -> Manner:
        changes = [effect.change for effect in effects if isinstance(effect, AdjustVoice)]
        volume = self.volume * 1.4 ** (changes.count("louder") - changes.count("quieter"))
        speed = self.speed + 0.15 * (changes.count("faster") - changes.count("slower"))
        return Manner(min(max(volume, 0.35), 2.0), round(min(max(speed, 0.55), 1.45), 2))


@dataclass(frozen=True)
class State:
    visit: Visit
    id: str = field(default_factory=new_id)
    manner: Manner = Manner()
    baskets: tuple[Basket, ...] = ()
    talker: int = 0  # who had the last turn, and so is taken to be the one who types
    far_talkers: frozenset[int] = frozenset()  # whose last turn came from a distance

    def after(self, visit: Visit, reply: Reply) -> State:
        if EndVisit() in reply.effects:
            return State(visit)
        return replace(self, visit=visit, manner=self.manner.after(reply.effects), baskets=reply.baskets)


@dataclass(frozen=True)
class Step:
    """An input that changed the visit, kept so that it can be taken back or taken again."""

    id: str
    before: State
    words: Words
    distant: bool
    reply: Reply


@dataclass(frozen=True)
class Turn:
    before: State
    after: State
    steps: tuple[Step, ...]
    reply: Reply | None = None  # None is silence, with the visit as it was
    reason: str | None = None  # why the input did not reach the dialogue
    retracts: str | None = None  # the input that was taken back, whose reply must stop
    echoes: str | None = None  # the input that has placed this very order already, whose reply goes on

    @property
    def places_order(self) -> bool:
        return bool(self.reply and _orders(self.reply))

    @property
    def manner(self) -> Manner:
        return self.before.manner.after(self.reply.effects if self.reply else ())


class Conversation:
    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.state = State(dialogue.start())
        self._steps: tuple[Step, ...] = ()

    def adopt(self, turn: Turn) -> None:
        self.state, self._steps = turn.after, turn.steps[-REMEMBERED_STEPS:]

    def ignored(self, reason: str | None) -> Turn:
        return Turn(self.state, self.state, self._steps, reason=reason)

    def entered(self, input_id: str, words: Words) -> Turn:
        """Typed or tapped."""
        return self._step(self.ignored(None), input_id, words, distant=False)

    def heard(self, heard: Heard, words: Words) -> Turn:
        index = next((i for i, step in enumerate(self._steps) if step.id == heard.replaces), None)
        if index is None:
            return self._judge(self.ignored(None), heard, words)
        earlier = self._steps[index]
        if _orders(earlier.reply):
            return self._after_placing(earlier, heard, words)
        turn = self._judge(self._without(index) or self.ignored(None), heard, words)
        if turn.reply:
            alerted = [effect for effect in earlier.reply.effects if isinstance(effect, AlertStaff)]
            effects = tuple(e for e in turn.reply.effects if not (alerted and isinstance(e, AlertStaff)))
            turn = replace(turn, reply=replace(turn.reply, effects=effects))
        return turn

    def timed_out(self, at: float, now: datetime) -> Turn | None:
        """What the visitor's silence leads to, if anything."""
        visit, reply = self.dialogue.tick(self.state.visit, at, now)
        if reply is None:
            self.state = replace(self.state, visit=visit)
            return None
        return Turn(self.state, self.state.after(visit, reply), (), reply)

    def put_off_timeouts(self, at: float) -> None:
        self.state = replace(self.state, visit=self.dialogue.touch(self.state.visit, at))

    def end(self) -> None:
        self.state, self._steps = State(self.dialogue.start()), ()

    def _step(self, start: Turn, input_id: str, words: Words, distant: bool) -> Turn:
        before = start.after
        visit, reply = self.dialogue.step(before.visit, words)
        far_talkers = before.far_talkers | {words.talker} if distant else before.far_talkers - {words.talker}
        after = replace(before, talker=words.talker, far_talkers=far_talkers).after(visit, reply)
        steps = (*start.steps, Step(input_id, before, words, distant, reply))
        return replace(start, before=before, after=after, steps=steps, reply=reply)

    def _judge(self, start: Turn, heard: Heard, words: Words) -> Turn:
        """Step, unless what comes of it shows that the words were not for the kiosk."""
        turn = self._step(start, heard.id, words, heard.distant)
        reply = turn.reply or Reply(None)
        if heard.distant and not _carries_from_afar(reply, heard.talker in start.after.far_talkers):
            return replace(start, reason=DISTANT_TALK)
        if heard.flaw and reply.understood == "no" and not reply.offer_touch:
            hint = self.dialogue.hint(heard.flaw)
            return replace(turn, reply=replace(reply, text=hint.text, speech=hint.speech, gesture=hint.gesture))
        return start if reply.text is None and not reply.effects else turn

    def _without(self, index: int) -> Turn | None:
        """The visit as if one step had not been taken. None if that would change an order that has been placed."""
        dropped = self._steps[index]
        turn = Turn(dropped.before, dropped.before, self._steps[:index], retracts=dropped.id)
        for step in self._steps[index + 1 :]:  # other talkers' turns in between
            turn = self._step(turn, step.id, step.words, step.distant)
            if _orders(turn.steps[-1].reply) != _orders(step.reply):
                return None
        return replace(turn, before=turn.after, reply=None)

    def _after_placing(self, earlier: Step, heard: Heard, words: Words) -> Turn:
        """The order stands. "Yes... please" adds nothing to it, and "yes... and a tea" starts another."""
        _, reply = self.dialogue.step(earlier.before.visit, words)
        if not _orders(reply):
            return self._judge(self.ignored(None), heard, words)
        steps = tuple(replace(step, id=heard.id) if step is earlier else step for step in self._steps)
        return Turn(earlier.before, self.state, steps, echoes=earlier.id)


def _orders(reply: Reply) -> list[PlaceOrder]:
    return [effect for effect in reply.effects if isinstance(effect, PlaceOrder)]


def _carries_from_afar(reply: Reply, stands_there: bool) -> bool:
    """A "yes" from across the hall counts only from someone who has been ordering from there."""
    alerts = any(isinstance(effect, AlertStaff) for effect in reply.effects)
    return reply.understood == "sure" and bool(reply.order or reply.answer or alerts or stands_there)
