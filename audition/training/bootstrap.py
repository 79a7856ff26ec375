"""From transcripts alone to tied triphone states: flat start, monophones, then trees."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from audition.features.analysis import Analysis, decibels
from audition.features.masks import MaskSettings
from audition.features.msls import msls
from audition.mft.alignment import Chain
from audition.mft.gmm_hmm import SILENCE, GmmHmm
from audition.training.mixtures import fit_states
from audition.training.tying import monophones, tie_states
from audition.units import Frames, Integers

# Mixtures in each round. Early rounds see only the shorter utterances, which a poor model cannot misalign far.
_MONOPHONE_ROUNDS = (1, 1, 1, 1, 1, 2, 2, 4, 4, 8)
_TRIPHONE_ROUNDS = (2, 4)
ROUNDS = len(_MONOPHONE_ROUNDS) + len(_TRIPHONE_ROUNDS) + 1
_EARLY_FRAMES = 600_000


@dataclass(frozen=True)
class Utterance:
    frames: Analysis
    chain: Chain

    @property
    def features(self) -> Frames:
        return msls(self.frames, MaskSettings("none"))[0]


def bootstrap(
    utterances: Sequence[Utterance], most_states: int, pool: Executor, advance: Callable[[], None]
) -> tuple[Integers, list[Integers]]:
    """The tying table, and each utterance's node of its chain in every frame."""
    features = [utterance.features for utterance in utterances]
    chains = [utterance.chain for utterance in utterances]

    def fit(tying: Integers, chosen: Sequence[int], paths: Sequence[Integers], size: int) -> GmmHmm:
        states = [chains[index].states(tying)[path] for index, path in zip(chosen, paths, strict=True)]
        return fit_states(tying, np.vstack([features[index] for index in chosen]), np.concatenate(states), size)

    def align(model: GmmHmm, chosen: Sequence[int]) -> list[Integers]:
        paths = list(pool.map(partial(_align, model), [chains[i] for i in chosen], [features[i] for i in chosen]))
        advance()
        return paths

    everything = range(len(utterances))
    shortest = sorted(everything, key=lambda index: len(features[index]))
    early = shortest[: np.searchsorted(np.cumsum([len(features[i]) for i in shortest]), 2 * _EARLY_FRAMES) + 1]
    chosen: Sequence[int] = early[:: 1 if len(early) == len(shortest) else 2]
    paths = [_even_path(utterances[index]) for index in chosen]
    for size in _MONOPHONE_ROUNDS:
        model = fit(monophones(), chosen, paths, size)
        paths = align(model, chosen)
    paths = align(model, everything)
    for size in _TRIPHONE_ROUNDS:
        contexts = np.vstack([chain.contexts[path] for chain, path in zip(chains, paths, strict=True)])
        speech = contexts[:, 0] >= 0
        tying = tie_states(contexts[speech], np.vstack(features)[speech], most_states)
        paths = align(fit(tying, everything, paths, size), everything)
    return tying, paths


def _align(model: GmmHmm, chain: Chain, features: Frames) -> Integers:
    states, columns = np.unique(np.append(chain.states(model.tying), SILENCE), return_inverse=True)
    scores = model.log_likelihoods(features, np.ones_like(features), states)
    return chain.align(scores, columns[:-1])[1]


def _even_path(utterance: Utterance) -> Integers:
    """Silence at both ends, and the states spread evenly over the loud part between."""
    level = decibels(utterance.frames["power"].sum(1))
    loud = np.flatnonzero(level >= min(level.max(), max(level.max() - 30, np.percentile(level, 5) + 10)))
    speech = np.flatnonzero(utterance.chain.contexts[:, 0] >= 0)
    path = np.zeros(len(level), np.int32)
    path[loud[0] : loud[-1] + 1] = speech[np.linspace(0, len(speech) - 1, loud[-1] + 1 - loud[0]).round().astype(int)]
    return path
