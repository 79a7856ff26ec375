import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from audition.mllr import Statistics, fit_mllr


@given(st.integers(0, 1000))
def test_a_linear_change_is_recovered_even_for_gaussians_that_were_not_seen(seed):
    rng = np.random.default_rng(seed)
    means, variances = 3 * rng.standard_normal((20, 3)), rng.uniform(0.5, 2, (20, 3))
    moved = means @ (np.eye(3) + 0.3 * rng.standard_normal((3, 3))) + [1, -2, 0]
    seen = rng.integers(15, size=20_000)
    features = moved[seen] + np.sqrt(0.5 * variances[seen]) * rng.standard_normal((len(seen), 3))
    adapted = fit_mllr(means, variances, Statistics.of(features, np.eye(20)[seen])).adapt(means, variances)
    assert np.allclose(adapted[0], moved, atol=0.15)
    assert np.allclose(adapted[1], 0.5 * variances, rtol=0.1)


def test_no_data_changes_nothing():
    means, variances = np.arange(6.0).reshape(3, 2), np.ones((3, 2))
    adapted = fit_mllr(means, variances, Statistics.of(np.zeros((0, 2)), np.zeros((0, 3)))).adapt(means, variances)
    assert np.allclose(adapted, (means, variances))
