"""Adapts the recogniser's mixtures to transcribed inputs: MLLR moves them all, then MAP those that were heard."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from audition.adaptation.mixtures import observed, towards
from audition.features.analysis import analyse
from audition.features.masks import MaskSettings
from audition.features.msls import msls
from audition.mft.alignment import Chain
from audition.mft.gmm_hmm import NON_SPEECH, GmmHmm
from audition.mft.lexicon import Pronunciation
from audition.mllr import Statistics, fit_mllr
from audition.models import Models
from audition.units import HOP, Frames, Integers, Signal

_RELEVANCE = 20.0  # frames
_FEWEST_FOR_A_TRANSFORM = 1000  # frames


def aligned(models: Models, signal: Signal, words: Sequence[Sequence[Pronunciation]]) -> tuple[Frames, Integers] | None:
    """The features and the state of each frame; None if the input is too short for these words."""
    frames, chain = analyse(np.pad(signal, (0, max(HOP - len(signal), 0)))), Chain.of(words)
    states = chain.states(models.mixtures.tying)
    scores = models.scorer().finish(frames).scores / (models.scoring.mixture_weight + models.scoring.network_weight)
    score, path = chain.align(scores, states)
    return (msls(frames, MaskSettings("none"))[0], states[path]) if np.isfinite(score) else None


def adapt_states(mixtures: GmmHmm, features: Frames, states: Integers) -> GmmHmm:
    """Speech and the rest have a transform each."""
    means, variances = mixtures.means.mT.astype(float), mixtures.variances.mT.astype(float)
    seen = [
        observed(features[states == state].astype(float), *mixture)
        for state, mixture in enumerate(zip(mixtures.log_weights, means, variances, strict=True))
    ]
    for members in (slice(len(NON_SPEECH)), slice(len(NON_SPEECH), None)):
        together = Statistics(*map(np.concatenate, zip(*(vars(part).values() for part in seen[members]), strict=True)))
        gaussians = np.vstack(list(means[members])), np.vstack(list(variances[members]))
        if together.counts.sum() >= _FEWEST_FOR_A_TRANSFORM:
            gaussians = fit_mllr(*gaussians, together).adapt(*gaussians)
        shape = means[members].shape
        means[members], variances[members] = (part.reshape(shape) for part in towards(together, *gaussians, _RELEVANCE))
    return replace(mixtures, means=means.mT.astype(np.float32), variances=variances.mT.astype(np.float32))
