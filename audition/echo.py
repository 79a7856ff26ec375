"""Takes the kiosk's own voice out of the microphones.

A Kalman filter in each frequency bin predicts the echo from the loudspeaker's last frames. It is linear, so it can
stand before an array, and it trusts a frame the less the more it left unexplained, so a visitor does not upset it.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.fft import irfft, rfft

from audition.units import HOP, RATE, Channels, Floats, Signal

_OVERLAP = 4
_WINDOW = _OVERLAP * HOP
_BINS = _WINDOW // 2 + 1
LAG = _WINDOW - HOP  # samples by which the output trails the input
_ANALYSIS = np.hanning(_WINDOW + 1)[:-1]
_SYNTHESIS = _ANALYSIS / 1.5

_TAPS = 30  # frames of echo that are modelled
_LONGEST_DELAY = 60  # frames from playing a sample to hearing it
_LEAD = 3  # taps before the direct sound
_PRIOR = 4.0 * 0.85 ** np.maximum(np.arange(_TAPS) - 8, 0)  # the variance of each tap before anything is known
_DRIFT = 2e-4  # how fast the room may change, as a share of each tap's power a frame
_SHIFT_AFTER = 3  # frames by which the delay must move before the taps do
_HISTORY = RATE + _LONGEST_DELAY * HOP
_LEAK = 0.03  # of the echo's power stays: the loudspeaker's distortion, and the tail past the last tap
_FADE = 0.88  # of that leak a frame; slow enough for a hall
_SILENT = 1e-5


class EchoCanceller:
    def __init__(self, microphones: int) -> None:
        self._heard = np.zeros((LAG, microphones), np.float32)
        self._first = np.zeros(_HISTORY, np.float32)  # of the microphones, from which the delay is found
        self._played = np.zeros(_HISTORY, np.float32)
        self._references = np.zeros((_LONGEST_DELAY + _TAPS, _BINS), complex)  # oldest first
        self._overlap = np.zeros((LAG, microphones))
        self._delay = self._frames = 0
        self._silent_frames = _LONGEST_DELAY + _TAPS
        self._leak = 0.0
        self._flags = [False] * (_OVERLAP // 2 - 1)
        self._forget()

    def _forget(self) -> None:
        self._taps = np.zeros((self._heard.shape[1], _TAPS, 2, _BINS))
        self._covariance = np.zeros((_TAPS, _TAPS, 2, _BINS))
        self._covariance[range(_TAPS), range(_TAPS), 0] = _PRIOR[:, None]
        self._unexplained = np.zeros(_BINS)
        self._powers = np.zeros(2)  # recently left, and recently heard

    @property
    def untouched(self) -> Channels | None:
        """The LAG samples that are held back, if nothing has been played that could be in them."""
        return self._heard if self._silent_frames >= _LONGEST_DELAY + _TAPS + _OVERLAP else None

    def push(self, microphones: Channels, playback: Signal) -> tuple[Channels, NDArray[np.bool_]]:
        """For whole hops: the cleaned samples, LAG late, and for each of their hops whether only echo is left in it."""
        heard, played = np.vstack([self._heard, microphones]), np.concatenate([self._played, playback])
        first = np.concatenate([self._first, microphones[:, 0]])
        self._heard, self._first, self._played = heard[-LAG:], first[-_HISTORY:], played[-_HISTORY:]
        echo = np.vstack([self._overlap, np.zeros(microphones.shape)])
        for start in range(0, len(playback), HOP):
            end = _HISTORY + start + HOP
            self._silent_frames = 0 if np.abs(played[end - _WINDOW : end]).max() > _SILENT else self._silent_frames + 1
            only_echo = False
            if self._silent_frames < _LONGEST_DELAY + _TAPS:
                self._frames += 1
                if self._frames % (20 if self._frames < 200 else 100) == 0:
                    self._follow_delay(first[:end], played[end - _HISTORY : end])
                estimate, only_echo = self._step(heard[start : start + _WINDOW], played[end - _WINDOW : end])
                echo[start : start + _WINDOW] += estimate
            self._flags.append(only_echo)
        self._overlap, hops = echo[-LAG:], len(playback) // HOP
        flags, self._flags = np.array(self._flags[:hops], bool), self._flags[hops:]
        return (heard[:-LAG] - echo[:-LAG]).astype(np.float32), flags

    def _step(self, heard: Channels, played: Signal) -> tuple[Channels, bool]:
        self._references[:-1] = self._references[1:]
        self._references[-1] = rfft(played * _ANALYSIS)
        recent = self._references[::-1][self._delay : self._delay + _TAPS]
        spectra = rfft(heard.T * _ANALYSIS)
        left = np.stack([spectra.real, spectra.imag], axis=1)
        doubt = _kalman_step(
            np.stack([recent.real, recent.imag], 1), left, self._taps, self._covariance, self._unexplained
        )
        echo = spectra - (left[:, 0] + 1j * left[:, 1])
        left_power = float(np.sum(left**2)) / len(left)
        self._powers = 0.7 * self._powers + (left_power, np.sum(np.abs(spectra) ** 2) / len(left))
        # Subtracting has made it louder, which no visitor can cause: the echo's path or delay has changed.
        if self._powers[0] > 1.3 * self._powers[1] and left_power > 4 * doubt:
            self._forget()
            return np.zeros((_WINDOW, len(echo))), True
        self._leak = max(_FADE * self._leak, _LEAK * float(np.sum(np.abs(echo) ** 2)) / len(echo))
        return (irfft(echo) * _SYNTHESIS).T, left_power < self._leak + 2 * doubt

    def _follow_delay(self, heard: Signal, played: Signal) -> None:
        """Sound cards delay by up to half a second. Finds the direct sound by phase-only cross-correlation."""
        cross = rfft(heard[-RATE:], 2 * RATE) * rfft(played, 2 * RATE).conj()
        match = np.abs(irfft(cross / (np.abs(cross) + 1e-3 * np.abs(cross).mean() + 1e-20)))[RATE - _HISTORY :]
        delay = max(int(match.argmax()) // HOP - _LEAD, 0)
        if match.max() > 15 * match.std() and not -1 <= delay - self._delay <= _SHIFT_AFTER:
            self._delay = delay
            self._forget()


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _kalman_step(recent: Floats, left: Floats, taps: Floats, covariance: Floats, unexplained: Floats) -> float:
    """Subtract the echo from `left` and learn from the rest. Returns the power that unlearnt taps may have left.

    The last two axes are real or imaginary part and bin, so that each loop over bins runs in vector registers. Of the
    Hermitian `covariance` only the lower triangle is kept.
    """
    gain, doubt = np.zeros((_TAPS, 2, _BINS)), np.zeros(_BINS)
    for row in range(_TAPS):
        for column in range(_TAPS):
            cell = covariance[max(row, column), min(row, column)]
            _add_product(gain[row], cell, 1.0 if column <= row else -1.0, recent[column], -1.0, 1.0)
        doubt += gain[row, 0] * recent[row, 0] - gain[row, 1] * recent[row, 1]
        for microphone in range(len(taps)):
            _add_product(left[microphone], taps[microphone, row], 1.0, recent[row], 1.0, -1.0)
    power = (left**2).sum(0).sum(0) / len(taps)
    power[1:-1] = (power[:-2] + 2 * power[1:-1] + power[2:]) / 4
    unexplained[:] = np.maximum(power, 0.7 * unexplained + 0.3 * power)
    # Overlapping frames repeat one another, so each is worth less than its noise alone would say.
    trust = 1 / (np.maximum(doubt, 0) + 2 * unexplained + 1e-9)
    for row in range(_TAPS):
        scaled = gain[row] * trust
        for microphone in range(len(taps)):
            _add_product(taps[microphone, row], scaled, 1.0, left[microphone], 1.0, 1.0)
        for column in range(row + 1):
            _add_product(covariance[row, column], scaled, 1.0, gain[column], -1.0, -1.0)
        covariance[row, row, 1] = 0
        variance = covariance[row, row, 0]
        drift = _DRIFT * (taps[0, row, 0] ** 2 + taps[0, row, 1] ** 2 + 1e-4 * _PRIOR[row])
        variance += drift * (variance < _PRIOR[row])
    return float(doubt.sum())


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _add_product(
    total: Floats, first: Floats, first_sign: float, second: Floats, second_sign: float, sign: float
) -> None:
    """total += sign * first * second, in complex numbers; a factor's sign of -1 takes its conjugate."""
    for index in range(_BINS):
        a, b, c, d = first[0, index], first_sign * first[1, index], second[0, index], second_sign * second[1, index]
        total[0, index] += sign * (a * c - b * d)
        total[1, index] += sign * (a * d + b * c)
