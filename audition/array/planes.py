"""Complex arrays as the kernels take them: real and imaginary parts apart, and the bins last.

Every inner loop then runs along the bins in vector registers, however small the matrices and however few the frames.
"""

from collections.abc import Callable
from math import isqrt
from typing import Any, cast

import numpy as np
from numba import njit

from audition.array.stft import Complex
from audition.units import Floats

type Planes = Floats  # (..., real or imaginary, bin); in docstrings, those two axes are left out
type Triangles = Planes  # (class, cell): the lower triangles of Hermitian matrices, row after row


def kernel[Function: Callable[..., Any]](signature: str) -> Callable[[Function], Function]:
    """Compiled or loaded on import, so never while a visitor waits. A3 is a contiguous float32 array of three axes."""
    for axes in range(1, 5):
        signature = signature.replace(f"A{axes}", f"f4[{':,' * (axes - 1)}::1]")
    compile_ = njit(signature, cache=True, nogil=True, fastmath=True, error_model="numpy")
    return cast(Callable[[Function], Function], compile_)


def to_planes(values: Complex, into: Planes | None = None) -> Planes:
    """From (..., bin)."""
    planes = np.empty((*values.shape[:-1], 2, values.shape[-1]), np.float32) if into is None else into
    planes[..., 0, :], planes[..., 1, :] = values.real, values.imag
    return planes


def to_complex(planes: Planes) -> Complex:
    values = np.empty((*planes.shape[:-2], planes.shape[-1]), np.complex64)
    values.real, values.imag = planes[..., 0, :], planes[..., 1, :]
    return values


def plane_power(planes: Planes) -> Floats:
    return planes[..., 0, :] ** 2 + planes[..., 1, :] ** 2


def total_power(vectors: Planes) -> Floats:
    """(vector, bin) from (vector, element)."""
    return real_product(vectors, vectors)


def real_product(first: Planes, second: Planes) -> Floats:
    """The real part of x^H y."""
    return np.asarray(np.einsum("kmpf,kmpf->kf", first, second))


def no_triangles(classes: int, size: int, bins: int) -> Triangles:
    return np.zeros((classes, size * (size + 1) // 2, 2, bins), np.float32)


def diagonal(matrices: Triangles) -> Floats:
    """(class, row, bin)."""
    return matrices[:, [row * (row + 3) // 2 for row in range(isqrt(2 * matrices.shape[1]))], 0]


def mean_diagonal(matrices: Triangles) -> Floats:
    return np.asarray(diagonal(matrices).mean(axis=1))
