"""Turns an input, and what came of it, into a row of the log."""

from dataclasses import replace

from audition.heard import Heard
from audition.units import RATE
from kiosk.engine.conversation import Turn
from logs_db.records import Guess, Input, Requested


def with_hearing(entry: Input, heard: Heard) -> Input:
    """`entry` is stamped with the moment at which the input was closed."""
    timings = {"endpoint": 1000 * (entry.end - heard.end / RATE), **heard.timings}
    return replace(
        entry,
        start=heard.start / RATE,
        end=heard.end / RATE,
        talker=heard.talker,
        azimuth=None if heard.azimuth is None else round(float(heard.azimuth), 1),
        level=round(float(heard.level), 1),
        sound=heard.verdict.sound.value,
        speech_score=float(heard.verdict.speech_score),
        scores={sound.value: float(score) for sound, score in heard.verdict.scores.items()},
        hypotheses=[Guess(text=h.text, confidence=float(h.confidence), source=h.source) for h in heard.hypotheses],
        text=(heard.hypotheses[0].text or None) if heard.hypotheses else None,
        timings={stage: round(float(milliseconds), 1) for stage, milliseconds in timings.items()},
    )


def with_outcome(entry: Input, turn: Turn) -> Input:
    entry = replace(entry, visit_id=turn.before.id, accepted=turn.reason is None, reason=turn.reason)
    if (reply := turn.reply) is None:
        return entry
    return replace(
        entry,
        text=reply.heard or entry.text,
        understood=reply.understood,
        answer=reply.answer,
        order=[Requested(item=line.item, quantity=line.quantity, options=line.options) for line in reply.order],
        asked=reply.asked,
        reply=reply.text,
    )
