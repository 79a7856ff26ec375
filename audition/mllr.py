"""Maximum likelihood linear regression (Leggetter and Woodland 1995; Gomez et al., Eqs. 8 to 10).

One transform moves all the diagonal Gaussians of a regression class, so a little data adapts a large model.
"""

from dataclasses import dataclass

import numpy as np

from audition.units import Floats, Frames

PRIOR_FRAMES = 20.0  # how firmly the transform leans towards changing nothing


@dataclass(frozen=True)
class Statistics:
    """What each Gaussian was given of the adaptation data."""

    counts: Floats  # (Gaussian,)
    sums: Floats  # (Gaussian, feature)
    squares: Floats  # (Gaussian, feature)

    @classmethod
    def of(cls, features: Frames, posteriors: Frames) -> Statistics:
        """`posteriors` is (frame, Gaussian)."""
        return cls(posteriors.sum(axis=0), posteriors.T @ features, posteriors.T @ features**2)


@dataclass(frozen=True)
class Mllr:
    matrix: Floats  # (feature, 1 + feature): W, for means extended by a leading 1
    scales: Floats  # (feature,): the diagonal of H

    def adapt(self, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """Both have features on their last axis."""
        return self.matrix[:, 0] + means @ self.matrix[:, 1:].T, variances * self.scales


def fit_mllr(means: Floats, variances: Floats, seen: Statistics) -> Mllr:
    """For Gaussians (Gaussian, feature). With diagonal variances each row of W is its own least-squares problem."""
    extended = np.column_stack([np.ones(len(means)), means])
    counts, size = seen.counts[:, None], means.shape[1]
    prior = PRIOR_FRAMES / variances.mean(axis=0)[:, None]
    grams = np.stack([(extended * weights[:, None]).T @ extended for weights in (counts / variances).T])
    targets = (seen.sums / variances).T @ extended + prior * np.eye(size, size + 1, k=1)
    matrix = np.linalg.solve(grams + prior[..., None] * np.eye(size + 1), targets[..., None])[..., 0]
    moved = extended @ matrix.T
    errors = (seen.squares - 2 * moved * seen.sums + counts * moved**2) / variances
    return Mllr(matrix, (errors.sum(axis=0) + PRIOR_FRAMES) / (counts.sum() + PRIOR_FRAMES))
