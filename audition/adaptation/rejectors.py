"""Adapts the rejectors to labelled inputs. Classes are indices into `Sound`; any past those is an extra class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from audition.adaptation.mixtures import observed, towards
from audition.features.analysis import Analysis
from audition.heard import Sound
from audition.rejector.classes import VALID
from audition.rejector.paper import PaperRejector
from audition.rejector.pooled import PooledRejector
from audition.training.mixtures import UNUSED, fit_mixture
from audition.training.rejector_trainer import paper_frames
from audition.units import Floats, Frames, Integers

NOISE = list(Sound).index(Sound.NOISE)

_SCATTER = 0.5  # of an input about its class, against how far the projection may move it
_FULL_WEIGHT = 40  # inputs of a class, past which each counts for less, so that no class drowns the others
_INPUT_RELEVANCE, _FRAME_RELEVANCE = 100.0, 20.0  # what each Gaussian counts for itself
_FEWEST_NEAR = 20
_NEAR_SHARE = 0.95  # of the speech labelled as meant for the kiosk, that must not pass for distant


def adapt_pooled(
    rejector: PooledRejector, descriptions: Frames, classes: Integers, rehearsal: Frames
) -> PooledRejector:
    """Moves the projection, then the mixtures. `rehearsal` holds descriptions of the first training's inputs."""
    weights = np.exp(rejector.log_weights)[..., None]
    centres = (weights * rejector.means).sum(1)
    features = (descriptions - rejector.centre) @ rejector.projection
    misses = centres[classes.clip(max=NOISE)] - features
    change, shift, unseen = _correction(rejector, descriptions, classes, misses, rehearsal[:, : len(rejector.centre)])
    features = features + unseen
    log_weights, means, variances = _adapted(rejector, [features[classes == c] for c in range(len(Sound))])
    # An extra class is a Gaussian of its own whose verdict is noise, since nothing else treats it differently.
    for extra in np.unique(classes[classes > NOISE]):
        _, mean, variance = fit_mixture(features[classes == extra], 1, float(variances[NOISE].min()), 0)
        log_weights = np.column_stack([log_weights, np.where(np.arange(len(Sound)) == NOISE, 0, UNUSED)])
        means, variances = (np.hstack([old, [new] * len(Sound)]) for old, new in ((means, mean), (variances, variance)))
    return replace(
        rejector,
        projection=(rejector.projection + change).astype(np.float32),
        log_weights=log_weights,
        means=means - shift,
        variances=variances,
        distance=_distance(rejector, descriptions[classes < len(VALID)]),
    )


def _correction(
    rejector: PooledRejector, descriptions: Frames, classes: Integers, misses: Frames, rehearsal: Frames
) -> tuple[Floats, Floats, Frames]:
    """Ridge regression that takes each input to its class's centre, and leaves the rehearsed ones where they are.

    Gives the projection's change, a constant shift, and how each input would have moved had it been left out, which
    is how new ones will scatter.
    """
    inputs = np.vstack([descriptions, rehearsal]).astype(float) - rejector.centre
    mean, variance = inputs.mean(0), inputs.var(0)
    spread = np.sqrt(variance + 0.05 * np.median(variance) + 1e-9)
    reliance = np.linalg.norm(rejector.projection, axis=1) * spread  # what told the classes apart may move most
    scale = reliance / np.linalg.norm(reliance) / spread
    inputs = (inputs - mean) * scale
    crowding = np.sqrt(np.bincount(classes)[classes] / _FULL_WEIGHT).clip(1)
    inverse = np.linalg.inv(inputs @ inputs.T + 1 + _SCATTER * np.diag(np.append(crowding, np.ones(len(rehearsal)))))
    pulls = inverse[:, : len(misses)] @ misses
    change = inputs.T @ pulls * scale[:, None]
    return change, pulls.sum(0) - mean @ change, misses - (pulls / np.diag(inverse)[:, None])[: len(misses)]


def _distance(rejector: PooledRejector, near: Frames) -> Floats:
    """A reverberant hall makes everyone sound far away."""
    odds = (near - rejector.centre) @ rejector.distance[:-1] + rejector.distance[-1]
    excess = max(float(np.quantile(odds, _NEAR_SHARE)), 0) if len(near) >= _FEWEST_NEAR else 0
    return np.append(rejector.distance[:-1], rejector.distance[-1] - excess)


def adapt_paper(rejector: PaperRejector, inputs: Sequence[Analysis], classes: Integers) -> PaperRejector:
    """Extra classes are learnt as noise."""
    parts = paper_frames(inputs, classes.clip(max=NOISE))
    nothing = np.zeros((0, rejector.means.shape[2]))
    fit = _adapted(rejector, [np.vstack(part) if part else nothing for part in parts])
    log_weights, means, variances = (part.astype(np.float32) for part in fit)
    return PaperRejector(log_weights, means, variances, rejector.threshold)


def _adapted(rejector: PooledRejector | PaperRejector, features: Sequence[Frames]) -> tuple[Floats, Floats, Floats]:
    """MAP estimates, from the features of each model."""
    fits, relevance = [], _FRAME_RELEVANCE if isinstance(rejector, PaperRejector) else _INPUT_RELEVANCE
    for frames, log_weights, *gaussians in zip(
        features, rejector.log_weights, rejector.means, rejector.variances, strict=True
    ):
        seen = observed(frames, log_weights, *gaussians)
        counts = seen.counts + relevance * len(log_weights) * np.exp(log_weights) + 1e-30
        fits.append((np.log(counts / counts.sum()), *towards(seen, gaussians[0], gaussians[1], relevance)))
    log_weights, means, variances = map(np.stack, zip(*fits, strict=True))
    return log_weights, means, variances
