"""Teaches the recogniser from transcripts: its mixtures the hall's sound, its trigram what visitors say."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from audition.adaptation.acoustic import adapt_states, aligned
from audition.hearing import Choices, Hearing
from audition.mft.gmm_hmm import GmmHmm
from audition.mft.lexicon import Lexicon
from audition.models import Models
from audition.recognition import N_BEST, Utterance
from audition.rejector.pooled import whole_input
from audition.units import Signal
from dialogue.manager import Dialogue
from dialogue.site import Site
from kiosk.learning.comparison import FEWEST_TESTED, Comparison, Tallies, by_speaker, compare, too_few
from kiosk.learning.examples import Example, Progress, fair_test, recordings, within
from kiosk.learning.lessons import Lesson, Lessons
from kiosk.learning.metrics import word_errors
from kiosk.paths import cache

PART = "words"
HELD_OUT = 0  # the fold whose audio the mixtures never learn from; five sets of them would be too large to keep
_ALIGNED, _DECODED = 2400, 400  # seconds
_MOST_SENTENCES, _MOST_REPEATS = 3000, 2  # in all, and of one sentence in one fold

Recogniser = tuple[Models, Lessons]


def retrain_words(
    examples: Sequence[Example], site: Site, choices: Choices, base: Models, current: Recogniser, progress: Progress
) -> tuple[Recogniser, Comparison]:
    tested = words_test(examples, progress)
    if len(tested) < FEWEST_TESTED:
        return current, too_few(PART, len(tested), "transcribed inputs in the fifth of the visits that is held out")
    transcribed = [example for example in examples if example.transcript]
    mixtures = adapted_mixtures([example for example in transcribed if example.fold != HELD_OUT], site, base, progress)
    models, lessons = current
    candidate = replace(models, mixtures=mixtures), replace(lessons, sentences=learnt_sentences(transcribed))
    before, after = (wrong_words(tested, site, choices, each, progress) for each in (current, candidate))
    comparison = compare(PART, list(tested), before, after)
    return candidate if comparison.taken else current, comparison


def learnt_sentences(transcribed: Sequence[Example]) -> tuple[Lesson, ...]:
    """The commonest. Repeats are limited, or "yes" would crowd out the site's own questions."""
    alike = defaultdict(list)
    for example in transcribed:
        alike[example.transcript, example.fold].append(Lesson(example.transcript, example.fold, None, example.source))
    commonest = sorted(alike.values(), key=len, reverse=True)
    sentences = [lesson for repeats in commonest for lesson in repeats[:_MOST_REPEATS]]
    return tuple(sentences[:_MOST_SENTENCES])


def words_test(examples: Sequence[Example], progress: Progress) -> dict[Example, Signal]:
    held_out = fair_test([e for e in examples if e.transcript and e.audio and e.fold == HELD_OUT])
    return dict(recordings(within(held_out, _DECODED, lambda e: e.speaker), "Reading the held-out speech", progress))


def wrong_words(
    tested: dict[Example, Signal], site: Site, choices: Choices, recogniser: Recogniser, progress: Progress
) -> Tallies:
    """With both passes, where the kiosk has both."""
    progress(f"Recognising {len(tested)} held-out inputs")
    models, lessons = recogniser[0], recogniser[1].without(HELD_OUT)
    expectation = lessons.expectation(Dialogue(lessons.taught(site), cache()).grammar())
    hearing = Hearing(models, expectation, cache(), choices, lambda _: None)
    truths = [example.transcript.split() for example in tested]
    errors = [word_errors(truth, _heard(hearing, s)) for truth, s in zip(truths, tested.values(), strict=True)]
    return by_speaker("wrong words", list(tested), errors, list(map(len, truths)))


def _heard(hearing: Hearing, recording: Signal) -> list[str]:
    signal, frames, scored = whole_input(hearing.models.mixtures, hearing.models.network, recording)
    scores = hearing.models.scorer().finish(frames).scores
    _, distant, states = hearing.sounds.judge(signal, frames, scored)
    hypotheses = hearing.recognise(Utterance(signal, hearing.decoded(scores).best(N_BEST), scores, states, distant, []))
    return hypotheses[0].text.split() if hypotheses else []


def adapted_mixtures(examples: Sequence[Example], site: Site, base: Models, progress: Progress) -> GmmHmm:
    chosen = within(examples, _ALIGNED, lambda example: example.speaker)
    lexicon = Lexicon(cache(), Dialogue(site, cache()).grammar().pronunciations.items())
    said = lexicon.pronounce({word for example in chosen for word in example.transcript.split()}, remember=False)
    alignments = [
        alignment
        for example, signal in recordings(chosen, "Aligning transcripts", progress)
        if (alignment := aligned(base, signal, [said[word] for word in example.transcript.split()]))
    ]
    if not alignments:
        return base.mixtures
    return adapt_states(base.mixtures, *map(np.concatenate, zip(*alignments, strict=True)))
