"""What free space predicts for an array. In `einsum`: t frame, f bin, m and n microphone, k talker, d direction."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from audition.array.layout import Position
from audition.array.stft import Complex
from audition.units import Degrees, Floats

SPEED_OF_SOUND = 343.0
GRID: Degrees = 2.0
FLAT = 0.05  # an array thinner than this share of its length has no extent that way


def turn(first: ArrayLike, second: ArrayLike) -> Floats:
    """The shortest turn from the first azimuth to the second, in [-180, 180)."""
    return np.asarray((np.subtract(second, first) + 180.0) % 360 - 180)


@dataclass(frozen=True)
class Geometry:
    mics: tuple[Position, ...]
    mounting_angle: Degrees = 0.0

    def __len__(self) -> int:
        return len(self.mics)

    def without(self, dead: Container[int]) -> Geometry:
        return Geometry(tuple(mic for index, mic in enumerate(self.mics) if index not in dead), self.mounting_angle)

    @cached_property
    def positions(self) -> Floats:
        """(microphone, 3) in metres about their centre, on the kiosk's axes."""
        cos, sin = np.cos(np.radians(self.mounting_angle)), np.sin(np.radians(self.mounting_angle))
        turned = np.array(self.mics, float) @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return np.asarray(turned - turned.mean(axis=0))

    @cached_property
    def spacings(self) -> Floats:
        return np.asarray(np.linalg.norm(self.positions[:, None] - self.positions, axis=-1))

    @cached_property
    def aperture(self) -> float:
        return float(self.spacings.max())

    @cached_property
    def broadside(self) -> Degrees | None:
        """Where the array faces if, seen from above, it is a line, which cannot tell front from back."""
        _, extents, axes = np.linalg.svd(self.positions[:, :2])
        if extents[1] > FLAT * extents[0]:
            return None
        x, y = axes[1] if axes[1][0] >= 0 else -axes[1]
        return float(np.degrees(np.arctan2(y, x)))

    @property
    def elevations(self) -> tuple[Degrees, ...]:
        """Those worth searching: children stand below the array, and a level one cannot tell above from below."""
        if self.broadside is not None:
            return (0.0,)
        level = np.ptp(self.positions[:, 2]) <= FLAT * self.aperture
        return (0.0, 20.0, 35.0) if level else (0.0, -15.0, 15.0, -30.0, 30.0)

    @property
    def azimuths(self) -> Floats:
        """Those worth searching, 2 degrees apart. Behind a line they would mirror those before it."""
        if self.broadside is None:
            return np.arange(-180, 180, GRID)
        return np.arange(-90, 91, GRID) + self.broadside

    def spread(self, hertz: float) -> Degrees:
        """How far directions found at this frequency scatter in a room."""
        return min(max(3.7 * SPEED_OF_SOUND / hertz / self.aperture, 1.5), 12)

    def steering(self, frequencies: Floats, azimuths: ArrayLike, elevations: ArrayLike = 0.0) -> Complex:
        """(bin, direction, microphone): a plane wave's phase at each microphone against the centre."""
        around, up = np.broadcast_arrays(np.radians(azimuths), np.radians(elevations))
        towards = np.stack([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)], axis=-1)
        lead = towards.reshape(-1, 3) @ self.positions.T / SPEED_OF_SOUND
        phase = (2 * np.pi * frequencies[:, None, None] * lead).astype(np.float32)
        return np.asarray(np.cos(phase) + 1j * np.sin(phase))

    def diffuse(self, frequencies: Floats) -> Floats:
        """(bin, microphone, microphone): the coherence of sound that comes from all sides."""
        return np.sinc(2 * frequencies[:, None, None] * self.spacings / SPEED_OF_SOUND).astype(np.float32)
