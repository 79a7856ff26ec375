"""Missing-feature masks from reliability (Takahashi et al. 2010, section 2.3)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from audition.units import Frames


@dataclass(frozen=True)
class MaskSettings:
    kind: Literal["none", "hard", "soft"] = "soft"
    slope: float = 10.0  # a
    threshold: float = 0.1  # b
    static_weight: float = 1.0  # w1
    delta_weight: float = 1.0  # w2


def band_mask(reliability: Frames, settings: MaskSettings) -> Frames:
    """Weight in [0, 1] for each (frame, band): Eq. 2 when hard, Eq. 10 when soft."""
    if settings.kind == "none":
        return np.ones_like(reliability)
    excess = reliability - np.float32(settings.threshold)
    trusted = (excess > 0).astype(np.float32)
    return trusted if settings.kind == "hard" else trusted / (1 + np.exp(-np.float32(settings.slope) * np.abs(excess)))


def feature_mask(reliability: Frames, settings: MaskSettings) -> Frames:
    """Weights of the static, delta and delta power features of all but the two outer frames at each end.

    Eqs. 9 and 11; with a hard mask, Eq. 4.
    """
    mask = band_mask(reliability, settings)
    delta = settings.delta_weight * mask[:-4] * mask[1:-3] * mask[3:-1] * mask[4:]
    power = np.full((len(delta), 1), settings.delta_weight, np.float32)
    return np.hstack([settings.static_weight * mask[2:-2], delta, power])
