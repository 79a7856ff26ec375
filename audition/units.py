"""The sample rate, frame rate and array types that every stage shares. Time is always the first axis."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

RATE = 16000
HOP = 160
FRAME_RATE = RATE // HOP

Samples: TypeAlias = int
Seconds: TypeAlias = float
Decibels: TypeAlias = float
Degrees: TypeAlias = float

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Signal: TypeAlias = Floats  # (sample,), full scale is 1
Channels: TypeAlias = Floats  # (sample, channel)
Frames: TypeAlias = Floats  # (frame, feature), one frame every HOP samples
