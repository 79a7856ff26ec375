"""Blind dereverberation by weighted prediction error (Nakatani et al. 2010), in one pass."""

import numpy as np
from scipy.linalg.blas import cherk
from scipy.linalg.lapack import cposv

from audition.array.stft import TINY, Spectra, power

LOADING = 1e-5


def dereverberate(spectra: Spectra, taps: int, delay: int = 2) -> Spectra:
    """Subtract from each frame what `taps` frames of every microphone, from `delay` frames back, predict of it."""
    frames, bins, microphones = spectra.shape
    level = power(spectra).mean(axis=2)
    weights = (level + 1e-3 * level.mean(axis=0) + TINY) ** -0.5
    order = taps * microphones
    # Each row holds a frame's past and then the frame, so that one product gives both sides of the normal equations.
    rows = np.arange(frames)[:, None] + [*range(taps), taps + delay - 1]
    padded = np.pad(spectra.transpose(1, 0, 2), ((0, 0), (taps + delay - 1, 0), (0, 0)))
    identity = np.eye(order, dtype=np.float32)
    dry = np.empty_like(spectra, order="C")
    for f in range(bins):
        stacked = padded[f].take(rows, axis=0).reshape(frames, -1)
        products = cherk(1, (stacked * weights[:, f, None]).T)
        past = products[:order, :order]
        _, predictor, failed = cposv(past + (LOADING * past.trace().real / order) * identity, products[:order, order:])
        dry[:, f] = stacked[:, order:] - (0 if failed else stacked[:, :order] @ predictor.conj())
    return dry
