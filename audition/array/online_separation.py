"""The way that both papers take: MUSIC, a tracker, interval extension, a separation matrix that adapts frame by frame,
and then an enhancer for each talker.

The sound is held back while MUSIC looks ahead, which extends each talker's interval to before their first word.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.signal import lfilter

from audition.array.geometry import Geometry
from audition.array.gss import separate
from audition.array.history import History
from audition.array.music import FRAMING, MusicLocaliser
from audition.array.stft import TINY, Complex, Spectra, Synthesiser, power
from audition.array.tracker import Track, Tracker
from audition.features.mcra import Mcra
from audition.talkers import TalkerBlock
from audition.units import HOP, RATE, Channels, Degrees, Frames, Samples

PRE_ROLL: Samples = 64 * HOP
LINGER: Samples = 2 * RATE
NOISE_PAST: Samples = RATE  # what a new talker's noise tracker is shown before their stream begins
LEAK = 10 ** (-8 / 10)  # eta of Eq. 21
SMOOTHING = 0.7  # alpha of Eq. 22
SOUNDING_SHARE = 0.12  # of the bins of speech that stand well above noise and leak
SPEECH_BAND = FRAMING.band(200, 4000)
BINS = len(FRAMING.frequencies)
LAG = 2  # frames by which ours, which begin with their hop, lead the listener's, which end with it


@dataclass(frozen=True)
class Separated:
    """One talker's output, and the power in it that is not theirs. Each array is (frame, bin)."""

    spectra: Spectra
    noise: Frames
    leak: Frames
    azimuth: Degrees


class Enhancer(Protocol):
    def push(self, separated: Separated) -> tuple[Spectra, Frames | None]:
        """The enhanced spectra, and their reliability if it is known."""


# From the separation matrix, the steering vectors, a frame and its outputs, to the next matrix.
type Update = Callable[[Complex, Complex, Complex, Complex], Complex]


@dataclass(frozen=True)
class Method:
    update: Update
    enhancer: Callable[[], Enhancer]


class _Source:
    def __init__(self, track: Track, row: Complex, enhancer: Enhancer | None) -> None:
        """Without an enhancer, the source is only separated from the others."""
        self.track, self.row, self.enhancer = track, row, enhancer
        self.mcra, self.synthesiser = Mcra(BINS), Synthesiser(FRAMING)
        self._smoothed = np.zeros((1, BINS))
        self._reliabilities: Frames = np.ones((LAG, BINS), np.float32)

    def smooth(self, level: Frames) -> Frames:
        smoothed, self._smoothed = lfilter([1 - SMOOTHING], [1, -SMOOTHING], level, axis=0, zi=self._smoothed)
        return np.asarray(smoothed)

    def delay(self, reliability: Frames) -> Frames:
        delayed = np.concatenate([self._reliabilities, reliability])
        self._reliabilities = delayed[-LAG:]
        return delayed[:-LAG]


class OnlineSeparation:
    def __init__(
        self, method: Method, admits: Callable[[Degrees], bool], geometry: Geometry, tracker: Tracker, start: Samples
    ) -> None:
        self._method, self._admits, self._geometry, self._tracker = method, admits, geometry, tracker
        self._localiser = MusicLocaliser(geometry)
        self._history = History(len(geometry), start)
        self._sources: dict[int, _Source] = {}
        self._sent = start
        self._crowded = False

    def step(self, block: Channels) -> list[TalkerBlock]:
        start = self._history.now
        self._history.push(block)
        tracks = self._tracker.update(self._localiser.push(block, start), self._history.now)
        self._crowded = False
        for track in tracks:
            if track.talker in self._sources:
                self._sources[track.talker].track = track
            elif track.heard >= start and len(self._sources) < len(self._geometry):
                self._sources[track.talker] = self._new_source(track)
            elif track.heard >= start:
                self._crowded = True
        return self._send(self._history.now - PRE_ROLL, closing=False)

    def close(self) -> list[TalkerBlock]:
        return self._send(self._history.now, closing=True)

    def _new_source(self, track: Track) -> _Source:
        delay_and_sum = self._geometry.steering(FRAMING.frequencies, track.azimuth)[:, 0].conj() / len(self._geometry)
        source = _Source(track, delay_and_sum, self._method.enhancer() if self._admits(track.azimuth) else None)
        if (first := max(self._sent - NOISE_PAST, self._history.start)) < self._sent:
            past = self._history.spectra(FRAMING, first, self._sent)
            source.mcra.push(power(np.einsum("fm,tfm->tf", delay_and_sum, past)))
        return source

    def _send(self, until: Samples, closing: bool) -> list[TalkerBlock]:
        start, self._sent = self._sent, max(self._sent, until)
        sources = list(self._sources.values())
        if not sources or until <= start:
            return []
        outputs = self._separate(sources, self._history.spectra(FRAMING, start, until))
        levels = power(outputs)
        smoothed = np.stack([source.smooth(level) for source, level in zip(sources, levels, strict=True)])
        leaks = LEAK * (smoothed.sum(axis=0) - smoothed)
        blocks = []
        for source, output, level, leak in zip(sources, outputs, levels, leaks, strict=True):
            talker, azimuth = source.track.talker, source.track.azimuth
            if last := closing or until - source.track.heard > LINGER:
                del self._sources[talker]
            if source.enhancer:
                noise = source.mcra.push(level)
                spectra, reliability = source.enhancer.push(Separated(output, noise, leak, azimuth))
                signal = source.synthesiser.push(spectra)
                reliability = None if reliability is None else source.delay(reliability)
                sounding = (level > 5 * (noise + leak) + TINY)[:, SPEECH_BAND].mean(axis=1) > SOUNDING_SHARE
                blocks.append(
                    TalkerBlock(talker, start, signal, azimuth, reliability, last, sounding, None, self._crowded)
                )
        return blocks

    def _separate(self, sources: list[_Source], spectra: Spectra) -> Spectra:
        """(source, frame, bin)."""
        steering = self._geometry.steering(FRAMING.frequencies, [source.track.azimuth for source in sources])
        matrix = np.stack([source.row for source in sources], axis=1)
        outputs = np.empty((len(sources), len(spectra), BINS), np.complex64)
        for index, frame in enumerate(spectra):
            output = separate(matrix, frame)
            matrix = self._method.update(matrix, steering, frame, output)
            outputs[:, index] = output.T
        for column, source in enumerate(sources):
            source.row = matrix[:, column]
        return outputs
