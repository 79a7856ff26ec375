"""The recogniser that goes with Takahashi et al.'s front end: masked mixtures alone, adapted to what it puts out."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from audition.archive import load_record
from audition.features.masks import MaskSettings
from audition.mft.gmm_hmm import STATES_PER_PHONE, GmmHmm
from audition.mft.scorer import Scoring
from audition.mllr import Mllr
from audition.models import Models
from audition.units import Floats, Integers

FILE_NAME = "takahashi.npz"
SLOPE = 40.0  # a, which the paper does not search either
MIXTURE_WEIGHT = 0.12  # against the language model, for masks whose two weights average 1


@dataclass(frozen=True)
class Adaptation:
    """One MLLR transform for each regression class, and the masks that the search of Eq. 12 chose."""

    matrices: Floats  # (class, feature, 1 + feature)
    scales: Floats  # (class, feature)
    threshold: float
    static_weight: float
    delta_weight: float

    @property
    def masks(self) -> MaskSettings:
        return MaskSettings("soft", SLOPE, float(self.threshold), float(self.static_weight), float(self.delta_weight))

    def adapt(self, mixtures: GmmHmm) -> GmmHmm:
        means, variances = mixtures.means.mT.copy(), mixtures.variances.mT.copy()
        classes = regression_classes(mixtures)
        for index, transform in enumerate(map(Mllr, self.matrices, self.scales, strict=True)):
            states = classes == index
            means[states], variances[states] = transform.adapt(means[states], variances[states])
        return replace(mixtures, means=means.mT, variances=variances.mT)


def regression_classes(mixtures: GmmHmm) -> Integers:
    """For each state: 0 if it is not speech, and else one more than its phone."""
    return np.searchsorted(mixtures.first_states[::STATES_PER_PHONE], np.arange(mixtures.state_count), side="right")


def paper_models(models: Models, folder: Path) -> Models:
    """`folder` holds the adaptation."""
    adaptation = load_record(folder / FILE_NAME, Adaptation)
    masks = adaptation.masks
    # The mask's weights scale the acoustic score too, which must keep its balance with the language model.
    scoring = Scoring(2 * MIXTURE_WEIGHT / (masks.static_weight + masks.delta_weight), 0, masks)
    return replace(
        models, mixtures=adaptation.adapt(models.mixtures), scoring=scoring, version=f"{models.version}-takahashi"
    )
