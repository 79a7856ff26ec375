"""A room's responses from an exponential sweep (Farina 2000), and their reverberation time (Schroeder 1965)."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.signal import butter, chirp, sosfilt
from scipy.signal.windows import tukey

from audition.errors import AuditionError
from audition.units import HOP, RATE, Channels, Floats, Samples, Seconds, Signal

SWEEP_SECONDS = 5
TAIL: Samples = 2 * RATE
LEAD: Samples = 128  # kept before the loudest sample
LEAST_RANGE = 10 ** (40 / 10)  # of a response's peak over its noise
DRIEST = 10 ** (-40 / 10)  # the least share of a response that a room adds
CLIPPED_SHARE = 0.001


def sweep() -> Signal:
    time = np.arange(SWEEP_SECONDS * RATE) / RATE
    return np.asarray(0.5 * chirp(time, 50, SWEEP_SECONDS, 7900, "logarithmic") * tukey(len(time), 0.01), np.float32)


def impulse_responses(recording: Channels, source: str) -> Channels:
    """From just before the direct sound until the tail meets the noise. The sweep may begin at any time."""
    if np.mean(np.abs(recording) > 0.99, axis=0).min(initial=1) > CLIPPED_SHARE and len(recording):
        raise AuditionError(f"{source}: the sweep is clipped; turn the loudspeaker down")
    size = next_fast_len(len(recording) + SWEEP_SECONDS * RATE + TAIL, real=True)
    played = rfft(sweep(), size)
    inverse = played.conj() / (np.abs(played) ** 2 + 0.01 * np.median(np.abs(played) ** 2))
    whole = irfft(rfft(recording, size, axis=0) * inverse[:, None], size, axis=0)
    peak = int(np.median(np.abs(whole).argmax(axis=0)))
    responses = np.roll(whole, LEAD - peak, axis=0)[:TAIL]
    energy = _energy(responses)
    noise = np.median(energy[len(energy) * 3 // 4 :])
    if not np.median((responses**2).max(axis=0)) > LEAST_RANGE * noise or peak + SWEEP_SECONDS * RATE > len(recording):
        raise AuditionError(f"{source}: the whole sweep was not heard above the noise; turn the loudspeaker up")
    if energy[3:].sum() < DRIEST * energy.sum():
        raise AuditionError(f"{source}: the sweep came back with no room in it; this is a loopback, not the array")
    audible = max(int(np.argmax(energy[1:] < 2 * noise)), 15)
    return np.asarray(responses[: audible * HOP], np.float32)


def decay_curve(responses: Channels) -> Floats:
    """Decibels of the energy still to come, for each hop after the direct sound's."""
    remaining = np.cumsum(_energy(responses)[:1:-1])[::-1]
    return np.asarray(10 * np.log10(remaining / remaining[0] + 1e-12))


def reverberation_time(responses: Channels) -> Seconds:
    """From the slope of the first 20 dB of the decay."""
    curve = decay_curve(responses)
    count = max(int((curve > -20).sum()), 3)
    return float(-60 / np.polyfit(np.arange(count) * HOP / RATE, curve[:count], 1)[0])


def _energy(responses: Channels) -> Floats:
    """Of each hop in the band of speech, on the median microphone."""
    band = sosfilt(butter(2, (300, 5000), "bandpass", fs=RATE, output="sos"), responses, axis=0)
    hops = band[: len(band) // HOP * HOP].reshape(-1, HOP, band.shape[1])
    return np.asarray(np.median((hops**2).mean(axis=1), axis=1))
