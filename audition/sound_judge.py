"""Judges what kind of sound an input is, with the rejector asked for or the best that the models allow."""

from typing import TYPE_CHECKING, Literal

from audition.features.analysis import Analysis
from audition.heard import Verdict
from audition.mft.scorer import Scored
from audition.models import Models
from audition.rejector.pooled import describe, whole_input
from audition.units import Frames, Signal

if TYPE_CHECKING:
    from audition.neural.moonshine import Moonshine

type RejectorFeatures = Literal["auto", "network", "paper"]
LONGEST = 60  # seconds of a recording that is classified whole


class SoundJudge:
    def __init__(self, models: Models, second_pass: Moonshine | None, features: RejectorFeatures = "auto") -> None:
        self._models, self._features = models, features
        usable = second_pass and features == "auto" and second_pass.name in models.encoder_rejectors
        self._encoder = second_pass if usable else None
        self._rejector = models.encoder_rejectors[self._encoder.name] if self._encoder else models.rejector

    def judge(self, signal: Signal, frames: Analysis, scored: Scored) -> tuple[Verdict, bool, Frames | None]:
        """The verdict, whether it sounds distant, and the encoder's states if they were needed."""
        states = self._encoder.encode(signal) if self._encoder else None
        description = describe(frames, scored, states)
        paper = self._features == "paper"
        verdict = self._models.paper_rejector.verdict(frames) if paper else self._rejector.verdict(description)
        return verdict, self._rejector.distant(description), states

    def classify(self, signal: Signal) -> Verdict:
        """A whole recording as one input."""
        return self.judge(*whole_input(self._models.mixtures, self._models.network, signal))[0]
