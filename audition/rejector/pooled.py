"""The default rejector: the paper's five mixtures and decision, on one learnt description of a whole input."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from audition.features.analysis import Analysis, analyse
from audition.heard import Verdict
from audition.mft.gmm_hmm import SILENCE, GmmHmm
from audition.mft.network import StateNetwork
from audition.mft.scorer import Scored, Scorer, Scoring
from audition.rejector.classes import decide, mixture_scores
from audition.trigger import excess, level
from audition.units import HOP, Floats, Frames, Signal

MARGIN = 25  # frames kept of the head and tail silences


def without_silences(scored: Scored) -> slice:
    """Cuts off the head and the tail that the silence model explains."""
    sounding = np.flatnonzero(scored.non_speech[:, SILENCE] < 0.5)
    return slice(max(sounding[0] - MARGIN, 0), sounding[-1] + 1 + MARGIN) if len(sounding) else slice(None)


def whole_input(mixtures: GmmHmm, network: StateNetwork, signal: Signal) -> tuple[Signal, Analysis, Scored]:
    """A recording as one input, less the silence at its ends."""
    signal = np.pad(signal, (0, max(HOP - len(signal), 0)))
    frames = analyse(signal)
    scored = Scorer(mixtures, network, Scoring(mixture_weight=0)).finish(frames)
    first, end, _ = without_silences(scored).indices(len(frames))
    return signal[first * HOP : end * HOP], frames[first:end], scored[first:end]


def describe(frames: Analysis, scored: Scored, encoder_states: Frames | None = None) -> Floats:
    """What the networks made of the input, with its pitch and how its level moves."""
    weights = 1.02 - scored.non_speech[:, SILENCE]
    weights /= weights.sum()
    levels, voiced = level(frames), weights * frames["voicing"].clip(0.01) ** 3
    steps = np.diff(levels, prepend=levels[0])
    plain: list[ArrayLike] = [
        np.sqrt(weights @ scored.non_speech),
        np.sqrt([weights @ scored.speech.clip(0), weights @ frames["voicing"].clip(0)]),
        np.quantile(frames["pitch"], [0.1, 0.3, 0.5, 0.7, 0.9], weights=voiced, method="inverted_cdf"),
        np.quantile(levels, [0.1, 0.3, 0.5, 0.7]) - levels.max(),
        np.quantile(steps, [0.02, 0.1, 0.9, 0.98]),
        [weights @ excess(frames), np.log(len(frames)), np.log1p(scored.speech.clip(0).sum())],
    ]
    parts = [*plain, np.sqrt(weights @ scored.hidden)]
    if encoder_states is not None:
        parts += [encoder_states.mean(0), encoder_states.std(0)]
    return np.concatenate(parts, dtype=np.float32)


@dataclass(frozen=True)
class PooledRejector:
    centre: Floats  # (description,)
    projection: Floats  # (description, feature): linear discriminants
    log_weights: Floats  # (class, mixture)
    means: Floats  # (class, mixture, feature)
    variances: Floats
    threshold: Floats
    distance: Floats  # (description + 1,): log odds of speech being from across the hall; the bias is last

    def class_scores(self, descriptions: Frames) -> Frames:
        features = (descriptions - self.centre) @ self.projection
        return mixture_scores(features, self.log_weights, self.means, self.variances)

    def verdict(self, description: Floats) -> Verdict:
        return decide(self.class_scores(description[None])[0], float(self.threshold))

    def distant(self, description: Floats) -> bool:
        return bool((description - self.centre) @ self.distance[:-1] + self.distance[-1] > 0)
