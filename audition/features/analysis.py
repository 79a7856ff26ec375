"""The one spectral analysis of a talker's signal: 25 ms windows every 10 ms, each ending with its hop."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.fft import rfft

from audition.features.mcra import Mcra
from audition.units import HOP, RATE, Floats, Frames, Signal

WINDOW = 400
FFT_SIZE = 512
FINE_BANDS = 40
BANDS = 13
SILENT_POWER = 1e-11  # per band: about the rounding noise of 16 bits

FRAME = np.dtype(
    [
        ("fine", "f4", FINE_BANDS),  # power; the bands sum to the mean square of the samples
        ("power", "f4", BANDS),
        ("noise", "f4", BANDS),
        ("reliability", "f4", BANDS),
        ("pitch", "f4"),  # octaves above 200 Hz
        ("voicing", "f4"),  # 0 to about 1
        ("crossings", "f4"),  # of zero, per second
    ]
)
type Analysis = NDArray[np.void]  # (frame,) of FRAME

_FREQUENCIES = np.fft.rfftfreq(FFT_SIZE, 1 / RATE)


def mel_filters(bands: int, lowest: float = 60.0, highest: float = 7800.0) -> Floats:
    """(bin, band) triangles, evenly spaced in mel between two frequencies in Hz."""
    edges = np.linspace(np.log1p(lowest / 700), np.log1p(highest / 700), bands + 2)
    distance = np.abs(np.log1p(_FREQUENCIES / 700)[:, None] - edges[1:-1]) / (edges[1] - edges[0])
    return np.asarray(np.maximum(0, 1 - distance), np.float32)


_HANN = np.hanning(WINDOW + 2)[1:-1]
_TAPER = (_HANN * np.sqrt(2 / FFT_SIZE / np.sum(_HANN**2))).astype(np.float32)
_FINE_FILTERS, _FILTERS = mel_filters(FINE_BANDS), mel_filters(BANDS)
_PITCHES = np.geomspace(90, 700, 72)
_PITCH_BINS = slice(3, 72)
# A cosine comb per pitch. Its teeth fade with frequency, so that a pitch beats the octave below it.
_COMBS = np.cos(2 * np.pi * _FREQUENCIES[_PITCH_BINS, None] / _PITCHES).astype(np.float32)
_COMBS *= (_FREQUENCIES[_PITCH_BINS, None] / _PITCHES).clip(1) ** -0.3
_COMBS[_FREQUENCIES[_PITCH_BINS, None] < _PITCHES / 4] = 0


def decibels(power: Floats) -> Floats:
    return np.asarray(10 * np.log10(power + np.float32(SILENT_POWER)))


def snr_reliability(power: Frames, noise: Frames) -> Frames:
    """The share of each band that is not noise. A frame of noise alone is reliable: it shows the pause."""
    share = np.clip(1 - noise / power, 0, 1)
    pause = np.clip(2 * noise.sum(1, keepdims=True) / power.sum(1, keepdims=True) - 0.5, 0, 1)
    return np.asarray(np.maximum(share, pause))


class Analyser:
    """Streams: any split of a signal into whole hops gives the same frames."""

    def __init__(self) -> None:
        self._tail = np.zeros(WINDOW - HOP, np.float32)
        self._mcra = Mcra(BANDS)

    def start_from(self, signal: Signal) -> None:
        """Before the first push: take the noise floor from the quieter frames of this signal."""
        power = analyse(signal)["power"][WINDOW // HOP :]
        self._mcra.push(power[np.argsort(power.sum(1))[: len(power) // 6]])

    def push(self, signal: Signal, reliability: Frames | None = None) -> Analysis:
        """`reliability` is (frame, bin), from a front end that knows it; otherwise the local SNR stands in."""
        frames = np.zeros(len(signal) // HOP, FRAME)
        if not len(frames):
            return frames
        padded = np.concatenate([self._tail, signal[: len(frames) * HOP]], dtype=np.float32)
        self._tail = padded[HOP - WINDOW :]
        windows = sliding_window_view(padded, WINDOW)[::HOP]
        windows = windows - windows.mean(1, keepdims=True)
        magnitude = np.abs(rfft(windows * _TAPER, FFT_SIZE))
        spectrum = magnitude**2
        power = spectrum @ _FILTERS + np.float32(SILENT_POWER)
        noise = self._mcra.push(power)
        frames["fine"], frames["power"], frames["noise"] = spectrum @ _FINE_FILTERS, power, noise
        if reliability is None:
            frames["reliability"] = snr_reliability(power, noise)
        else:
            frames["reliability"] = (spectrum * reliability) @ _FILTERS / power
        low = magnitude[:, _PITCH_BINS]
        fit = low @ _COMBS
        frames["pitch"] = np.log2(_PITCHES[fit.argmax(1)] / 200)
        frames["voicing"] = fit.max(1) / (low.sum(1) + 1e-9)
        negative = windows[:, -HOP - 1 :] < 0
        frames["crossings"] = (negative[:, 1:] != negative[:, :-1]).sum(1) * (RATE / HOP)
        return frames


def analyse(signal: Signal) -> Analysis:
    return Analyser().push(signal)
