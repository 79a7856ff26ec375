"""Brings what is captured and what is played onto one clock of 10 ms frames at 16 kHz."""

from collections import deque
from statistics import median

import numpy as np

from audition.units import FRAME_RATE, HOP, RATE, Channels, Signal

SILENCE: Signal = np.zeros(HOP, np.float32)


class FrameResampler:
    """One frame in, one frame out, 3 ms late. soxr's stream holds sound back by up to 40 ms, which a visitor waits."""

    _REACH = 0.003  # seconds on either side of a Kaiser-windowed sinc
    _BANDS = 4

    def __init__(self, rate: int, channels: int) -> None:
        history = round(2 * self._REACH * rate)
        cutoff = 0.475 * min(rate, RATE)
        lag = np.arange(HOP)[:, None] / RATE - self._REACH - np.arange(-history, rate // FRAME_RATE) / rate
        window = np.i0(8 * np.sqrt(np.maximum(1 - (lag / self._REACH) ** 2, 0))) * (abs(lag) <= self._REACH)
        kernel = np.sinc(2 * cutoff * lag) * window
        kernel = (kernel / kernel.sum(axis=1, keepdims=True)).astype(np.float32)
        # Most of it is zeros, and fetching it from memory is the cost, so each band of rows keeps only its own columns.
        self._bands = [(_columns(band), band[:, _columns(band)].copy()) for band in np.split(kernel, self._BANDS)]
        self._history: Channels = np.zeros((history, channels), np.float32)
        self._needed = rate != RATE

    def resample(self, frame: Channels) -> Channels:
        if not self._needed:
            return frame
        joined = np.concatenate([self._history, frame])
        self._history = joined[len(frame) :]
        return np.concatenate([band @ joined[columns] for columns, band in self._bands])


def _columns(band: Channels) -> slice:
    used = np.flatnonzero(band.any(axis=0))
    return slice(used[0], used[-1] + 1)


class Pairing:
    """Gives each captured frame the played frame of the same moment.

    The two devices call back independently, so frames are paired by count: that keeps the echo's delay constant
    however the calls jitter. The count is corrected only after a dropout, or once the two clocks have drifted apart.
    """

    _WINDOW = 100  # frames over which jitter is told from drift
    _MOST_AHEAD = 2  # played frames that may wait; with more, the reference could come later than its echo
    _SLACK = 2  # frames by which either may be further ahead while the kiosk speaks
    _MOST_WAITING = 20  # captured frames that may wait for a loudspeaker that has stalled

    def __init__(self) -> None:
        self._played: deque[Signal] = deque()
        self._captured: deque[Channels] = deque()
        self._leads: list[int] = []
        self._sounded = False
        self._window = 4  # short at first: the two streams do not start together

    def played(self, frame: Signal) -> None:
        self._played.append(frame)
        self._sounded |= frame is not SILENCE

    def captured(self, frames: list[Channels]) -> None:
        self._captured.extend(frames)
        lead = len(self._played) - len(self._captured)
        self._leads += [lead] * len(frames)
        if lead < -self._MOST_WAITING:
            self._shift(lead)
        elif len(self._leads) >= self._window:
            self._window = min(2 * self._window, self._WINDOW)
            usual = round(median(self._leads))
            # A correction moves the echo, which the canceller must then learn again, so a small one waits for silence.
            slack = self._SLACK if self._sounded else 0
            self._shift(0 if -slack <= usual <= self._MOST_AHEAD + slack else usual - 1)

    @property
    def paired(self) -> int:
        return min(len(self._captured), len(self._played))

    def take(self, count: int) -> tuple[Channels, Signal] | None:
        """The next `count` frames of both, if they have come."""
        if not 0 < count <= self.paired:
            return None
        captured = np.concatenate([self._captured.popleft() for _ in range(count)])
        return captured, np.concatenate([self._played.popleft() for _ in range(count)])

    def _shift(self, surplus: int) -> None:
        self._leads.clear()
        self._sounded = False
        self._played.extend([SILENCE] * -surplus)
        for _ in range(min(surplus, len(self._played))):
            self._played.popleft()
