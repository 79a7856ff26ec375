"""Small complex linear algebra, for all bins at once.

Some kernels are told which `rows` (frame, element) of the spectra, counted over frames and microphones together, make
up each vector. So they can skip frames, or stack several, with no copy.
"""

import numpy as np
from numba import njit

from audition.array.planes import Planes, Triangles, kernel
from audition.units import Floats, Integers

_CHUNK = 4  # frames that stay in the cache together


@njit(inline="always")
def _cell(row: int, column: int) -> int:
    return row * (row + 1) // 2 + column


@njit(inline="always")
def _size(triangles: Triangles) -> int:
    return int(np.sqrt(2 * triangles.shape[1]))


@kernel("void(A3, i8, f4, A3, i8, f4, A3, i8)")
def _add(total: Planes, i: int, sign: float, first: Planes, j: int, turn: float, second: Planes, k: int) -> None:
    """total[i] += sign * first[j] * second[k]. A `turn` of -1 takes the first factor's conjugate."""
    for f in range(total.shape[2]):
        a, b, c, d = first[j, 0, f], turn * first[j, 1, f], second[k, 0, f], second[k, 1, f]
        total[i, 0, f] += sign * (a * c - b * d)
        total[i, 1, f] += sign * (a * d + b * c)


@kernel("void(A3, i8, A3, i8)")
def _copy(result: Planes, i: int, values: Planes, j: int) -> None:
    for f in range(result.shape[2]):
        result[i, 0, f], result[i, 1, f] = values[j, 0, f], values[j, 1, f]


@kernel("void(A3, i8, A1)")
def _scale(values: Planes, i: int, gains: Floats) -> None:
    for f in range(len(gains)):
        values[i, 0, f] *= gains[f]
        values[i, 1, f] *= gains[f]


def each_frame(spectra: Planes) -> Integers:
    """The rows that make a vector of each frame."""
    return np.arange(spectra.shape[0] * spectra.shape[1]).reshape(spectra.shape[:2])


@kernel("void(A4, A4, i8[:, :], A3)")
def add_covariances(sums: Triangles, spectra: Planes, rows: Integers, weights: Floats) -> None:
    """Add w x x^H of each vector, for weights (frame, class, bin)."""
    flat, weighted = spectra.reshape(-1, 2, sums.shape[3]), np.empty((_CHUNK, 2, sums.shape[3]), np.float32)
    for first in range(0, len(rows), _CHUNK):
        last = min(first + _CHUNK, len(rows))
        for k in range(len(sums)):
            total = sums[k]
            for m in range(rows.shape[1]):
                for t in range(first, last):
                    _copy(weighted, t - first, flat, rows[t, m])
                    _scale(weighted, t - first, weights[t, k])
                for n in range(m + 1):
                    for t in range(first, last):
                        _add(total, _cell(m, n), 1, flat, rows[t, n], -1, weighted, t - first)


@kernel("void(A4, A4, i8[:, :], A4)")
def add_projections(outputs: Planes, spectra: Planes, rows: Integers, filters: Planes) -> None:
    """Add w^H x to (frame, filter), for filters (filter, element)."""
    flat = spectra.reshape(-1, 2, filters.shape[3])
    for first in range(0, len(rows), _CHUNK):
        for k in range(len(filters)):
            weights = filters[k]
            for t in range(first, min(first + _CHUNK, len(rows))):
                output = outputs[t]
                for m in range(rows.shape[1]):
                    _add(output, k, 1, weights, m, -1, flat, rows[t, m])


@kernel("A4(A4, A2)")
def factorise(matrices: Triangles, loading: Floats) -> Triangles:
    """Cholesky's L, with the reciprocals on its diagonal, of matrices whose diagonals are raised by (class, bin)."""
    factors = np.empty_like(matrices)
    for k in range(len(factors)):
        matrix, factor, load = matrices[k], factors[k], loading[k]
        for m in range(_size(matrices)):
            for n in range(m + 1):
                cell = _cell(m, n)
                _copy(factor, cell, matrix, cell)
                for p in range(n):
                    _add(factor, cell, -1, factor, _cell(n, p), -1, factor, _cell(m, p))
                if n < m:
                    _scale(factor, cell, factor[_cell(n, n), 0])
            cell = _cell(m, m)
            for f in range(len(load)):
                # Where rounding has eaten the pivot, this element adds nothing new, and a large one leaves it out.
                pivot, whole = factor[cell, 0, f], matrix[cell, 0, f]
                factor[cell, 0, f] = np.float32(1) / np.sqrt((pivot if pivot + pivot > -load[f] else whole) + load[f])
    return factors


@kernel("void(A3, A3)")
def _whiten(factor: Planes, vector: Planes) -> None:
    """Multiply by the inverse of L, in place."""
    for m in range(len(vector)):
        for n in range(m):
            _add(vector, m, -1, factor, _cell(m, n), 1, vector, n)
        _scale(vector, m, factor[_cell(m, m), 0])


@kernel("A3(A4, i8[:, :], A4)")
def quadratic_forms(spectra: Planes, rows: Integers, factors: Triangles) -> Floats:
    """x^H A^-1 x as (frame, class, bin)."""
    bins = spectra.shape[3]
    flat, vector = spectra.reshape(-1, 2, bins), np.empty((rows.shape[1], 2, bins), np.float32)
    forms = np.zeros((len(rows), len(factors), bins), np.float32)
    for k in range(len(factors)):
        for t in range(len(rows)):
            for m in range(len(vector)):
                _copy(vector, m, flat, rows[t, m])
            _whiten(factors[k], vector)
            for m in range(len(vector)):
                for f in range(bins):
                    forms[t, k, f] += vector[m, 0, f] * vector[m, 0, f] + vector[m, 1, f] * vector[m, 1, f]
    return forms


@kernel("A4(A4, A4)")
def solve(factors: Triangles, vectors: Planes) -> Planes:
    """A^-1 x for vectors (class, element). One matrix may serve them all."""
    solutions = vectors.copy()
    for k in range(len(vectors)):
        factor, vector = factors[k % len(factors)], solutions[k]
        _whiten(factor, vector)
        for m in range(len(vector) - 1, -1, -1):
            for n in range(m + 1, len(vector)):
                _add(vector, m, -1, factor, _cell(n, m), -1, vector, n)
            _scale(vector, m, factor[_cell(m, m), 0])
    return solutions


@kernel("A4(A4, A4)")
def multiply(matrices: Triangles, vectors: Planes) -> Planes:
    """A x for vectors (class, element)."""
    products = np.zeros_like(vectors)
    for k in range(len(vectors)):
        product, matrix, vector = products[k], matrices[k], vectors[k]
        for m in range(len(vector)):
            for n in range(len(vector)):
                _add(product, m, 1, matrix, _cell(max(m, n), min(m, n)), 1 if n <= m else -1, vector, n)
    return products
