"""Inputs of the five classes as a trigger would cut them out, all in the same halls."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from audition.heard import Sound
from audition.rejector.classes import VALID
from audition.training.halls import Clip, Halls, at_speed
from audition.training.manifest import AMBIENCE
from audition.training.rooms import channel_at
from audition.units import HOP, RATE, Signal

# Inputs made for each class, and at most this many from one clip.
_INPUTS = {Sound.ADULT: 3600, Sound.CHILD: 2200, Sound.LAUGHTER: 1800, Sound.COUGHING: 1500, Sound.NOISE: 2200}
_MOST_REPEATS = 6
_FAR_SHARE = 0.25


@dataclass(frozen=True)
class SoundExample:
    clip: Clip
    sound: Sound
    far: bool
    seed: int

    def render(self, halls: Halls) -> Signal:
        rng = np.random.default_rng(self.seed)
        # Speeding up an adult would make a child of them.
        spread = 0.04 if self.sound in VALID else 0.18
        excerpt = _excerpt(rng, self.clip.signal, rng.uniform(0.4, 1.2) if rng.random() < 0.25 else rng.uniform(1.2, 4))
        margins = int(rng.uniform(0.25, 0.6) * RATE), int(rng.uniform(0.2, 0.5) * RATE)
        snr = rng.uniform(5, 24) if self.far else rng.uniform(6, 35)
        signal = at_speed(excerpt, np.exp(rng.uniform(-spread, spread)))
        return halls.place(rng, signal, margins, snr, channel_at(rng, self.far))


def sound_examples(clips: Sequence[Clip]) -> list[SoundExample]:
    """A crowd's murmur counts as noise. One distant talker counts as speech, and trains the sense of distance."""
    rng = np.random.default_rng(0)
    examples: list[SoundExample] = []
    for sound, count in _INPUTS.items():
        members = [clip for clip in clips if clip.entry.label == sound]
        if sound == Sound.NOISE:
            members += [clip for clip in clips if clip.entry.label == AMBIENCE] * 2
        for index in np.resize(rng.permutation(len(members)), min(count, _MOST_REPEATS * len(members))):
            examples.append(SoundExample(members[index], sound, bool(rng.random() < _FAR_SHARE), len(examples)))
    return examples


def _excerpt(rng: Generator, signal: Signal, seconds: float) -> Signal:
    """Around a loud moment, and cut where the sound is weakest."""
    power = np.square(signal[: len(signal) // HOP * HOP], dtype=np.float32).reshape(-1, HOP).sum(1)
    half = int(seconds * RATE / HOP / 2)
    if len(power) <= 2 * half + 40:
        return signal
    loud = np.flatnonzero(power >= power.max() / 10)
    centre = int(np.clip(rng.choice(loud), half + 20, len(power) - half - 20))
    first, last = (edge + int(power[edge : edge + 20].argmin()) for edge in (centre - half - 20, centre + half))
    return signal[first * HOP : last * HOP]
