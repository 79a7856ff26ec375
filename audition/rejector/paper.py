"""The rejector as published (Lee et al. 2004): five mixtures on MFCC frames, with silences for head and tail."""

from dataclasses import dataclass

import numpy as np
from scipy.fft import dct

from audition.features.analysis import SILENT_POWER, Analysis
from audition.features.msls import deltas
from audition.heard import Sound, Verdict
from audition.rejector.classes import decide, mixture_scores
from audition.units import Floats, Frames

BETWEEN_SILENCES = (Sound.ADULT, Sound.CHILD, Sound.LAUGHTER)


def mfcc(frames: Analysis) -> Frames:
    """Table 2: 12 cepstral coefficients, their deltas and delta power."""
    cepstra = dct(np.log(frames["fine"] + SILENT_POWER), norm="ortho")[:, 1:13]
    static = np.hstack([cepstra, np.log(frames["power"].sum(1, keepdims=True))])
    return np.hstack([cepstra, deltas(np.pad(static, ((2, 2), (0, 0)), mode="edge"))])


def between_silences(head: Floats, body: Floats, tail: Floats) -> float:
    """The best total of any frames of `head`, then at least one of `body`, then the rest of `tail`."""
    entering = np.maximum.accumulate(np.concatenate([[0], np.cumsum(head - body)[:-1]]))
    return float(np.max(entering + np.cumsum(body - tail)) + tail.sum())


@dataclass(frozen=True)
class PaperRejector:
    """The models are the five classes, then silB and silE."""

    log_weights: Floats
    means: Floats
    variances: Floats
    threshold: Floats

    def class_scores(self, frames: Analysis) -> Floats:
        """Per frame."""
        *classes, head, tail = mixture_scores(mfcc(frames), self.log_weights, self.means, self.variances).T
        totals = [
            between_silences(head, body, tail) if sound in BETWEEN_SILENCES else body.sum()
            for sound, body in zip(Sound, classes, strict=True)
        ]
        return np.asarray(np.divide(totals, len(frames)))

    def verdict(self, frames: Analysis) -> Verdict:
        return decide(self.class_scores(frames), float(self.threshold))
