"""Mixture likelihoods, and the decision between the five classes (Lee et al. 2004, section 5.2)."""

import numpy as np

from audition.heard import Sound, Verdict
from audition.units import Floats, Frames

VALID = (Sound.ADULT, Sound.CHILD)


def mixture_scores(frames: Frames, log_weights: Floats, means: Floats, variances: Floats) -> Frames:
    """(frame, model) log likelihoods under diagonal mixtures, whose arrays begin with (model, mixture)."""
    constants = log_weights - 0.5 * (np.log(2 * np.pi * variances) + means**2 / variances).sum(2)
    parts = np.tensordot(np.hstack([frames**2, frames]), np.dstack([-0.5 / variances, means / variances]), (1, 2))
    parts += constants
    best = parts.max(2)
    return np.asarray(best + np.log(np.exp(parts - best[..., None]).sum(2)))


def speech_margin(scores: Floats) -> Floats:
    """The best valid class against the best invalid one, from (..., class) scores."""
    return np.asarray(scores[..., : len(VALID)].max(-1) - scores[..., len(VALID) :].max(-1))


def decide(scores: Floats, threshold: float) -> Verdict:
    """The class is the best on the side of the threshold where the input falls, so that the two never disagree."""
    by_class = dict(zip(Sound, scores.tolist(), strict=True))
    speech_score = float(speech_margin(scores)) - threshold
    accepted = speech_score > 0
    sound = max((sound for sound in Sound if (sound in VALID) == accepted), key=by_class.__getitem__)
    return Verdict(sound, by_class, speech_score, accepted)
