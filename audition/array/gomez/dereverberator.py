"""The online half of Gomez et al.: choose the likeliest distance, and subtract that response's late reflections."""

import numpy as np

from audition.array.geometry import turn
from audition.array.gomez.room_model import RoomModel
from audition.array.gomez.selection import CONTEXT, log_likelihoods, slopes
from audition.array.gomez.subtraction import LateEstimator, subtraction_gain
from audition.array.online_separation import BINS, Separated
from audition.array.stft import Spectra, power
from audition.units import Degrees, Floats

MEMORY = 0.997  # of the likelihoods, for each frame of speech: a talker may walk


class Dereverberator:
    def __init__(self, model: RoomModel) -> None:
        self._model = model
        self._late = LateEstimator(model.rt60)
        self._past = np.zeros((2, 0, BINS))  # level and noise
        self._scores = np.zeros(len(model.means))

    @property
    def candidate(self) -> int:
        return int(self._scores.argmax())

    def weights(self, azimuth: Degrees) -> Floats:
        """For each bin: the equaliser of the nearest measured azimuth, in place of the band weights (Eq. 13)."""
        nearest = np.abs(turn(azimuth, self._model.azimuths)).argmin()
        return np.asarray(self._model.equalisers[nearest, self.candidate])

    def push(self, separated: Separated) -> tuple[Spectra, None]:
        level, model = power(separated.spectra), self._model
        recent = np.concatenate([self._past, [level, separated.noise]], axis=1)
        self._past = recent[:, -CONTEXT:]
        if recent.shape[1] > CONTEXT and len(features := slopes(*recent)):
            self._scores *= MEMORY ** len(features)
            self._scores += log_likelihoods(features, model.mixture_weights, model.means, model.variances)
        late = self.weights(separated.azimuth) * self._late.push(level)
        return subtraction_gain(level, late) * separated.spectra, None
