"""One epoch's examples for the acoustic model: every aligned clip once, each time in another hall."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from audition.features.analysis import FINE_BANDS, Analysis, analyse, decibels
from audition.features.masks import MaskSettings
from audition.features.msls import msls
from audition.features.network_input import NetworkInput
from audition.heard import Sound
from audition.mft import gmm_hmm
from audition.training.halls import Clip, Halls, at_speed
from audition.units import HOP, Frames, Integers, Signal

EVENT_STATES: dict[str, int] = {
    Sound.LAUGHTER: gmm_hmm.LAUGHTER,
    Sound.COUGHING: gmm_hmm.COUGHING,
    Sound.NOISE: gmm_hmm.NOISE,
}
_LONGEST_EVENT = 250  # frames
_SETTLING = 50  # frames of noise from which the tracker learns its floor

type Extractor = Callable[[Generator, Analysis, Integers], tuple[Frames, Integers]]


@dataclass(frozen=True)
class Aligned:
    signal: Signal
    states: Integers  # (frame,)

    def trimmed(self) -> Aligned:
        sounding = np.flatnonzero(self.states != gmm_hmm.SILENCE)
        first, last = (max(sounding[0] - 12, 0), sounding[-1] + 12) if len(sounding) else (0, 1)
        return Aligned(self.signal[first * HOP : last * HOP], self.states[first:last])


def aligned_event(clip: Clip) -> Aligned:
    """The loud frames of a laugh, cough or noise get its state."""
    level = decibels(analyse(clip.signal)["power"].sum(1))
    whole = Aligned(clip.signal, np.where(level > level.max() - 22, EVENT_STATES[clip.entry.label], gmm_hmm.SILENCE))
    trimmed = whole.trimmed()
    return Aligned(trimmed.signal[: _LONGEST_EVENT * HOP], trimmed.states[:_LONGEST_EVENT])


def for_mixtures(rng: Generator, frames: Analysis, states: Integers) -> tuple[Frames, Integers]:
    return msls(frames, MaskSettings("none"))[0], states


def for_network(rng: Generator, frames: Analysis, states: Integers) -> tuple[Frames, Integers]:
    """At another tempo, from another vocal tract and with a few bands lost, so that it leans on no one cue."""
    kept = np.arange(0, len(frames), rng.uniform(0.85, 1.25)).astype(int).clip(max=len(frames) - 1)
    frames, bands = frames[kept], np.arange(FINE_BANDS)
    bend = np.interp(bands, np.linspace(0, FINE_BANDS - 1, 5), [0, *rng.normal(0, 0.6, 3), 0])
    warp = np.maximum(1 - np.abs(bands[:, None] - (bands + bend)), 0).astype(np.float32)
    frames["fine"] = frames["fine"] @ warp
    features = NetworkInput().push(frames)
    if rng.random() < 0.5:
        lowest = rng.integers(FINE_BANDS - 2)
        features[:, lowest : min(lowest + rng.integers(2, 8), FINE_BANDS)] = 0
    return features, states[kept]


def epoch_examples(
    seed: int, aligned: Sequence[Aligned], clips: Sequence[Clip], extract: Extractor, pool: Executor
) -> tuple[Frames, Integers]:
    """Features and states of all inputs, shuffled and laid end to end."""
    halls = Halls(np.random.default_rng(seed), clips)

    def example(index: int) -> tuple[Frames, Integers]:
        rng, source = np.random.default_rng([seed, index]), aligned[index]
        speed, lead = rng.uniform(0.87, 1.15), int(rng.integers(3, 35))
        snr = rng.uniform(25, 50) if rng.random() < 0.2 else rng.uniform(0, 25)
        margins = (_SETTLING + lead) * HOP, int(rng.integers(5, 35)) * HOP
        frames = analyse(halls.place(rng, at_speed(source.signal, speed), margins, snr))[_SETTLING:]
        origin = ((np.arange(len(frames)) - lead) * speed).round().astype(int)
        states = np.pad(source.states, 1, constant_values=gmm_hmm.SILENCE).take(origin + 1, mode="clip")
        return extract(rng, frames, states)

    order = np.random.default_rng(seed).permutation(len(aligned))
    features, states = zip(*pool.map(example, order.tolist()), strict=True)
    return np.vstack(features), np.concatenate(states)
