"""Retrains the rejectors from the labelled sounds, and tests them by cross-validation over visits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from audition.adaptation.rejectors import NOISE, adapt_paper, adapt_pooled
from audition.heard import Sound, Verdict
from audition.models import Models
from audition.rejector.classes import VALID, decide, speech_margin
from audition.rejector.paper import PaperRejector
from audition.rejector.pooled import describe, whole_input
from audition.training.rejector_trainer import Labels, best_threshold
from audition.units import Frames, Integers
from kiosk.learning.bundle import ENCODER, NETWORK, PAPER, Bundle, Rejector, rejectors_of
from kiosk.learning.comparison import FEWEST_TESTED, Comparison, Tallies, Tally, compare, too_few
from kiosk.learning.examples import FOLDS, Example, Progress, fair_test, recordings, within
from kiosk.learning.metrics import equal_error_rate

if TYPE_CHECKING:
    from audition.neural.moonshine import Moonshine

PARTS = {ENCODER: "sounds", NETWORK: "sounds, without the second pass", PAPER: "sounds, by the paper's features"}

_HEARD = 6000  # seconds
_MOST = 2000  # inputs; the regression's cost grows with their cube
_WRONG_CLASS = 0.25  # of a mistake, where the input is rightly accepted or rejected all the same
_TRUSTED = 10  # inputs on the thinner side, at which the labels and the old threshold have an equal say
_UNLEARNABLE = 0.35  # equal error rate


@dataclass(frozen=True)
class Sounds:
    """Labelled inputs, as each kind of rejector hears them."""

    examples: Sequence[Example]
    features: Mapping[str, Sequence[Any]]

    @property
    def classes(self) -> Integers:
        names = list(dict.fromkeys([*Sound, *(example.trains for example in self.examples)]))
        return np.array([names.index(example.trains) for example in self.examples], int)

    @property
    def tested(self) -> NDArray[np.bool_]:
        chosen = set(fair_test(self.examples))
        return np.array([example in chosen for example in self.examples], bool)

    def __getitem__(self, rows: NDArray[np.bool_]) -> Sounds:
        places = np.flatnonzero(rows).tolist()
        features = {kind: [heard[place] for place in places] for kind, heard in self.features.items()}
        return Sounds([self.examples[place] for place in places], features)


def hear(examples: Sequence[Example], models: Models, encoder: Moonshine | None, progress: Progress) -> Sounds:
    """A large log gives equal numbers of each class, half of them fair and half picked by the queue."""
    chosen = within((e for e in examples if e.trains), _HEARD, lambda e: (e.trains, e.fair))[:_MOST]
    encoder = encoder if encoder and encoder.name in list(models.encoder_rejectors)[:1] else None
    heard: list[Example] = []
    features: dict[str, list[Any]] = {kind: [] for kind in PARTS if encoder or kind != ENCODER}
    for example, recording in recordings(chosen, "Listening to the labelled sounds", progress):
        signal, frames, scored = whole_input(models.mixtures, models.network, recording)
        heard.append(example)
        features[PAPER].append(frames)
        features[NETWORK].append(describe(frames, scored))
        if encoder:
            features[ENCODER].append(describe(frames, scored, encoder.encode(signal)))
    return Sounds(heard, features)


def retrain_rejector(kind: str, sounds: Sounds, base: Models, current: Bundle) -> tuple[Bundle, Comparison]:
    tested = sounds[sounds.tested]
    if len(tested.examples) < FEWEST_TESTED:
        return current, too_few(PARTS[kind], len(tested.examples), "labelled sounds")
    folds = np.array([example.fold for example in sounds.examples])
    twins = [adapt(kind, sounds[folds != fold], base) for fold in range(FOLDS)]
    scores, before = _scores(kind, sounds, twins), verdicts(kind, tested, current)
    threshold = _threshold(scores, sounds, float(twins[0].threshold), before)
    after = [decide(row, threshold) for row in scores[sounds.tested]]
    rates = [rate_of(tested, said) for said in (before, after)]
    notes = [f"equal error rate: {rates[0]:.1%} now, {rates[1]:.1%} retrained"] if np.isfinite(rates[0]) else []
    comparison = compare(PARTS[kind], tested.examples, mistakes(tested, before), mistakes(tested, after), *notes)
    if rates[1] > _UNLEARNABLE:
        comparison = replace(comparison, taken=False, reason="since the labels cannot be told apart; check them")
    if not comparison.taken:
        return current, comparison
    whole, *twins = (replace(each, threshold=np.asarray(threshold)) for each in (adapt(kind, sounds, base), *twins))
    return current.with_rejector(kind, whole, twins), comparison


def adapt(kind: str, sounds: Sounds, base: Models) -> Rejector:
    rejector = rejectors_of(base)[kind]
    if not sounds.examples:
        return rejector
    if isinstance(rejector, PaperRejector):
        return adapt_paper(rejector, sounds.features[kind], sounds.classes)
    return adapt_pooled(rejector, np.stack(sounds.features[kind]), sounds.classes, base.rehearsal)


def verdicts(kind: str, sounds: Sounds, bundle: Bundle) -> list[Verdict]:
    """Each by a rejector that has not learnt from its visit."""
    twins = bundle.blind_to_each_fold(kind)
    return [decide(row, float(twins[0].threshold)) for row in _scores(kind, sounds, twins)]


def rate_of(sounds: Sounds, said: Sequence[Verdict]) -> float:
    return equal_error_rate([verdict.speech_score for verdict in said], sounds.classes < len(VALID))


def truths(sounds: Sounds) -> list[Sound]:
    return [list(Sound)[index] for index in sounds.classes.clip(max=NOISE)]


def mistakes(sounds: Sounds, said: Sequence[Verdict]) -> Tallies:
    truth, valid = np.array(truths(sounds)), sounds.classes < len(VALID)
    wrong_side = np.array([verdict.accepted for verdict in said]) != valid
    wrong_class = np.array([verdict.sound for verdict in said]) != truth
    return {
        "mistaken sounds": Tally.among(np.ones(len(said)), np.maximum(wrong_side, _WRONG_CLASS * wrong_class)),
        "children turned away": Tally.among(truth == Sound.CHILD, wrong_side, guarded=True),
        "adults turned away": Tally.among(truth == Sound.ADULT, wrong_side, guarded=True),
        "other sounds let in": Tally.among(~valid, wrong_side),
        "wrong class": Tally.among(np.ones(len(said)), wrong_class),
    }


def _scores(kind: str, sounds: Sounds, twins: Sequence[Rejector]) -> Frames:
    pairs = zip(sounds.examples, sounds.features[kind], strict=True)
    return np.array([list(twins[example.fold].verdict(heard).scores.values()) for example, heard in pairs])


def _threshold(scores: Frames, sounds: Sounds, old: float, before: Sequence[Verdict]) -> float:
    """The cheapest, but low enough to turn away no more children, and no more adults, than now."""
    classes, tested, nobody = sounds.classes, sounds.tested, np.zeros(len(scores), bool)
    labels, threshold = Labels(classes, nobody, nobody), old
    if thinner := min(labels.valid.sum(), (~labels.valid).sum()):
        threshold += (float(best_threshold(scores, labels)) - old) * thinner / (thinner + _TRUSTED)
    refused = np.array([not verdict.accepted for verdict in before])
    for speakers in (classes[tested] == index for index in range(len(VALID))):
        margins = np.append(np.sort(speech_margin(scores[tested][speakers])), np.inf)
        threshold = min(threshold, margins[refused[speakers].sum()] - 1e-3)
    return float(threshold)
