"""Scores every HMM state in every frame of one input, from the masked mixtures and the network together."""

from collections.abc import Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field

import numpy as np

from audition.features import msls
from audition.features.analysis import FRAME, Analysis
from audition.features.masks import MaskSettings
from audition.features.network_input import NetworkInput
from audition.mft import network
from audition.mft.gmm_hmm import NON_SPEECH, SILENCE, GmmHmm
from audition.units import Floats, Frames

DELAY = network.DELAY

_PRIOR_WEIGHT = np.float32(0.6)  # dividing by the whole prior lets rare states beat silence
_FILLER_HANDICAP = np.float32(0.1)  # a frame, for the freedom to take whichever triphone fits best


@dataclass(frozen=True)
class Scoring:
    """Weights against the language model's 1. With a network weight of 0, this is the paper's recogniser."""

    mixture_weight: float = 0.05
    network_weight: float = 0.06
    masks: MaskSettings = field(default_factory=MaskSettings)


@dataclass(frozen=True)
class Scored:
    scores: Frames  # (frame, state), then the filler's states; the column of SILENCE serves all non-speech
    non_speech: Frames  # (frame, 4) posterior of silence, laughter, coughing and noise
    hidden: Frames  # the network's inner states, from which the rejector draws its features

    @property
    def speech(self) -> Floats:
        return np.asarray(1 - self.non_speech.sum(1))

    def __getitem__(self, frames: slice) -> Scored:
        return Scored(self.scores[frames], self.non_speech[frames], self.hidden[frames])

    @staticmethod
    def joined(parts: Sequence[Scored]) -> Scored:
        return Scored(*map(np.vstack, zip(*((p.scores, p.non_speech, p.hidden) for p in parts), strict=True)))


class Scorer:
    def __init__(self, mixtures: GmmHmm, states: network.StateNetwork, scoring: Scoring) -> None:
        self._mixtures, self._log_priors, self._scoring = mixtures, states.log_priors, scoring
        self._msls, self._input, self._network = msls.Msls(scoring.masks), NetworkInput(), network.NetworkStream(states)
        self._waiting = np.zeros((DELAY - msls.DELAY, 2, msls.DIMENSIONS), np.float32)
        self._unborn = DELAY
        self._last = np.zeros(0, FRAME)

    def push(self, frames: Analysis) -> Scored:
        """Takes a multiple of network.STRIDE frames. The output stays DELAY frames behind."""
        skipped = min(self._unborn, len(frames))
        self._unborn, self._last = self._unborn - skipped, frames[-1:]
        run = self._network.push(self._input.push(frames))
        log_posteriors = network.log_softmax(run.logits[skipped:])
        scores = np.float32(self._scoring.network_weight) * (log_posteriors - _PRIOR_WEIGHT * self._log_priors)
        if self._scoring.mixture_weight:
            waiting = np.vstack([self._waiting, np.stack(self._msls.push(frames), axis=1)])
            due, self._waiting = waiting[skipped : len(frames)], waiting[len(frames) :]
            scores += np.float32(self._scoring.mixture_weight) * self._mixtures.log_likelihoods(due[:, 0], due[:, 1])
        scores[:, SILENCE] = scores[:, : len(NON_SPEECH)].max(1)
        fillers = np.maximum.reduceat(scores, self._mixtures.first_states, axis=1) - _FILLER_HANDICAP
        hidden = np.hstack(run.inner)[skipped:]
        return Scored(np.hstack([scores, fillers]), np.exp(log_posteriors[:, : len(NON_SPEECH)]), hidden)

    def fork(self) -> Scorer:
        """One that goes on from here by itself."""
        twin = copy(self)
        twin._msls, twin._input, twin._network = deepcopy(self._msls), deepcopy(self._input), copy(self._network)
        return twin

    def finish(self, frames: Analysis) -> Scored:
        """The last frames, any number of them: the output catches up with the input."""
        padding = DELAY + -(len(frames) + DELAY) % network.STRIDE
        scored = self.push(np.concatenate([frames, (frames[-1:] if len(frames) else self._last).repeat(padding)]))
        return scored[: len(scored.scores) - (padding - DELAY)]
