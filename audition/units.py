"""The sample rate, frame rate and array types that every stage shares. Time is always the first axis."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

RATE = 16000
HOP = 160
FRAME_RATE = RATE // HOP

type Samples = int
type Seconds = float
type Decibels = float
type Degrees = float

type Floats = NDArray[np.floating[Any]]
type Integers = NDArray[np.integer[Any]]
type Signal = Floats  # (sample,), full scale is 1
type Channels = Floats  # (sample, channel)
type Frames = Floats  # (frame, feature), one frame every HOP samples
