"""An input's sound: played, and drawn as waveform and spectrogram."""

import math
import time
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import soxr
from numpy.typing import NDArray
from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtCore import Signal as QtSignal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from audition.units import RATE, Signal
from kiosk.errors import KioskError
from kiosk.sound.devices import find_device
from kiosk.window.theme import ALARM, MUTED, WHITE, Theme
from logs_db.audio import Recording

_COLUMNS, _WAVE_ROWS, _WINDOW = 700, 81, 384
_RANGE = 60  # decibels in the spectrogram
_MOST_GAIN = 10.0  # faint inputs can be heard, and still sound faint
_GLIMPSE, _GAP = 2 * RATE, RATE // 4  # of each sound in a group


class Loudspeaker:
    """The kiosk's own, or else the system's default output. A new sound ends the one before it."""

    def __init__(self) -> None:
        self.name: str | None = None
        self._used = False

    def play(self, signal: Signal, rate: int) -> None:
        try:
            device = find_device(self.name, "output")
        except KioskError:
            device = find_device(None, "output")
        import sounddevice

        self._used = True
        try:
            sounddevice.play(soxr.resample(signal, rate, device.rate), device.rate, device=device.index, latency=0.08)
        except sounddevice.PortAudioError as error:
            raise KioskError(f"the loudspeaker cannot be used ({error})") from error

    def stop(self) -> None:
        if self._used:
            import sounddevice

            sounddevice.stop()


@dataclass(frozen=True)
class Drawn:
    signal: Signal  # at a level to listen to
    waveform: QImage
    spectrogram: QImage
    ends: tuple[int, ...]  # the sample at which each of the sounds ends


def read_drawn(sounds: Sequence[Recording], theme: Theme) -> Drawn:
    """One sound whole, or the beginnings of several, one after another."""
    signals = [sound.read() for sound in sounds]
    signals = [signal * min(_MOST_GAIN, 0.5 / float(np.abs(signal).max(initial=1e-6))) for signal in signals]
    signals = [np.pad(part[:_GLIMPSE], (0, _GAP)) for part in signals] if sounds[1:] else signals
    signal = np.concatenate(signals)
    signal = np.pad(signal, (0, max(0, _COLUMNS + _WINDOW - len(signal))))
    starts = np.linspace(0, len(signal) - _WINDOW, _COLUMNS).astype(int)
    peak = float(np.abs(signal).max()) or 1.0
    heights = np.linspace(peak, -peak, _WAVE_ROWS)[:, None]
    inside = (heights <= np.maximum.reduceat(signal, starts)) & (heights >= np.minimum.reduceat(signal, starts))
    inside[_WAVE_ROWS // 2] = True
    frames = np.lib.stride_tricks.sliding_window_view(signal, _WINDOW)[starts] * np.hanning(_WINDOW)
    decibels = 20 * np.log10(np.abs(np.fft.rfft(frames)).T[::-1] + 1e-7)
    shades = ((decibels - max(decibels.max(), -40)) / _RANGE + 1).clip(0)
    waveform = _image(inside, (WHITE, theme.strong))
    spectrogram = _image(shades, (WHITE, theme.line, theme.strong, theme.ink))
    return Drawn(signal, waveform, spectrogram, tuple(accumulate(map(len, signals))))


def _image(shades: NDArray[np.generic], colours: Sequence[QColor]) -> QImage:
    stops, steps = np.linspace(0, 255, len(colours)), np.arange(256)
    parts = zip(*((colour.red(), colour.green(), colour.blue()) for colour in colours), strict=True)
    palette = np.column_stack([np.interp(steps, stops, part) for part in parts]).astype(np.uint8)
    pixels = palette[(shades.astype(np.float32) * 255).astype(np.uint8)]
    height, width, _ = pixels.shape
    return QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()


class SoundView(QWidget):
    clicked = QtSignal()
    reached = QtSignal(int)  # which of several sounds is playing; past the last when none is

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.drawn: Drawn | None = None
        self._theme, self._instead = theme, ""
        self._began: float | None = None
        self._moving = QTimer(self, interval=50)
        self._moving.timeout.connect(self._move)
        self.setMinimumHeight(110)

    def display(self, drawn: Drawn | None, instead: str = "") -> None:
        self.drawn, self._instead, self._began = drawn, instead, None
        self.update()

    def follow(self) -> None:
        """The sound has begun to play."""
        self._began = time.monotonic()
        self._moving.start()

    def _move(self) -> None:
        self.update()
        if self.drawn and self._began and self.drawn.ends[1:]:
            self.reached.emit(bisect(self.drawn.ends, (time.monotonic() - self._began) * RATE))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), WHITE)
            painter.setPen(MUTED)
            if self.drawn:
                self._draw(painter, self.drawn)
            else:
                self._moving.stop()
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._instead)
            painter.setPen(self._theme.line)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _draw(self, painter: QPainter, drawn: Drawn) -> None:
        split, seconds = self.height() // 3, len(drawn.signal) / RATE
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRect(0, 4, self.width(), split - 8), drawn.waveform)
        painter.drawImage(QRect(0, split, self.width(), self.height() - split), drawn.spectrogram)
        painter.drawText(self.rect().adjusted(6, 2, -6, 0), Qt.AlignmentFlag.AlignRight, f"{seconds:.1f} s")
        painter.drawText(self.rect().adjusted(6, split, 0, 0), Qt.AlignmentFlag.AlignLeft, f"{RATE // 2000} kHz")
        played = math.inf if self._began is None else (time.monotonic() - self._began) / seconds
        painter.fillRect(round(min(played, 1) * self.width()), 0, 2, self.height(), ALARM)
        if played > 1 + 0.2 / seconds:
            self._moving.stop()
