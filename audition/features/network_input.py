"""What the state network reads: a finer spectrum than MSLS, with the noise, the channel and the pitch beside it."""

import numpy as np

from audition.features.analysis import BANDS, FINE_BANDS, Analysis, decibels
from audition.features.msls import SpectrumMean
from audition.units import Frames

DIMENSIONS = FINE_BANDS + 2 * BANDS + 2

_PEAK_DECAY = 0.02  # dB a frame
_RANGE = 70  # dB below the peak that are told apart
_TYPICAL = np.linspace(-22, -48, FINE_BANDS, dtype=np.float32)  # dB below the peak


class NetworkInput:
    """For one input. Levels are relative to its loudest frame so far, so gain does not matter."""

    def __init__(self) -> None:
        self._mean = SpectrumMean()
        self._peak = -np.inf

    def push(self, frames: Analysis) -> Frames:
        level = np.maximum(decibels(frames["power"].sum(1)), decibels(frames["noise"].sum(1)) + 12)
        decay = _PEAK_DECAY * np.arange(1, len(frames) + 1)
        peak = np.maximum(np.maximum.accumulate(level + decay), self._peak) - decay
        self._peak = peak[-1]
        spectrum = np.maximum(decibels(frames["fine"]) - peak[:, None].astype(np.float32), -_RANGE)
        snr = np.clip(decibels(frames["power"]) - decibels(frames["noise"]), -5, 35)
        voicing = 4 * frames["voicing"].clip(0)[:, None]
        columns = [(spectrum - _TYPICAL) / 12, snr / 12 - 0.5, self._mean.push(frames) / 2]
        return np.hstack([*columns, voicing - 1, voicing * frames["pitch"][:, None]])
