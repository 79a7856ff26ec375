"""What a few seconds of sound say about the gain and the echo. Levels are in decibels below full scale."""

from dataclasses import dataclass

import numpy as np

from audition.trigger import QUIETEST
from audition.units import HOP, Channels, Decibels, Floats, Signal
from kiosk.settings import MOST_GAIN

SPEECH: Decibels = -24.0  # what the louder syllables of a visitor should reach
SILENCE: Decibels = -110.0  # less than any microphone's own hiss
STANDS_OUT: Decibels = 10.0
_HEADROOM: Decibels = 6.0
_MOST_CLIPPED = 0.001  # of the samples


def frame_levels(microphones: Channels) -> Floats:
    """Of each whole frame, without any offset from zero."""
    frames = microphones[: len(microphones) // HOP * HOP].reshape(-1, HOP, microphones.shape[1])
    return np.asarray(10 * np.log10(frames.var(axis=1).mean(axis=1) + 1e-12))


def clips(microphones: Channels) -> bool:
    return bool(np.mean(np.abs(microphones) > 0.98, axis=0).max() > _MOST_CLIPPED)


def advise_gain(microphones: Channels) -> tuple[float | None, str]:
    """The gain for this take of someone talking, if it gives one, and a sentence on it."""
    room, speech = np.percentile(frame_levels(microphones), (10, 95))
    if speech < SILENCE:
        return None, "The microphone gives only silence. Unmute it in `alsamixer`, or choose another."
    if clips(microphones):
        return None, "The microphone is overloaded, which no gain mends. Turn its level down in `alsamixer`."
    if speech - room < STANDS_OUT:
        return None, "No speech stood out from the room. Come closer, or choose another microphone."
    spare = -20 * np.log10(np.abs(microphones).max()) - _HEADROOM
    gain = float(np.clip(np.floor(min(SPEECH - speech, spare)), -MOST_GAIN, MOST_GAIN))
    return gain, f"Speech is {speech - room:.0f} dB above the room. A gain of {gain:g} dB suits it."


@dataclass(frozen=True)
class Echo:
    loudness: Decibels  # above the room
    cancelled: Decibels
    mistaken: float  # the share of the time in which what is left could pass for a visitor


def measure_echo(microphones: Channels, playback: Signal, room: Decibels) -> Echo:
    """With the kiosk's own canceller, in the second half of a take, by when that has learnt the room."""
    from audition.echo import EchoCanceller

    left, only_echo = EchoCanceller(microphones.shape[1]).push(microphones, playback)
    half = len(only_echo) // 2
    before, after = frame_levels(microphones)[half:], frame_levels(left)[half:]
    loud, loud_after = np.percentile(before, 90), np.percentile(after, 90)
    mistaken = ~only_echo[half:] & (after > max(room + STANDS_OUT, QUIETEST))
    return Echo(float(loud - room), float(loud - loud_after), float(mistaken.mean()))
