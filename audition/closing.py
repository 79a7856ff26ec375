"""Turns an input that has ended into a `Heard`: judges the sound, recognises the words, and notes what was amiss."""

import uuid
from typing import Literal

import numpy as np

from audition.features.analysis import Analysis
from audition.heard import Heard, Hypothesis, Rejection, Sound
from audition.open_input import OpenInput
from audition.recognition import N_BEST, Words
from audition.rejector.pooled import MARGIN, without_silences
from audition.talkers import TalkerBlock
from audition.trigger import level
from audition.units import HOP, Decibels, Signal

_REJECTIONS = {Sound.LAUGHTER: Rejection.LAUGHTER, Sound.COUGHING: Rejection.COUGHING, Sound.NOISE: Rejection.NOISE}
_ENOUGH_SPEECH = 60  # frames, from which the speech alone is judged and not the sounds around it
_TOO_QUIET: Decibels = -50.0
_CLIPPED_SHARE = 0.002


def close(opened: OpenInput, block: TalkerBlock, expected: list[Words], held: bool, endless: bool) -> Heard:
    """`block` is the talker's newest. With `held`, hold-to-talk was on and the rejector has no say."""
    hearing, revises = opened.hearing, opened.revises

    with opened.timing("first_pass"):
        whole, analysis, first_pass = opened.final(block.refine)
        sentences = first_pass.decoder.best(N_BEST)

    def cut(span: slice) -> tuple[Signal, Analysis]:
        return whole[span.start * HOP : span.stop * HOP], analysis[span]

    span = _part_span(opened)
    signal, frames = cut(span)
    with opened.timing("rejector"):
        verdict, distant, states = hearing.sounds.judge(signal, frames, first_pass.scored[span])
    rejection = None if held else Rejection.ENDLESS if endless else _REJECTIONS.get(verdict.sound)
    if not endless and not revises and hearing.fits_grammar(sentences):
        rejection = None
    if revises and not rejection and not len(opened.speech()):
        rejection = Rejection.NO_WORDS
    hypotheses: tuple[Hypothesis, ...] = ()
    if not rejection:
        if revises:
            span = slice(max(int(opened.speech(whole=True)[0, 0]) - opened.first - MARGIN, 0), span.stop)
            (signal, frames), states = cut(span), None
        with opened.timing("recognition"):
            hypotheses = hearing.recognise(sentences, first_pass.scored.scores, signal, states, expected)
        rejection = None if hypotheses else Rejection.NO_WORDS
    speech, loudness = opened.speech(whole=not rejection), _level(frames)
    first, end = opened.first + span.start, opened.first + span.stop
    return Heard(
        id=str(uuid.uuid4()),
        talker=block.talker,
        start=HOP * int(speech[0, 0] if len(speech) and not rejection else min(opened.onset, end - 1)),
        end=HOP * int(speech[-1, 1] if len(speech) and not rejection else end),
        audio=signal,
        audio_start=first * HOP,
        verdict=verdict,
        hypotheses=hypotheses,
        rejection=rejection,
        level=loudness,
        distant=distant and not held,
        flaw=_flaw(signal, loudness),
        azimuth=block.azimuth,
        replaces=None if rejection else revises,
        crowded=opened.crowded,
        timings=dict(opened.timings),
    )


def _part_span(opened: OpenInput) -> slice:
    """The input's frames that hold its newest part, less the silence or the other sounds at the ends."""
    speech, end = opened.speech() - opened.first, opened.first_pass.frames
    first = min(opened.part_first - opened.first, end - 1)
    if np.diff(speech).sum() >= _ENOUGH_SPEECH:
        return slice(max(int(speech[0, 0]) - MARGIN, first), min(int(speech[-1, 1]) + MARGIN, end))
    start, stop, _ = without_silences(opened.first_pass.scored[first:]).indices(end - first)
    return slice(first + start, first + stop)


def _level(frames: Analysis) -> Decibels:
    """Of the frames within 20 dB of the loudest."""
    levels = level(frames)
    return float(10 * np.log10(np.mean(10 ** (levels[levels >= levels.max() - 20] / 10))))


def _flaw(signal: Signal, loudness: Decibels) -> Literal["too quiet", "clipped"] | None:
    if np.mean(np.abs(signal) > 0.97) > _CLIPPED_SHARE:
        return "clipped"
    return "too quiet" if loudness < _TOO_QUIET else None
