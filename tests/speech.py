"""Speech and scenes for tests, made on the spot: eSpeak's voices, in made-up rooms, over noise."""

import io
import subprocess
from functools import cache

import numpy as np
import soundfile
import soxr

from audition.training.halls import active_rms
from audition.units import RATE


@cache
def say(text, voice="en-us", speed=150):
    """At -26 dB of full scale, with no silence at its ends."""
    wave = subprocess.check_output(["espeak-ng", "--stdout", "-v", voice, "-s", str(speed), "--", text])
    samples, rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    signal = soxr.resample(np.trim_zeros(samples), rate, RATE)
    return signal * np.float32(0.05 / active_rms(signal))


def hiss(seconds, level=-60, seed=0):
    return np.random.default_rng(seed).standard_normal(int(seconds * RATE), np.float32) * np.float32(10 ** (level / 20))


def scene(*parts, noise=-60):
    """Signals and pauses in seconds, one after another, over steady noise."""
    signal = np.concatenate([part if np.ndim(part) else np.zeros(int(part * RATE), np.float32) for part in parts])
    return (signal + hiss(len(signal) / RATE + 1, noise)[: len(signal)]).astype(np.float32)


def knock(seed=0):
    """Something dropped on a table."""
    time = np.arange(RATE // 3) / RATE
    return (hiss(1, -12, seed)[: len(time)] * np.exp(-time * 25)).astype(np.float32)
