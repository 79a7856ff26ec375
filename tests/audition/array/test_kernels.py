"""The default pipeline's kernels against slow, obvious references."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from audition.array import cacgmm, wpe
from audition.array.geometry import Geometry
from audition.array.kernels import (
    add_covariances,
    add_projections,
    each_frame,
    factorise,
    multiply,
    quadratic_forms,
    solve,
)
from audition.array.mvdr import Mvdr
from audition.array.planes import no_triangles, to_complex, to_planes
from audition.array.stft import power
from audition.array.votes import best_matches
from tests.audition.array.test_algebra import gaussian
from tests.rooms import CIRCLE, SQUARE

seeds, sizes = st.integers(0, 1000), st.integers(2, 9)


def triangles(matrices):
    """From (class, bin, M, M)."""
    return to_planes(matrices[..., *np.tril_indices(matrices.shape[-1])].mT)


@given(seeds, sizes)
def test_kernels_match_numpy(seed, microphones):
    spectra, vectors = gaussian(seed, 43, microphones, 3), gaussian(seed + 1, 2, microphones, 3)
    weights = np.random.default_rng(seed).random((43, 2, 3), np.float32)
    planes, rows, sums = to_planes(spectra), each_frame(spectra), no_triangles(2, microphones, 3)
    add_covariances(sums, planes, rows, weights)
    matrices = np.einsum("tkf,tmf,tnf->kfmn", weights, spectra, spectra.conj())
    assert np.allclose(sums, triangles(matrices), atol=1e-3)
    factors, inverses = factorise(sums, np.ones((2, 3), np.float32)), np.linalg.inv(matrices + np.eye(microphones))
    forms = np.einsum("tmf,kfmn,tnf->tkf", spectra.conj(), inverses, spectra).real
    assert np.allclose(quadratic_forms(planes, rows[::2], factors), forms[::2], atol=1e-4)
    projections = np.zeros((43, 2, 2, 3), np.float32)
    add_projections(projections, planes, rows, to_planes(vectors))
    for fast, slow in [
        (solve(factors, to_planes(vectors)), np.einsum("kfmn,knf->kmf", inverses, vectors)),
        (multiply(sums, to_planes(vectors)), np.einsum("kfmn,knf->kmf", matrices, vectors)),
        (projections, np.einsum("kmf,tmf->tkf", vectors.conj(), spectra)),
    ]:
        assert np.allclose(to_complex(fast), slow, atol=1e-4 * np.abs(slow).max())


@given(seeds, sizes)
def test_the_best_match_is_the_largest_projection(seed, microphones):
    templates, spectra = gaussian(seed, 3, microphones, 20), gaussian(seed + 1, 5, microphones, 3)
    whiteners, frames, bins = (
        gaussian(seed + 2, 3, microphones, microphones).real.copy(),
        np.arange(5),
        np.arange(5) % 3,
    )
    best, fits = best_matches(
        to_planes(spectra), frames, bins, whiteners, np.stack([templates.real, templates.imag], 1)
    )
    vectors = np.einsum("im,imn->in", spectra[frames, :, bins], whiteners[bins])
    expected = power(np.einsum("imd,im->id", templates[bins].conj(), vectors)) / power(vectors).sum(axis=1)[:, None]
    assert best.tolist() == expected.argmax(axis=1).tolist()
    assert np.allclose(fits, expected.max(axis=1), rtol=1e-3)


def test_the_mixture_learnt_in_parts_is_one_em_step_over_the_whole():
    geometry, frequencies, spectra = Geometry(SQUARE), np.linspace(300, 7000, 40), gaussian(0, 30, 4, 40)
    steering, diffuse = geometry.steering(frequencies, [0, 70]).transpose(1, 0, 2), geometry.diffuse(frequencies)
    room = diffuse + cacgmm.SENSOR_NOISE * np.eye(4)
    priors = np.stack([*(steering[..., None] * steering[:, :, None].conj() + cacgmm.SCATTER * room), room])

    def expect(shapes):
        shapes = 4 * shapes / np.einsum("kfmm->kf", shapes)[..., None, None]
        forms = np.einsum("tmf,kfmn,tnf->tkf", spectra.conj(), np.linalg.inv(shapes), spectra).real
        scores, weights = -4 * np.log(forms) - np.linalg.slogdet(shapes)[1], 1
        for _ in range(2):
            weights = softmax(scores + np.log(weights), axis=1)[..., 1:25].mean(axis=2, keepdims=True) + 1e-3
        return softmax(scores + np.log(weights), axis=1), forms

    masks, forms = expect(priors)
    scatter = np.einsum("tkf,tmf,tnf->kfmn", masks / forms, spectra, spectra.conj())
    masks, _ = expect(4 * scatter + cacgmm.PRIOR_FRAMES * priors)
    mixture = cacgmm.SpatialMixture(to_planes(steering.mT), diffuse)
    for rows in np.split(each_frame(spectra), [7, 9]):
        mixture.learn(to_planes(spectra), rows)
    assert np.allclose(mixture.masks(to_planes(spectra)), masks, atol=0.005)


def test_a_beam_passes_its_talker_nulls_the_other_and_knows_what_is_left():
    steering = Geometry(CIRCLE).steering(np.array([800.0, 3000]), [0, 20]).transpose(1, 2, 0)
    talkers = np.einsum("kmf,knf->kfmn", steering, steering.conj())
    covariances = np.concatenate([talkers, np.broadcast_to(1e-3 * np.eye(8), (1, 2, 8, 8))])
    planes, passed = Mvdr(to_planes(steering)).weights(triangles(covariances))
    weights = to_complex(planes)
    assert np.allclose(np.einsum("kmf,jmf->fkj", weights.conj(), steering), np.eye(2), atol=0.01)
    others = covariances.sum(axis=0) - talkers
    assert np.allclose(passed, np.einsum("kmf,kfmn,knf->kf", weights.conj(), others, weights), rtol=0.01, atol=0)


def dried(spectra, by=None):
    planes = to_planes(spectra)
    (by or wpe.Wpe(*spectra.shape[1:], taps=3)).dry(planes)
    return to_complex(planes)


def reverberant():
    dry = gaussian(0, 2000, 2, 2) * np.exp(np.random.default_rng(0).standard_normal((2000, 1, 2))).astype(np.float32)
    wet, echo = dry.copy(), 0.3 * gaussian(1, 2, 2)
    for frame in range(3, len(wet)):
        wet[frame] += echo.T @ wet[frame - 3]
    return dry, wet


def test_wpe_is_weighted_least_squares_and_removes_what_the_past_predicts():
    dry, wet = reverberant()
    assert power(dried(wet) - dry).sum() < 0.1 * power(wet - dry).sum()
    now = wet[..., 0]
    past = np.hstack([np.pad(now, ((back, 0), (0, 0)))[:-back] for back in (2, 3, 4)])
    weights = (power(now).mean(axis=1, keepdims=True) + 1e-3 * power(now).mean()) ** -0.5
    assert np.allclose(dried(wet)[..., 0], now - past @ np.linalg.lstsq(weights * past, weights * now)[0], atol=0.01)


def test_wpe_goes_on_where_it_stopped():
    wet, in_parts = reverberant()[1], wpe.Wpe(2, 2, taps=3)
    dried(wet[:1500], in_parts)
    assert np.allclose(dried(wet[1500:], in_parts), dried(wet)[1500:], atol=0.05)


def test_wpe_stays_tame_when_the_microphones_all_carry_one_steady_tone():
    tone = np.exp(1j * np.arange(700)[:, None, None] * np.linspace(0, 3, 64)).repeat(8, axis=1)
    assert np.abs(dried(tone)).max() < 2
