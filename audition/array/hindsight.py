"""A stretch of sound, dereverberated and separated again now that it is all there.

An input is asked for at each of its pauses, and by each of the talkers who share the time. So a stretch is continued
where it ended, and begun afresh only when much of the input is new; the work stays in proportion to its length.
"""

from collections.abc import Sequence

import numpy as np

from audition.array.beams import FINE, FREQUENCIES, Beams, beam_spectra
from audition.array.geometry import Geometry
from audition.array.history import History
from audition.array.tracker import Track
from audition.array.wpe import Wpe
from audition.units import RATE, Samples, Signal

NEW_SHARE = 0.4  # of an input, that may lie beyond the first fit
WPE_ORDER = 24  # taps times microphones
WPE_SHORTEST: Samples = 2 * RATE  # less is too little to learn the room from


def wpe_for(microphones: int) -> Wpe:
    return Wpe(microphones, len(FREQUENCIES), taps=min(max(WPE_ORDER // microphones, 2), 8))


class Hindsight:
    def __init__(
        self, history: History, geometry: Geometry, tracks: Sequence[Track], span: range, input_length: Samples
    ) -> None:
        """The span begins and ends with a frame."""
        self._history, self._beams = history, Beams(geometry, tracks, FINE)
        self._wpe = wpe_for(len(geometry)) if input_length >= WPE_SHORTEST else None
        self._start = self._end = span.start
        self._fitted = span.stop
        self._outputs = np.zeros((len(tracks), 0, len(FREQUENCIES)), np.complex64)
        self._continue(span.stop)

    def serves(self, tracks: Sequence[Track], start: Samples, end: Samples) -> bool:
        dry_enough = self._wpe is not None or end - start < WPE_SHORTEST
        covered = self._start <= start - FINE.overlap and end - self._fitted <= NEW_SHARE * (end - start)
        return covered and dry_enough and self._beams.follow(tracks)

    def signal(self, talker: int, start: Samples, end: Samples, known: Samples) -> Signal:
        """`known` is how far it is worth continuing, if it must."""
        if end > self._end:
            self._continue(known)
        signal = FINE.synthesise(self._outputs[self._beams.talkers.index(talker)])
        return signal[start - self._start : end - self._start]

    def _continue(self, end: Samples) -> None:
        spectra = beam_spectra(self._history, FINE, self._end, end)
        if self._wpe:
            self._wpe.dry(spectra)
        outputs, _ = self._beams.separate(spectra)
        self._outputs, self._end = np.concatenate([self._outputs, outputs], axis=1), end
