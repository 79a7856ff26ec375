"""Whose each bin is: a mixture of complex angular central Gaussians (Ito et al. 2016), guided by direction.

There is one class for each talker and a last one for the room. Each starts from what geometry predicts and keeps
that as a prior, so the classes never change places between frequencies.
"""

import numpy as np

from audition.array.kernels import add_covariances, each_frame, factorise, quadratic_forms
from audition.array.planes import Planes, Triangles, diagonal, kernel, mean_diagonal, no_triangles
from audition.array.stft import TINY
from audition.units import Floats, Integers

SCATTER = 0.7  # the diffuse share in a talker's prior
SENSOR_NOISE = 0.01
PRIOR_FRAMES = 10
LOADING = 1e-5


class SpatialMixture:
    def __init__(self, steering: Planes, diffuse: Floats) -> None:
        """From steering vectors (talker, microphone) and the room's coherence (bin, microphone, microphone)."""
        talkers, microphones, _, bins = steering.shape
        room = (diffuse + SENSOR_NOISE * np.eye(microphones, dtype=np.float32)).T
        self._shapes = no_triangles(talkers + 1, microphones, bins)
        self._shapes[:, :, 0] = room[np.tril_indices(microphones)]
        self._shapes[:-1] *= SCATTER
        own = np.eye(talkers, talkers + 1, dtype=np.float32)[..., None].repeat(bins, axis=2)
        add_covariances(self._shapes, steering, each_frame(steering), own)
        self._prior = self._classes = _Classes(self._shapes)
        self._shapes *= PRIOR_FRAMES

    def learn(self, spectra: Planes, rows: Integers) -> None:
        """One EM step from the prior, over these frames and all before them.

        Further steps separate no better, and starting from what has been learnt would let early mistakes grow.
        """
        masks, forms = self._prior.expect(spectra, rows)
        add_covariances(self._shapes, spectra, rows, masks / forms)
        self._classes = _Classes(self._shapes)

    def masks(self, spectra: Planes) -> Floats:
        """(frame, class, bin), summing to 1 over the classes."""
        return self._classes.expect(spectra, each_frame(spectra))[0]


class _Classes:
    def __init__(self, shapes: Triangles) -> None:
        self._sizes = mean_diagonal(shapes)
        self._factors = factorise(shapes, LOADING * self._sizes)
        # Scaled to a determinant of 1, a class's likelihood is a power of its form alone.
        self._scales = np.exp(-2 * np.log(diagonal(self._factors)).mean(axis=1)) / self._sizes

    def expect(self, spectra: Planes, rows: Integers) -> tuple[Floats, Floats]:
        """The posteriors, and the quadratic forms over the number of microphones, for shapes of unit size."""
        microphones = rows.shape[1]
        forms = quadratic_forms(spectra, rows, self._factors) * (self._sizes / microphones) + np.float32(TINY)
        scores = np.log(forms * self._scales)
        scores -= scores.min(axis=1, keepdims=True)
        scores *= -microphones
        likelihoods = np.exp(np.maximum(scores, -30, out=scores), out=scores)
        _weigh(likelihoods)
        return likelihoods, forms


@kernel("f4(A1, A1)")
def _mean_product(first: Floats, second: Floats) -> float:
    total = np.float32(0)
    for f in range(len(first)):
        total += first[f] * second[f]
    return float(total) / len(first)


@kernel("void(A3)")
def _weigh(likelihoods: Floats) -> None:
    """To posteriors, in place. Class weights vary in time and are shared by all frequencies, as pauses are."""
    classes, bins = likelihoods.shape[1:]
    low, high = bins // 40, bins * 5 // 8
    weights, shares = np.empty(classes, np.float32), np.empty(bins, np.float32)
    for t in range(len(likelihoods)):
        frame = likelihoods[t]
        weights[:] = 1
        for last in (False, False, True):
            shares[:] = 0
            for k in range(classes):
                for f in range(bins):
                    shares[f] += weights[k] * frame[k, f]
            for f in range(bins):
                shares[f] = np.float32(1) / shares[f]
            for k in range(classes):
                if last:
                    for f in range(bins):
                        frame[k, f] *= weights[k] * shares[f]
                else:
                    weights[k] = weights[k] * _mean_product(frame[k, low:high], shares[low:high]) + 1e-3
