"""Made-up rooms and microphones, drawn at random."""

import numpy as np
from numpy.random import Generator
from scipy.fft import irfft, next_fast_len, rfft

from audition.units import RATE, Decibels, Floats, Seconds, Signal

_COLOUR_SIZE = 512


def convolve(signal: Signal, response: Signal) -> Signal:
    """As long as `signal`."""
    size = next_fast_len(len(signal) + len(response), real=True)
    return np.asarray(irfft(rfft(signal, size) * rfft(response, size), size)[: len(signal)], np.float32)


def room_response(rng: Generator, rt60: Seconds, direct_to_reverberant: Decibels) -> Signal:
    """A direct sound at sample 0, then echoes that thicken into a tail whose highs die first."""
    time = np.arange(int(rt60 * RATE * 0.9)) / RATE
    density = np.clip((time / rng.uniform(0.02, 0.08)) ** 2, 0.02, 1)
    echoes = rng.standard_normal(len(time)) * (rng.random(len(time)) < density) / np.sqrt(density)
    echoes[: int(rng.uniform(0.001, 0.008) * RATE)] = 0
    lows = irfft(rfft(echoes) / (1 + (np.fft.rfftfreq(len(time), 1 / RATE) / 2500) ** 2), len(time))
    tail = lows * 1000 ** (-time / rt60) + (echoes - lows) * 1000 ** (-time / (rt60 * rng.uniform(0.5, 1)))
    tail *= 10 ** (-direct_to_reverberant / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return np.asarray(tail, np.float32)


def colouring(rng: Generator, depth: Decibels = 4.0) -> Signal:
    """A microphone's response, with no delay: a few smooth bumps, and at times no lows or no highs."""
    frequencies = np.fft.rfftfreq(_COLOUR_SIZE, 1 / RATE).clip(20)
    gain: Floats = np.interp(np.log(frequencies), np.linspace(np.log(80), np.log(8000), 7), rng.normal(0, depth, 7))
    if rng.random() < 0.4:
        gain = gain - 10 * np.log10(1 + (rng.uniform(60, 400) / frequencies) ** 4)
    if rng.random() < 0.2:
        gain = gain - 10 * np.log10(1 + (frequencies / rng.uniform(3300, 7000)) ** 10)
    # Minimum phase, by folding the cepstrum.
    cepstrum = irfft(gain * np.log(10) / 20)
    cepstrum[1 : _COLOUR_SIZE // 2] *= 2
    cepstrum[_COLOUR_SIZE // 2 + 1 :] = 0
    return np.asarray(irfft(np.exp(rfft(cepstrum)))[: _COLOUR_SIZE // 2], np.float32)


def near_channel(rng: Generator) -> Signal:
    """From someone at the kiosk to its samples."""
    if rng.random() < 0.35:
        return colouring(rng)
    return convolve(room_response(rng, rng.uniform(0.15, 0.9), rng.uniform(-2, 16)), colouring(rng))


def channel_at(rng: Generator, far: bool) -> Signal:
    """From someone within a step of the kiosk, or from beyond where the room is as loud as the direct sound."""
    rt60, ratio = (rng.uniform(0.45, 1.1), rng.uniform(-9, 0)) if far else (rng.uniform(0.1, 0.9), rng.uniform(3, 22))
    return convolve(room_response(rng, rt60, ratio), colouring(rng))


def far_channel(rng: Generator) -> Signal:
    """From a crowd across the hall."""
    return convolve(room_response(rng, rng.uniform(0.5, 1.2), rng.uniform(-14, -4)), colouring(rng))
