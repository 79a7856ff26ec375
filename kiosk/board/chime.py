"""The sounds that make the staff look up."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

NEW_ORDER = (659.3, 880.0)  # hertz
ALERT = (1046.5, 784.0) * 3
_SPACING, _RING = 0.22, 0.9  # seconds


def bell(notes: Sequence[float], rate: int) -> NDArray[np.float32]:
    time = np.arange(round((_SPACING * len(notes) + _RING) * rate)) / rate
    since = np.maximum(time - _SPACING * np.arange(len(notes))[:, None], 0)
    strikes = np.sin(2 * np.pi * np.array(notes)[:, None] * since) * np.exp(-6 * since) * np.minimum(200 * since, 1)
    return np.asarray(0.45 * strikes.sum(axis=0), np.float32)


def chime(notes: Sequence[float]) -> None:
    """Returns at once. A board with no loudspeaker works in silence."""
    try:
        import sounddevice
    except OSError:  # no PortAudio
        return
    with suppress(sounddevice.PortAudioError):
        rate = round(sounddevice.query_devices(kind="output")["default_samplerate"])
        sounddevice.play(bell(notes, rate), rate, latency="high")
