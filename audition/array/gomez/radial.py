"""How a room's response changes with the talker's distance (Gomez et al., Eqs. 1 and 3 to 6).

A gain on the whole response would vanish under mean normalisation. Here the gain of Eq. 3 scales the early sound
alone, against a late tail that is the same all over the room.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audition.units import RATE, Floats, Samples, Seconds, Signal

EARLY: Samples = RATE // 20
BEFORE_DIRECT: Samples = 32
BAND_HERTZ = (300, 5000)


@dataclass(frozen=True)
class Response:
    """Both parts are equally long and begin just before the direct sound."""

    early: Signal
    late: Signal

    @classmethod
    def split(cls, response: Signal) -> Response:
        """Scaled to a late tail of unit energy, so that the loudspeaker's volume does not matter."""
        whole = response[max(0, direct_sound(response) - BEFORE_DIRECT) :]
        is_early = np.arange(len(whole)) < BEFORE_DIRECT + EARLY
        whole = (whole / np.linalg.norm(whole[~is_early])).astype(np.float32)
        return cls(whole * is_early, whole * ~is_early)

    def mean_amplitude(self) -> float:
        """Eq. 5."""
        frequencies = np.fft.rfftfreq(len(self.early), 1 / RATE)
        return float(np.abs(np.fft.rfft(self.early))[np.digitize(frequencies, BAND_HERTZ) == 1].mean())


def direct_sound(response: Signal) -> Samples:
    return int(np.argmax(np.abs(response) > 0.5 * np.abs(response).max()))


def decay_response(rt60: Seconds) -> Response:
    """Eq. 1, for the method that knows only the reverberation time: noise whose energy decays by 60 dB in it."""
    time = np.arange(max(round(rt60 * RATE), 2 * EARLY)) / RATE
    noise = np.random.default_rng(0).choice([-1.0, 1.0], len(time))
    return Response.split(noise * np.sqrt(np.exp(-6 * np.log(10) / rt60 * time)))


def fit_radial_gain(distances: Sequence[float], amplitudes: Sequence[float]) -> tuple[float, float]:
    """The alphas of Eq. 4, by least squares (Eq. 6). One distance alone leaves the inverse law."""
    if len(set(distances)) == 1:
        return float(np.mean(amplitudes)) * distances[0], 0.0
    (slope, offset), *_ = np.linalg.lstsq(
        np.column_stack([1 / np.array(distances), np.ones(len(distances))]), amplitudes
    )
    return float(slope), float(offset)


def radial_gain(alphas: tuple[float, float], distances: Floats) -> Floats:
    """Eq. 4. A poor fit must not make the sound vanish."""
    gains = alphas[0] / distances + alphas[1]
    return np.asarray(np.maximum(gains, 0.05 * gains.max()))
