"""Puts a training clip into a made-up hall. Every class gets the same halls, so the channel tells nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.random import Generator

from audition.heard import Sound
from audition.training import rooms
from audition.training.manifest import AMBIENCE, Entry
from audition.units import HOP, RATE, Decibels, Signal

_BED_LENGTH = 20 * RATE


@dataclass(frozen=True)
class Clip:
    entry: Entry
    signal: Signal  # 16-bit floats, to halve the memory


def active_rms(signal: Signal) -> float:
    """Of the frames within 20 dB of the loudest."""
    power = np.square(np.pad(signal, (0, -len(signal) % HOP + HOP)), dtype=np.float32).reshape(-1, HOP).mean(1)
    return float(np.sqrt(power[power >= power.max() / 100].mean())) + 1e-9


def at_speed(signal: Signal, speed: float) -> Signal:
    """Faster is also higher, like a smaller person."""
    return np.asarray(soxr.resample(signal.astype(np.float32), RATE * speed, RATE, "LQ"))


def _excerpt(rng: Generator, signal: Signal, length: int) -> Signal:
    start = rng.integers(len(signal))
    if start + length <= len(signal):
        return signal[start : start + length].astype(np.float32)
    return np.resize(np.roll(signal, -start), length).astype(np.float32)


def _unit(signal: Signal) -> Signal:
    return np.asarray(signal / (signal.std() + np.float32(1e-9)))


class Halls:
    def __init__(self, rng: Generator, clips: Sequence[Clip]) -> None:
        self._ambience = [clip.signal for clip in clips if clip.entry.label == AMBIENCE]
        self._events = [clip.signal for clip in clips if clip.entry.label == Sound.NOISE and not clip.entry.held_out]
        self._talk = [clip.signal for clip in clips if clip.entry.label in (Sound.ADULT, Sound.CHILD)]
        variety = min(100, len(clips) // 8 + 1)
        self._beds = [self._bed(rng) for _ in range(variety)]
        self._channels = [rooms.near_channel(rng) for _ in range(5 * variety)]

    def place(
        self, rng: Generator, signal: Signal, margins: tuple[int, int], snr: Decibels, channel: Signal | None = None
    ) -> Signal:
        """The signal through a room and a microphone at some gain, over noise that runs `margins` samples past it."""
        if channel is None:
            channel = self._channels[rng.integers(len(self._channels))]
        scene = rooms.convolve(np.pad(signal.astype(np.float32), margins), channel)
        scene /= active_rms(scene)
        scene += _excerpt(rng, self._beds[rng.integers(len(self._beds))], len(scene)) * 10 ** (-snr / 20)
        return scene * 10 ** (rng.uniform(-40, -14) / 20)

    def _bed(self, rng: Generator) -> Signal:
        ambience = _excerpt(rng, self._ambience[rng.integers(len(self._ambience))], 2 * _BED_LENGTH)
        bed = _unit(at_speed(ambience, rng.uniform(0.7, 1.4))[:_BED_LENGTH])
        kind = rng.random()
        if kind < 0.3:
            bed = _unit(self._babble(rng)) + bed * rng.uniform(0, 0.7)
        elif kind < 0.4:
            bed = rooms.convolve(rng.standard_normal(_BED_LENGTH, np.float32), rooms.colouring(rng, 10))
        if self._events and rng.random() < 0.45:
            bed = _unit(bed) * rng.uniform(0.3, 1.5) + _unit(self._clatter(rng))
        return _unit(rooms.convolve(bed, rooms.colouring(rng)))

    def _babble(self, rng: Generator) -> Signal:
        crowd = np.zeros(_BED_LENGTH, np.float32)
        for _ in range(rng.integers(4, 14)):
            talk = [self._talk[index].astype(np.float32) for index in rng.integers(len(self._talk), size=6)]
            crowd += _excerpt(rng, np.concatenate([_unit(part) for part in talk]), _BED_LENGTH) * rng.uniform(0.4, 1)
        return rooms.convolve(crowd, rooms.far_channel(rng))

    def _clatter(self, rng: Generator) -> Signal:
        clatter = np.zeros(_BED_LENGTH, np.float32)
        for index in rng.integers(len(self._events), size=rng.integers(10, 40)):
            start = rng.integers(_BED_LENGTH - RATE)
            event = at_speed(self._events[index], rng.uniform(0.8, 1.25))[: _BED_LENGTH - start]
            clatter[start : start + len(event)] += event * (rng.uniform(0.2, 1) / active_rms(event))
        return rooms.convolve(clatter, rooms.near_channel(rng))
