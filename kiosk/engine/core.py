"""One stream of sound, from samples to logged, spoken replies. Live sound and recordings both run this code.

It is synchronous and belongs to one thread. Its time is the count of samples that it has been given.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from time import perf_counter
from typing import Literal

from audition.ear import Ear
from audition.heard import Event as EarEvent
from audition.heard import Guessed, Heard, Opened, Rejection, Speaking
from audition.units import RATE, Channels, Samples, Signal
from dialogue.turn import AdjustVoice, AlertStaff, Kitchen, Reply, Words
from kiosk.engine.content import Content
from kiosk.engine.conversation import Conversation, Turn
from kiosk.engine.entries import with_hearing, with_outcome
from kiosk.engine.journal import Journal
from kiosk.engine.mouth import Loudspeaker, Mouth, Utterance
from kiosk.engine.scribe import Scribe
from kiosk.events import ActivityChanged, Event, Replied, SiteChanged, VisitEnded
from kiosk.microphones import Stream
from logs_db.commits import numbered
from logs_db.errors import LogError
from logs_db.records import Input, new_id

TICK = RATE // 4  # between looks at the visit's timeouts
LONGEST_PAUSE = 12 * RATE  # a crowd that never falls silent must not hold a reply back for ever
TOO_EARLY = "a yes before the order had been read back"
MOST_WAITING_REPLIES = 6
OVERRUN = "too many replies were waiting to be said"
FAILED = "an error in the kiosk"
NOT_CALLED = "Sorry, I cannot call the staff just now. Please ask someone near you for help."


@dataclass(frozen=True)
class Outlets:
    """Where the results go."""

    scribe: Scribe
    loudspeaker: Loudspeaker
    emit: Callable[[Event], None]
    logged: Callable[[Input], None]
    failed: Callable[[Exception], None]  # in deciding on an input or storing it; the engine goes on if this returns


class Engine:
    def __init__(self, content: Content, stream: Stream, outlets: Outlets) -> None:
        self.content = content
        self.kitchen = Kitchen()
        self.clock: Samples = 0
        self.mouth = Mouth(outlets.loudspeaker, outlets.emit, on_done=self.touch)
        self._outlets = outlets
        self._conversation = Conversation(content.dialogue)
        self._next_content: Content | None = None
        self._open: dict[int, Samples] = {}  # talker -> start of their input
        self._speaking: set[int] = set()
        self._speaking_since: Samples = 0
        self._held = False
        self._fed_back = False
        self._placing_reply: str | None = None
        self._next_tick: Samples = 0
        self._activity = ActivityChanged("idle")
        self.listen_afresh(stream)

    @property
    def busy(self) -> bool:
        return bool(self._open or self.mouth.current)

    @property
    def in_visit(self) -> bool:
        return bool(self.mouth.current) or self._conversation.state.visit.last_at is not None

    def listen_afresh(self, stream: Stream) -> None:
        """After a gap in the sound. The visit goes on, but the ear and the log count samples from here."""
        self._stream, self._origin = stream, self.clock
        self._journal = Journal(self._outlets.scribe)
        self._ear = Ear(self.content.hearing, stream.front_end)
        self._ear.hold(self._held)
        self._expect()

    def abandon_inputs(self) -> None:
        """Those that are open will never be closed. No more sound may come before `listen_afresh`."""
        self._open.clear()
        self._speaking.clear()

    def hear(self, block: Channels, played: Signal | None = None) -> None:
        """The next captured block, with what the kiosk itself played meanwhile."""
        microphones, feed = self._stream.microphones.split(block, self._stream.file or "the microphone")
        # An array's playback channel stays silent unless the loudspeaker is wired to the array.
        self._fed_back = self._fed_back or (feed is not None and bool(feed.any()))
        self._journal.keep(self.clock - self._origin, block)
        events = self._ear.push(microphones, feed if self._fed_back or played is None else played)
        self.pass_time(len(block), events)

    def pass_time(self, samples: Samples, events: list[EarEvent]) -> None:
        self.clock += samples
        for event in events:
            match event:
                case Opened(talker, start):
                    self._open[talker] = self._origin + start
                case Speaking(talker):
                    if not self._speaking:
                        self._speaking_since = self.clock
                        self.mouth.pause(True)
                    self._speaking.add(talker)
                case Guessed(guess):
                    self._prepare(guess)
                case Heard():
                    self._take(event)
        if self.clock >= self._next_tick:
            self._tick()

    def finish(self) -> None:
        """The sound has ended, which closes any open input."""
        self.pass_time(0, self._ear.finish())

    def settle(self) -> None:
        """Do what waits for a quiet moment. Called once the sound that has come so far has been heard."""
        if self._next_content and not self._open:
            self._swap(self._next_content)
        listening = self._held or (bool(self._speaking) and self.clock - self._speaking_since < LONGEST_PAUSE)
        self.mouth.pause(listening)
        self.mouth.advance()
        if listening:
            activity = ActivityChanged("listening", self._activity.azimuth)
        elif utterance := self.mouth.current:
            activity = ActivityChanged("speaking" if utterance.last_sent else "thinking", utterance.azimuth)
        else:
            activity = ActivityChanged("idle")
        if activity != self._activity:
            self._activity = activity
            self._outlets.emit(activity)

    def enter(self, text: str, source: Literal["typed", "tap"], talker: int | None = None) -> None:
        talker = self._conversation.state.talker if talker is None else talker
        words = replace(self._words(), alternatives=((text, 1.0),), talker=talker, source=source)
        entry = replace(self._entry(new_id(), source), text=text, talker=talker)
        self._commit(entry, None, lambda: self._conversation.entered(entry.id, words))

    def hold_to_talk(self, held: bool) -> None:
        self._held = held
        self._ear.hold(held)

    def touch(self) -> None:
        self._conversation.put_off_timeouts(self.clock / RATE)

    def end_visit(self) -> None:
        self.mouth.cancel(lambda _: True)
        self._conversation.end()
        self._expect()
        self._outlets.emit(VisitEnded())

    def use(self, content: Content) -> None:
        """From the next utterance on."""
        self._next_content = content

    def _swap(self, content: Content) -> None:
        self.content, self._next_content = content, None
        self._conversation.dialogue = content.dialogue
        self._ear.use(content.hearing)
        self._expect()
        self._outlets.emit(SiteChanged(content.site))

    def _take(self, heard: Heard) -> None:
        self._open.pop(heard.talker, None)
        self._speaking.discard(heard.talker)
        self._next_tick = self.clock
        entry = with_hearing(self._entry(heard.id, "voice"), heard)
        if heard.rejection or not entry.text:  # it replaces nothing: a cough after an order does not take that back
            self._commit(entry, heard, lambda: self._conversation.ignored(str(heard.rejection or Rejection.NO_WORDS)))
            return
        self._commit(replace(entry, replaces=heard.replaces), heard, lambda: self._consider(heard))

    def _prepare(self, guess: Heard) -> None:
        """The voice keeps what it has rendered, so the reply's first sentence is there when the turn ends."""
        with suppress(Exception):  # it will fail again, and be reported, if the guess comes true
            if not guess.rejection and not (turn := self._consider(guess)).places_order and turn.reply:
                self.mouth.loudspeaker.prepare(turn.reply.speech or turn.reply.text or "", turn.manner.speed)

    def _consider(self, heard: Heard) -> Turn:
        if self.mouth.waiting >= MOST_WAITING_REPLIES:
            return self._conversation.ignored(OVERRUN)
        words = replace(
            self._words(),
            alternatives=tuple((guess.text, guess.confidence) for guess in heard.hypotheses),
            talker=heard.talker,
            azimuth=heard.azimuth,
            child=heard.verdict.sound == "child",
            source="voice",
            crowded=heard.crowded,
        )
        turn = self._conversation.heard(heard, words)
        if turn.places_order and self.mouth.owes_reply(heard.talker):
            return self._conversation.ignored(TOO_EARLY)
        return turn

    def _commit(self, entry: Input, heard: Heard | None, decide: Callable[[], Turn]) -> None:
        """Only what has been stored changes the visit or is said. The voice renders while the disk writes."""
        began = perf_counter()
        try:
            turn = decide()
        except Exception as error:
            self._outlets.failed(error)
            turn = self._conversation.ignored(FAILED)
        timings = {**entry.timings, "dialogue": round(1000 * (perf_counter() - began), 1)}
        undecided = replace(entry, timings=timings)
        entry = with_outcome(undecided, turn)
        if turn.echoes:
            entry = replace(entry, reply=self._placing_reply)
        reply = turn.reply or Reply(None)
        utterance = None if turn.places_order else self._utterance(turn, entry, None)
        to_till = entry.origin == "live" and self.content.site.settings.webhook is not None
        try:
            entry, number = self._journal.commit(entry, heard, reply.effects, to_till)
        except LogError as error:
            self._outlets.failed(error)
            if turn.places_order or any(isinstance(effect, AlertStaff) for effect in reply.effects):
                self._apologise(undecided, heard, turn.places_order)
            return
        if number:
            self._placing_reply = entry.reply
        self._conversation.adopt(turn)
        if turn.reply or turn.retracts:
            self._answer(turn, entry, utterance or self._utterance(turn, entry, number))
            self._expect()
        self._outlets.logged(entry)

    def _apologise(self, entry: Input, heard: Heard | None, for_order: bool) -> None:
        """The staff have not got it. The visit stays as it was, so that the visitor can try again."""
        apology = self.content.dialogue.hint("not stored") if for_order else Reply(NOT_CALLED, understood="no")
        unchanged = self._conversation.ignored(None)
        turn = replace(unchanged, reply=replace(apology, baskets=unchanged.after.baskets))
        self._commit(entry, heard, lambda: turn)

    def _answer(self, turn: Turn, entry: Input, utterance: Utterance) -> None:
        """A talker's new turn ends the reply to their last. Others still get theirs, and an order its number."""
        if entry.source != "voice" or (turn.reply and AdjustVoice("stop") in turn.reply.effects):
            self.mouth.cancel(lambda said: said.begun or not said.shown.order_number)
        elif turn.reply:
            self.mouth.cancel(lambda said: said.talker in (entry.talker, None) and not said.shown.order_number)
        self.mouth.cancel(lambda said: turn.retracts is not None and said.input_id == turn.retracts)
        self.mouth.say(utterance)

    def _utterance(self, turn: Turn, entry: Input | None, number: int | None) -> Utterance:
        reply = turn.reply or Reply(None, baskets=turn.after.baskets)
        reply = replace(reply, text=numbered(reply.text, number), speech=numbered(reply.speech, number))
        clips = self.mouth.loudspeaker.render(reply.speech or reply.text or "", turn.manner.speed)
        utterance = Utterance(Replied(reply, number), deque(clips), turn.manner.volume)
        return replace(utterance, input_id=entry.id, talker=entry.talker, azimuth=entry.azimuth) if entry else utterance

    def _tick(self) -> None:
        self._next_tick = self.clock + TICK
        if self.mouth.current or self._held:
            return
        # An open input may yet turn out to be the visitor's, so the silence is known to last only until it began.
        silent_until = min(self._open.values(), default=self.clock)
        if turn := self._conversation.timed_out(silent_until / RATE, datetime.now()):
            self._conversation.adopt(turn)
            self.mouth.say(self._utterance(turn, None, None))
            self._expect()

    def _expect(self) -> None:
        self._ear.expect(self.content.dialogue.expected_phrases(self._conversation.state.visit))

    def _words(self) -> Words:
        return Words((), self.clock / RATE, datetime.now(), kitchen=self.kitchen)

    def _entry(self, input_id: str, source: Literal["voice", "typed", "tap"]) -> Input:
        return Input(
            id=input_id,
            file=self._stream.file,
            start=(self.clock - self._origin) / RATE,
            end=(self.clock - self._origin) / RATE,
            accepted=True,
            source=source,
            origin=self._stream.origin,
            visit_id=self._conversation.state.id,
            stream_id=self._journal.stream_id,
            model_version=self.content.model_version,
            content_version=self.content.site.version,
        )
