"""The frames that wait for the loudspeaker."""

from collections import deque
from threading import Lock

import numpy as np
import soxr

from audition.units import FRAME_RATE, HOP, RATE, Frames, Signal
from kiosk.sound.clock import SILENCE
from kiosk.sound.messages import Clip


class Player:
    """`next_frame` is called by the device's thread, the rest by another."""

    def __init__(self, rate: int) -> None:
        self.paused = False
        self.finished = 0
        self._rate = rate
        self._silence = np.zeros(rate // FRAME_RATE, np.float32)
        self._frames: deque[tuple[Signal, Signal, int]] = deque()  # for the device, at 16 kHz, the clip that it ends
        self._sounding = False
        self._lock = Lock()

    def play(self, number: int, clip: Clip) -> None:
        count = len(clip.signal) * FRAME_RATE // clip.rate + 1
        ends = [0] * (count - 1) + [number]
        frames = zip(_framed(clip, self._rate, count), _framed(clip, RATE, count), ends, strict=True)
        with self._lock:
            self._frames.extend(frames)

    def clear(self) -> None:
        with self._lock:
            last = [_faded(*self._frames[0][:2], gains=(1, 0))] if self._frames and self._sounding else []
            self._frames = deque((*frame, 0) for frame in last)

    def next_frame(self) -> tuple[Signal, Signal]:
        """At the device's rate, and at 16 kHz."""
        with self._lock:
            before, self._sounding = self._sounding, bool(self._frames) and not self.paused
            if not self._frames or not (before or self._sounding):
                return self._silence, SILENCE
            frame, reference, ended = self._frames.popleft()
            self.finished = ended or self.finished
        # Stopping or starting in mid-wave would click.
        return (frame, reference) if before == self._sounding else _faded(frame, reference, (before, self._sounding))


def _framed(clip: Clip, rate: int, count: int) -> Frames:
    frames = np.zeros((count, rate * HOP // RATE), np.float32)
    signal = soxr.resample(clip.signal, clip.rate, rate)[: frames.size]
    frames.flat[: len(signal)] = signal.clip(-1, 1)
    return frames


def _faded(frame: Signal, reference: Signal, gains: tuple[float, float]) -> tuple[Signal, Signal]:
    first, second = (part * np.linspace(*gains, len(part), dtype=np.float32) for part in (frame, reference))
    return first, second
