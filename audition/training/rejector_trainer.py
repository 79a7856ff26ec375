"""Fits the rejectors: five Gaussian mixtures each, with a threshold set on speakers and recordings held out."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from rich.progress import Progress
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge

from audition.errors import AuditionError
from audition.features.analysis import Analysis
from audition.heard import Sound
from audition.mft.gmm_hmm import GmmHmm
from audition.mft.network import StateNetwork
from audition.rejector.classes import VALID, speech_margin
from audition.rejector.paper import BETWEEN_SILENCES, PaperRejector, mfcc
from audition.rejector.pooled import MARGIN, PooledRejector, describe, whole_input
from audition.training.halls import Clip, Halls
from audition.training.mixtures import fit_mixture
from audition.training.sound_examples import SoundExample, sound_examples
from audition.units import Floats, Frames, Integers

if TYPE_CHECKING:
    from audition.neural.moonshine import Moonshine

_SHRINKAGE = 0.5
_POOLED_MIXTURES, _PAPER_MIXTURES = 2, 128
_PAPER_FRAMES = 40_000  # a class
_REHEARSED = 30  # a class
_FALSE_ALARM_COST = 0.5  # ignoring a visitor is worse, and the recognisers still stop most of what slips through


@dataclass(frozen=True)
class Labels:
    """(example,) each."""

    classes: Integers  # indices into Sound
    far: NDArray[np.bool_]
    held_out: NDArray[np.bool_]

    @classmethod
    def of(cls, examples: Sequence[SoundExample]) -> Labels:
        classes = np.array([list(Sound).index(example.sound) for example in examples])
        held_out = np.array([example.clip.entry.held_out for example in examples])
        return cls(classes, np.array([example.far for example in examples]), held_out)

    def __getitem__(self, rows: NDArray[np.bool_]) -> Labels:
        return Labels(self.classes[rows], self.far[rows], self.held_out[rows])

    @property
    def valid(self) -> NDArray[np.bool_]:
        return np.asarray(self.classes < len(VALID))


def check_variety(clips: Sequence[Clip]) -> None:
    for sound in Sound:
        if len({clip.entry.held_out for clip in clips if clip.entry.label == sound}) < 2:
            raise AuditionError(f"too few speakers or groups of the label {sound} to hold a fifth of them out")


def train_rejectors(
    clips: Sequence[Clip],
    models: tuple[GmmHmm, StateNetwork],
    second_pass: Moonshine | None,
    pool: Executor,
    progress: Progress,
) -> tuple[PaperRejector, PooledRejector, dict[str, PooledRejector], Frames]:
    examples = sound_examples(clips)
    frames, plain, rich = describe_examples(examples, clips, models, second_pass, pool, progress)
    task, labels = progress.add_task("Fitting rejectors", total=1), Labels.of(examples)
    with_encoder = {second_pass.name: fit_pooled(rich, labels)} if second_pass else {}
    rejectors = fit_paper(frames, labels, pool), fit_pooled(plain, labels), with_encoder, _rehearsal(rich, labels)
    progress.advance(task)
    return rejectors


def describe_examples(
    examples: Sequence[SoundExample],
    clips: Sequence[Clip],
    models: tuple[GmmHmm, StateNetwork],
    second_pass: Moonshine | None,
    pool: Executor,
    progress: Progress,
) -> tuple[list[Analysis], Frames, Frames]:
    """Each example's frames, and its descriptions without the second pass and with it."""
    halls = Halls(np.random.default_rng(100), clips)

    def hear(example: SoundExample) -> tuple[Analysis, Floats, Floats]:
        signal, frames, scored = whole_input(*models, example.render(halls))
        states = second_pass.encode(signal) if second_pass else None
        return frames, describe(frames, scored), describe(frames, scored, states)

    heard = progress.track(pool.map(hear, examples), len(examples), description="Hearing the five classes")
    frames, plain, rich = zip(*heard, strict=True)
    return list(frames), np.stack(plain), np.stack(rich)


def fit_pooled(descriptions: Frames, labels: Labels) -> PooledRejector:
    centre, spread = descriptions.mean(0), descriptions.std(0) + 1e-3
    standard, fitted = (descriptions - centre) / spread, ~labels.held_out
    # Ridge regression on the classes spans what a shrinkage LDA would, without its large eigenproblem.
    ridge = _ridge(standard[fitted], np.eye(len(Sound))[labels.classes[fitted], 1:])
    discriminants = LinearDiscriminantAnalysis().fit(standard[fitted] @ ridge, labels.classes[fitted]).scalings_
    projection = ridge @ discriminants
    features = standard @ projection
    # The mixtures see the held-out examples too, which scatter as new ones will.
    fits = [fit_mixture(features[labels.classes == c], _POOLED_MIXTURES, 0.2, 100) for c in range(len(Sound))]
    log_weights, means, variances = map(np.stack, zip(*fits, strict=True))
    direction = _ridge(standard[fitted & labels.valid], labels.far[fitted & labels.valid].astype(float))
    speech = labels.held_out & labels.valid
    odds = LogisticRegression(alpha=0.01).fit((standard[speech] @ direction)[:, None], labels.far[speech])
    near_odds = np.log((~labels.far[speech]).sum() / labels.far[speech].sum())  # in a hall, both are common
    distance = np.append(direction * odds.coef_[0, 0] / spread, odds.intercept_ + near_odds)
    draft = PooledRejector(centre, projection / spread[:, None], log_weights, means, variances, np.zeros(()), distance)
    threshold = best_threshold(draft.class_scores(descriptions[labels.held_out]), labels[labels.held_out])
    return replace(draft, threshold=threshold)


def _rehearsal(descriptions: Frames, labels: Labels) -> Frames:
    """A few of each class, by which retraining keeps what was learnt here."""
    return np.vstack([descriptions[labels.classes == c][:_REHEARSED] for c in range(len(Sound))])


def _ridge(inputs: Frames, targets: Floats) -> Floats:
    return np.asarray(Ridge(_SHRINKAGE * len(inputs)).fit(inputs, targets).coef_.T)


def paper_frames(inputs: Sequence[Analysis], classes: Integers) -> list[list[Frames]]:
    """For each model. silB and silE learn from the heads and tails of the classes that stand between them."""
    parts: list[list[Frames]] = [[] for _ in range(len(Sound) + 2)]
    for features, sound in zip(map(mfcc, inputs), classes.tolist(), strict=True):
        if list(Sound)[sound] in BETWEEN_SILENCES and len(features) > 2 * MARGIN:
            parts[-2].append(features[:MARGIN])
            parts[-1].append(features[-MARGIN:])
            features = features[MARGIN:-MARGIN]
        parts[sound].append(features)
    return parts


def fit_paper(inputs: Sequence[Analysis], labels: Labels, pool: Executor, size: int = _PAPER_MIXTURES) -> PaperRejector:
    fitted = np.flatnonzero(~labels.held_out)
    parts = paper_frames([inputs[index] for index in fitted.tolist()], labels.classes[fitted])
    chosen = [np.random.default_rng(0).permutation(np.vstack(part))[:_PAPER_FRAMES] for part in parts]
    fits = pool.map(lambda frames: fit_mixture(frames, size, 1e-2, 20), chosen)
    log_weights, means, variances = (np.stack(part).astype(np.float32) for part in zip(*fits, strict=True))
    draft = PaperRejector(log_weights, means, variances, np.zeros(()))
    scores = np.stack(list(pool.map(draft.class_scores, [inputs[i] for i in np.flatnonzero(labels.held_out).tolist()])))
    return replace(draft, threshold=best_threshold(scores, labels[labels.held_out]))


def best_threshold(scores: Frames, labels: Labels) -> Floats:
    """The middle of the thresholds that cost least."""
    margins = speech_margin(scores)
    candidates = np.sort(margins)
    missed = np.searchsorted(np.sort(margins[labels.valid]), candidates, "right") / labels.valid.sum()
    passed = 1 - np.searchsorted(np.sort(margins[~labels.valid]), candidates, "right") / (~labels.valid).sum()
    cost = missed + _FALSE_ALARM_COST * passed
    good = np.flatnonzero(cost <= 1.1 * cost.min())
    return np.asarray((candidates[good[0]] + candidates[min(good[-1] + 1, len(candidates) - 1)]) / 2)
