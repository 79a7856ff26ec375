"""The inner loops of spatial filtering. Each takes one bin at a time, so its data stay in the cache."""

import numpy as np
from numba import njit

from audition.array.stft import Complex, Spectra
from audition.units import Floats, Integers


@njit(cache=True, nogil=True, fastmath=True)
def _gather(spectra: Spectra, f: int, real: Floats, imag: Floats) -> None:
    for t in range(spectra.shape[0]):
        for m in range(spectra.shape[2]):
            real[m, t], imag[m, t] = spectra[t, f, m].real, spectra[t, f, m].imag


@njit(cache=True, nogil=True, fastmath=True)
def quadratic_forms(spectra: Spectra, matrices: Complex) -> Floats:
    """x^H A x as (bin, class, frame), for Hermitian matrices (bin, class, microphone, microphone)."""
    frames, bins, mics = spectra.shape
    forms = np.zeros((bins, matrices.shape[1], frames), np.float32)
    real, imag = np.empty((mics, frames), np.float32), np.empty((mics, frames), np.float32)
    for f in range(bins):
        _gather(spectra, f, real, imag)
        for k in range(matrices.shape[1]):
            form = forms[f, k]
            for m in range(mics):
                for n in range(m + 1):
                    twice = np.float32(1 + (n < m))
                    a, b = twice * matrices[f, k, m, n].real, twice * matrices[f, k, m, n].imag
                    xr, xi, yr, yi = real[m], imag[m], real[n], imag[n]
                    for t in range(frames):
                        form[t] += a * (xr[t] * yr[t] + xi[t] * yi[t]) + b * (xi[t] * yr[t] - xr[t] * yi[t])
    return forms


@njit(cache=True, nogil=True, fastmath=True)
def weighted_covariances(spectra: Spectra, weights: Floats) -> Complex:
    """The sum over frames of w x x^H as (bin, class, microphone, microphone), for weights (bin, class, frame)."""
    frames, bins, mics = spectra.shape
    sums = np.empty((bins, weights.shape[1], mics, mics), np.complex64)
    real, imag = np.empty((mics, frames), np.float32), np.empty((mics, frames), np.float32)
    for f in range(bins):
        _gather(spectra, f, real, imag)
        for k in range(weights.shape[1]):
            weight = weights[f, k]
            for m in range(mics):
                for n in range(m + 1):
                    xr, xi, yr, yi = real[m], imag[m], real[n], imag[n]
                    a, b = np.float32(0), np.float32(0)
                    for t in range(frames):
                        a += weight[t] * (xr[t] * yr[t] + xi[t] * yi[t])
                        b += weight[t] * (xi[t] * yr[t] - xr[t] * yi[t])
                    sums[f, k, m, n], sums[f, k, n, m] = complex(a, b), complex(a, -b)
    return sums


@njit(cache=True, nogil=True, fastmath=True)
def invert(matrices: Complex, loading: float) -> tuple[Complex, Floats]:
    """Inverses and log determinants of positive matrices (bin, class, M, M), their diagonals raised by `loading`.

    By Gauss-Jordan elimination: at this size LAPACK spends most of its time being called.
    """
    bins, classes, size, _ = matrices.shape
    inverses = np.empty((bins, classes, size, size), np.complex64)
    log_determinants = np.zeros((bins, classes), np.float32)
    a = np.empty((size, size), np.complex128)
    for f in range(bins):
        for k in range(classes):
            load = 1e-20
            for m in range(size):
                load += loading * matrices[f, k, m, m].real / size
            for m in range(size):
                for n in range(size):
                    a[m, n] = matrices[f, k, m, n]
                a[m, m] += load
            for p in range(size):
                pivot = max(a[p, p].real, load)
                log_determinants[f, k] += np.log(pivot)
                a[p, p], scale = 1.0, 1 / pivot
                for n in range(size):
                    a[p, n] *= scale
                for m in range(size):
                    if m != p:
                        factor, a[m, p] = a[m, p], 0.0
                        for n in range(size):
                            a[m, n] -= factor * a[p, n]
            for m in range(size):
                for n in range(size):
                    inverses[f, k, m, n] = a[m, n]
    return inverses, log_determinants


@njit(cache=True, nogil=True, fastmath=True)
def best_matches(vectors: Complex, bins: Integers, templates: Floats) -> tuple[Integers, Floats]:
    """For each vector (microphone,), which template of its bin has the largest |a^H x|^2, and that value.

    `templates` is (bin, real or imaginary, microphone, direction).
    """
    best, fits = np.empty(len(bins), np.int64), np.empty(len(bins), np.float32)
    for i in range(len(bins)):
        real, imag = np.zeros(templates.shape[3], np.float32), np.zeros(templates.shape[3], np.float32)
        for m in range(vectors.shape[1]):
            a, b, x, y = templates[bins[i], 0, m], templates[bins[i], 1, m], vectors[i, m].real, vectors[i, m].imag
            for d in range(len(real)):
                real[d] += a[d] * x + b[d] * y
                imag[d] += a[d] * y - b[d] * x
        best[i], fits[i] = 0, 0.0
        for d in range(len(real)):
            fit = real[d] * real[d] + imag[d] * imag[d]
            if fit > fits[i]:
                best[i], fits[i] = d, fit
    return best, fits
