"""Says which frames could be someone talking, by level and zero crossings against the tracked noise floor."""

import numpy as np
from numpy.typing import NDArray

from audition.features.analysis import Analysis, decibels
from audition.units import Decibels, Floats

QUIETEST: Decibels = -66.0  # a voice below this is lost in a 16-bit recording's own noise
_MARGIN: Decibels = 4.0
_HISS_MARGIN: Decibels = 2.5  # the faint hiss that starts "six" or ends "yes"
_HISS_CROSSINGS = 5000
_RUMBLE_CROSSINGS = 150  # a voice crosses zero at least twice a period
_FORGET_FRAMES = 300


def level(frames: Analysis) -> Floats:
    return decibels(frames["power"].sum(1))


def excess(frames: Analysis) -> Floats:
    """Decibels above the floor, averaged over the bands, so that a loud hum in one of them hides nothing."""
    return np.asarray((decibels(frames["power"]) - decibels(frames["noise"])).clip(0, 20).mean(1))


def above_floor(frames: Analysis) -> NDArray[np.bool_]:
    margin = np.where(frames["crossings"] > _HISS_CROSSINGS, _HISS_MARGIN, _MARGIN)
    margin[frames["crossings"] < _RUMBLE_CROSSINGS] *= 2
    return np.asarray((excess(frames) > margin) & (level(frames) > QUIETEST))


class Habituation:
    """Music and television move too fast for the floor to follow. While they last, only louder sound counts."""

    def __init__(self) -> None:
        self._ceiling = -np.inf
        self._quiet_frames = 0

    def get_used_to(self, levels: Floats) -> None:
        self._ceiling, self._quiet_frames = float(np.percentile(levels, 99)) + 1, 0

    def stands_out(self, frame_level: Decibels, sounding: bool) -> bool:
        self._quiet_frames = 0 if sounding and frame_level > self._ceiling - 15 else self._quiet_frames + 1
        if self._quiet_frames > _FORGET_FRAMES:
            self._ceiling = -np.inf
        return frame_level > self._ceiling
