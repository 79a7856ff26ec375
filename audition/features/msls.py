"""Mel-scale log spectrum features (Takahashi et al. 2010, section 3.3), computed causally."""

import numpy as np

from audition.features.analysis import BANDS, Analysis
from audition.features.masks import MaskSettings, feature_mask
from audition.units import Frames

DIMENSIONS = 2 * BANDS + 1
DELAY = 2  # frames that a delta looks ahead

_PRIOR_FRAMES = 60
# Speech falls off with frequency. Starting the running mean from that slope keeps the first word usable.
_PRIOR_SHAPE = np.linspace(2.5, -2.5, BANDS, dtype=np.float32)
_PEAK_EMPHASIS = (np.eye(BANDS) - 0.9 * np.eye(BANDS, k=1)).astype(np.float32)


def deltas(frames: Frames) -> Frames:
    """Regression over five frames (Eq. 3), for all but the two outer frames at each end."""
    return (frames[3:-1] - frames[1:-3] + 2 * (frames[4:] - frames[:-4])) / 10


def spectral_shape(frames: Analysis) -> Frames:
    """Mean-power normalisation: the log spectrum less its mean over bands."""
    log_power = np.log(frames["power"])
    return np.asarray(log_power - log_power.mean(1, keepdims=True) - _PRIOR_SHAPE)


class SpectrumMean:
    """The mean spectral shape of the speech so far in one input, which is mostly voice, room and microphone."""

    def __init__(self) -> None:
        self._sum = np.zeros(BANDS)
        self._weight = float(_PRIOR_FRAMES)

    def push(self, frames: Analysis) -> Frames:
        speech = np.clip(1 - 2 * frames["noise"].sum(1) / frames["power"].sum(1), 0, 1)
        sums = self._sum + np.cumsum(speech[:, None] * spectral_shape(frames), axis=0, dtype=np.float64)
        weights = self._weight + np.cumsum(speech, dtype=np.float64)
        self._sum, self._weight = sums[-1], weights[-1]
        return np.asarray(sums / weights[:, None], np.float32)


class Msls:
    """The features and masks of one input. Each frame in gives one out, which describes the frame DELAY before it."""

    def __init__(self, masks: MaskSettings) -> None:
        self._masks = masks
        self._mean = SpectrumMean()
        self._history: Frames | None = None

    def push(self, frames: Analysis) -> tuple[Frames, Frames]:
        static = (spectral_shape(frames) - self._mean.push(frames)) @ _PEAK_EMPHASIS
        rows = np.hstack([static, np.log(frames["power"].sum(1, keepdims=True)), frames["reliability"]])
        rows = np.vstack([rows[:1].repeat(2 * DELAY, 0) if self._history is None else self._history, rows])
        self._history = rows[-2 * DELAY :]
        features = np.hstack([rows[DELAY:-DELAY, :BANDS], deltas(rows[:, : BANDS + 1])])
        return features, feature_mask(rows[:, BANDS + 1 :], self._masks)


def msls(frames: Analysis, masks: MaskSettings) -> tuple[Frames, Frames]:
    """The features and masks of a whole input, in step with its frames."""
    features, mask = Msls(masks).push(np.concatenate([frames, frames[-1:].repeat(DELAY)]))
    return features[DELAY:], mask[DELAY:]
