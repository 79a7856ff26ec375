"""The first pass over one input: frames in; state scores, where the speech is, and sentences out."""

from copy import copy

import numpy as np
from numpy.typing import NDArray

from audition.features.analysis import FRAME, Analysis
from audition.mft.decoder import Decoder
from audition.mft.gmm_hmm import SILENCE
from audition.mft.scorer import Scored, Scorer
from audition.units import Integers

_SHORTEST_SPEECH = 7  # frames; anything shorter is a click, or a scrap of other people's talk
_FOREIGN_PENALTY = 1.0  # a frame, for hearing words in what is not this talker's


class FirstPass:
    """Frames are counted from the input's first."""

    def __init__(self, scorer: Scorer, decoder: Decoder) -> None:
        self._scorer, self.decoder = scorer, decoder
        self._parts: list[Scored] = []
        self._speech = np.zeros(0, bool)
        self.fed = 0

    def push(self, frames: Analysis, own: NDArray[np.bool_], last: bool = False) -> None:
        """`own` says, for every frame since the input began, whether it may hold this talker's voice."""
        self.fed += len(frames)
        scored = self._scorer.finish(frames) if last else self._scorer.push(frames)
        own = own[self.frames : self.frames + len(scored.scores)]
        scored.scores[~own, SILENCE + 1 :] -= _FOREIGN_PENALTY
        self.decoder.push(scored.scores)
        self._parts.append(scored)
        self._speech = np.concatenate([self._speech, (scored.speech > 0.5) & own])

    def as_if_ended(self, own: NDArray[np.bool_]) -> FirstPass:
        """A copy that has caught up with the frames fed so far. It is good until this one goes on."""
        twin = copy(self)
        twin._scorer, twin.decoder, twin._parts = self._scorer.fork(), self.decoder.fork(), list(self._parts)
        twin.push(np.zeros(0, FRAME), own, last=True)
        return twin

    @property
    def frames(self) -> int:
        """That have been scored."""
        return len(self._speech)

    @property
    def scored(self) -> Scored:
        if len(self._parts) > 1:
            self._parts = [Scored.joined(self._parts)]
        return self._parts[0]

    def speech(self, since: int = 0) -> Integers:
        """(stretch, 2) first and end frames of each stretch of speech."""
        edges = np.flatnonzero(np.diff(self._speech[since:], prepend=False, append=False)).reshape(-1, 2) + since
        return np.asarray(edges[edges[:, 1] - edges[:, 0] >= _SHORTEST_SPEECH])
