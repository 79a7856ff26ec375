"""Turns an input that has ended into a `Heard`: judges the sound, recognises the words, and notes what was amiss."""

import uuid
from typing import Literal

import numpy as np

from audition.heard import Heard, Hypothesis, Rejection, Sound
from audition.mft.gmm_hmm import SILENCE
from audition.mft.scorer import Scored
from audition.open_input import ENOUGH_SPEECH, OpenInput
from audition.recognition import N_BEST, Utterance, Words
from audition.rejector.pooled import MARGIN
from audition.talkers import TalkerBlock
from audition.trigger import level
from audition.units import HOP, Decibels, Floats, Integers, Signal

_REJECTIONS = {Sound.LAUGHTER: Rejection.LAUGHTER, Sound.COUGHING: Rejection.COUGHING, Sound.NOISE: Rejection.NOISE}
_BACKGROUND: Decibels = 11.0  # below the input's loudest
_SAME_BREATH = 10  # frames
_TOO_QUIET: Decibels = -50.0
_CLIPPED_SHARE = 0.002


def close(opened: OpenInput, block: TalkerBlock, expected: list[Words], held: bool, endless: bool) -> Heard:
    """`block` is the talker's newest. With `held`, hold-to-talk was on and the rejector has no say."""
    hearing, revises = opened.hearing, opened.revises
    with opened.timing("first_pass"):
        whole, analysis, first_pass = opened.final(block.refine)
    levels, spoken = level(analysis), first_pass.speech()
    speech = _foreground(spoken, levels)
    part_first = min(opened.part_first - opened.first, len(levels) - 1)
    new_speech = speech[speech[:, 1] > part_first].clip(part_first)
    span = _sound_span(new_speech, levels, first_pass.scored, part_first)
    with opened.timing("rejector"):
        verdict, distant, states = hearing.sounds.judge(_samples(whole, span), analysis[span], first_pass.scored[span])
    rejection = None if held else Rejection.ENDLESS if endless else _REJECTIONS.get(verdict.sound)
    if revises and not rejection:
        if len(new_speech):
            span, states = slice(max(int(speech[0, 0]) - MARGIN, 0), span.stop), None
        else:
            rejection = Rejection.FAINT if len(opened.speech()) else Rejection.NO_WORDS
    hypotheses: tuple[Hypothesis, ...] = ()
    if not rejection or not (endless or revises or np.diff(speech).sum() < ENOUGH_SPEECH):
        scores = first_pass.scored.scores[span]
        with opened.timing("first_pass"):
            sentences = (first_pass.decoder if len(speech) == len(spoken) else hearing.decoded(scores)).best(N_BEST)
        if not rejection or hearing.fits_grammar(sentences):
            with opened.timing("recognition"):
                hypotheses = hearing.recognise(
                    Utterance(_samples(whole, span), sentences, scores, states, distant, expected)
                )
            rejection = None if hypotheses else Rejection.NO_WORDS
    start, end = (speech[0, 0], speech[-1, 1]) if len(speech) and not rejection else (span.start, span.stop)
    signal, loudness = _samples(whole, span), _level(levels[span])
    return Heard(
        id=str(uuid.uuid4()),
        talker=block.talker,
        start=HOP * (opened.first + int(start)),
        end=HOP * (opened.first + int(end)),
        audio=signal,
        audio_start=HOP * (opened.first + span.start),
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


def _samples(signal: Signal, frames: slice) -> Signal:
    return signal[frames.start * HOP : frames.stop * HOP]


def _foreground(speech: Integers, levels: Floats) -> Integers:
    """Without the much fainter stretches at either end, which are other people's."""
    if not len(speech):
        return speech
    peaks = np.array([levels[first:end].max() for first, end in speech])
    loud = np.flatnonzero(peaks > peaks.max() - _BACKGROUND)
    first, last = loud[0], loud[-1]
    while first > 0 and speech[first, 0] - speech[first - 1, 1] < _SAME_BREATH:
        first -= 1
    while last + 1 < len(speech) and speech[last + 1, 0] - speech[last, 1] < _SAME_BREATH:
        last += 1
    return speech[first : last + 1]


def _sound_span(speech: Integers, levels: Floats, scored: Scored, first: int) -> slice:
    """The frames from `first` on that are judged: the speech, and if that is short, all that is about as loud."""
    edges = speech.ravel()
    if np.diff(speech).sum() < ENOUGH_SPEECH:
        loud = levels[first:] > levels[first:].max() - _BACKGROUND
        sounding = loud & (scored.non_speech[first:, SILENCE] < 0.5)
        edges = np.append(edges, first + np.flatnonzero(sounding if sounding.any() or len(speech) else loud))
    return slice(max(int(edges.min()) - MARGIN, first), min(int(edges.max()) + MARGIN, len(levels)))


def _level(levels: Floats) -> Decibels:
    """Of the frames within 20 dB of the loudest."""
    return float(10 * np.log10(np.mean(10 ** (levels[levels >= levels.max() - 20] / 10))))


def _flaw(signal: Signal, loudness: Decibels) -> Literal["too quiet", "clipped"] | None:
    if np.mean(np.abs(signal) > 0.97) > _CLIPPED_SHARE:
        return "clipped"
    return "too quiet" if loudness < _TOO_QUIET else None
