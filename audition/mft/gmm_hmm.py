"""Tied-state triphone HMMs whose states are Gaussian mixtures, scored under a mask."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from audition import english
from audition.mft.lexicon import Pronunciation
from audition.runtime import Product
from audition.units import Floats, Frames, Integers

STATES_PER_PHONE = 3
WORD_EDGE = len(english.PHONES)  # the context of a word's first and last phone
SILENCE, LAUGHTER, COUGHING, NOISE = NON_SPEECH = range(4)  # the first states of every model


def triphones(pronunciation: Pronunciation) -> Integers:
    """(state, 4) rows of phone, position in the phone, left and right context: an index into a tying table."""
    padded = (WORD_EDGE, *pronunciation, WORD_EDGE)
    contexts = zip(padded, padded[1:], padded[2:], strict=False)
    return np.array([(phone, at, left, right) for left, phone, right in contexts for at in range(STATES_PER_PHONE)])


def tied_states(tying: Integers, pronunciation: Pronunciation) -> Integers:
    return np.asarray(tying[tuple(triphones(pronunciation).T)], np.int32)


@dataclass(frozen=True)
class GmmHmm:
    tying: Integers  # (phone, position, left, right) -> state
    log_weights: Floats  # (state, mixture)
    means: Floats  # (state, feature, mixture)
    variances: Floats  # (state, feature, mixture)

    @property
    def state_count(self) -> int:
        return len(self.means)

    @cached_property
    def first_states(self) -> Integers:
        """The states of each (phone, position) are numbered in one run, which begins here."""
        return np.asarray(self.tying.min((2, 3)).ravel())

    @cached_property
    def _coefficients(self) -> Floats:
        """(term, mixture, state): a masked log density is linear in mask * x^2, mask * x, mask and 1."""
        means, variances = self.means.astype(np.float32), self.variances.astype(np.float32)
        constants = -0.5 * (np.log(2 * np.pi * variances) + means**2 / variances)
        terms = np.hstack([-0.5 / variances, means / variances, constants, self.log_weights[:, None]], dtype=np.float32)
        return np.ascontiguousarray(terms.transpose(1, 2, 0))

    @cached_property
    def product(self) -> Product:
        return Product(self._coefficients.reshape(len(self._coefficients), -1), exact=True)

    def log_likelihoods(self, features: Frames, mask: Frames, states: Integers | None = None) -> Frames:
        """(frame, state) output probabilities by Takahashi et al. 2010, Eq. 23."""
        powers = np.hstack([mask * features**2, mask * features, mask, np.ones((len(mask), 1))], dtype=np.float32)
        if states is None:
            parts = self.product(powers).reshape(len(mask), *self._coefficients.shape[1:])
        else:
            parts = np.tensordot(powers, self._coefficients[:, :, states], 1)
        best = parts.max(1)
        parts -= best[:, None]
        return np.asarray(best + np.log(np.exp(parts.clip(-30, out=parts), out=parts).sum(1)))
