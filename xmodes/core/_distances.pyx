"""Eq. 4 and 6 of Kim et al. (2016) over BLAS, and the kernel regression that consumes them."""

import numpy as np

from libc.math cimport INFINITY, NAN, fabs
from scipy.linalg.cython_blas cimport dgemm

from xmodes.core.simd cimport dot, exp_negative, simd_void

cdef enum:
    ROWS = 512
    COLUMNS = 256

# A sum this much smaller than its terms has lost too many digits, and is redone term by term.
cdef double CANCELLED = 1e-5


cdef struct Rows:
    # A matrix and its weights. A weight's steps are 0 along an axis on which it is broadcast.
    const double* values
    const double* weights
    Py_ssize_t count, width, row_step, column_step


cdef Rows rows_of(const double[:, ::1] values, const double[:, :] weights) noexcept:
    return Rows(
        &values[0, 0], &weights[0, 0], values.shape[0], values.shape[1],
        weights.strides[0] // 8, weights.strides[1] // 8,
    )


cdef inline double weight_at(Rows rows, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    cdef double value = rows.values[i * rows.width + j]
    return rows.weights[i * rows.row_step + j * rows.column_step] if value == value else 0.0


cdef simd_void find_centre(Rows rows, double* centre, double* mass) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef double weight
    for i in range(rows.count):
        for j in range(rows.width):
            weight = weight_at(rows, i, j)
            mass[j] += weight
            centre[j] += weight * rows.values[i * rows.width + j] if weight > 0 else 0.0
    for j in range(rows.width):
        centre[j] = centre[j] / mass[j] if mass[j] > 0 else 0.0


cdef simd_void pack(
    Rows rows, Py_ssize_t top, int height, Py_ssize_t left, int width,
    const double* centre, const double* noise, double* out,
) noexcept nogil:
    """Write a tile's w, w·x and w·(x² − σ²), one matrix after the other."""
    cdef Py_ssize_t i, j, size = height * width
    cdef double weight, x
    for i in range(height):
        for j in range(width):
            weight = weight_at(rows, top + i, left + j)
            x = rows.values[(top + i) * rows.width + left + j] - centre[left + j]
            x = x if weight > 0 else 0.0
            out[i * width + j] = weight
            out[size + i * width + j] = weight * x
            out[2 * size + i * width + j] = weight * (x * x - noise[left + j])


cdef void add_product(double* a, int m, double* b, int n, int k, double keep, double* out) noexcept nogil:
    """out = keep·out + a bᵀ, all by rows."""
    cdef double one = 1.0
    dgemm("T", "N", &n, &m, &k, &one, b, &k, a, &k, &keep, out, &n)


cdef double direct_sum(Rows a, Py_ssize_t i, Rows b, Py_ssize_t k, const double* noise) noexcept nogil:
    cdef double weight, gap, total = 0.0
    cdef Py_ssize_t j
    for j in range(a.width):
        weight = weight_at(a, i, j) * weight_at(b, k, j)
        if weight > 0:
            gap = a.values[i * a.width + j] - b.values[k * b.width + j]
            total += weight * (gap * gap - 2 * noise[j])
    return total


cdef void fill_tile(
    Rows a, Py_ssize_t a_top, int m, Rows b, Py_ssize_t b_top, int n,
    const double* centre, const double* noise, double* packed, double* sums, double* out,
) noexcept nogil:
    cdef double* mass = sums
    cdef double* cross = sums + m * n
    cdef double* squares = sums + 2 * m * n
    cdef double* other
    cdef double keep, total
    cdef Py_ssize_t i, k, left = 0
    cdef int width
    while left < a.width:
        width = min(COLUMNS, a.width - left)
        other = packed + 3 * m * width
        keep = left > 0
        pack(a, a_top, m, left, width, centre, noise, packed)
        pack(b, b_top, n, left, width, centre, noise, other)
        add_product(packed, m, other, n, width, keep, mass)
        add_product(packed + m * width, m, other + n * width, n, width, keep, cross)
        add_product(packed + 2 * m * width, m, other, n, width, keep, squares)
        add_product(packed, m, other + 2 * n * width, n, width, 1.0, squares)
        left += width
    for i in range(m):
        for k in range(n):
            total = squares[i * n + k] - 2 * cross[i * n + k]
            if fabs(total) < CANCELLED * fabs(cross[i * n + k]):
                total = direct_sum(a, a_top + i, b, b_top + k, noise)
            out[(a_top + i) * b.count + b_top + k] = total / mass[i * n + k] if mass[i * n + k] > 0 else NAN


def fill_distances(
    const double[:, ::1] A, const double[:, ::1] B, const double[:, :] w_a, const double[:, :] w_b,
    const double[::1] noise, double[:, ::1] out,
):
    cdef Rows a = rows_of(A, w_a), b = rows_of(B, w_b)
    cdef Py_ssize_t i, k, m = min(ROWS, a.count), n = min(ROWS, b.count)
    cdef double[:, ::1] centre = np.zeros((2, a.width))
    cdef double[::1] packed = np.empty(3 * (m + n) * min(COLUMNS, a.width))
    cdef double[::1] sums = np.empty(3 * m * n)
    with nogil:
        # The centre is B's alone, so that no row of A changes another's distances.
        find_centre(b, &centre[0, 0], &centre[1, 0])
        for i in range((a.count + m - 1) // m):
            for k in range((b.count + n - 1) // n):
                fill_tile(
                    a, i * m, min(m, a.count - i * m), b, k * n, min(n, b.count - k * n),
                    &centre[0, 0], &noise[0], &packed[0], &sums[0], &out[0, 0],
                )


cdef simd_void row_means(
    const double* distances, const double* y, Py_ssize_t n, const double* bandwidths, Py_ssize_t count,
    const double* ones, double* gaps, double* kernel, double* out,
) noexcept nogil:
    cdef double rate, nearest = INFINITY
    cdef Py_ssize_t i, h
    for i in range(n):
        nearest = distances[i] if distances[i] < nearest else nearest
    # Measured from the nearest row, the kernel cannot underflow everywhere.
    for i in range(n):
        gaps[i] = distances[i] - nearest if distances[i] < INFINITY else INFINITY
    for h in range(count):
        rate = -0.5 / (bandwidths[h] * bandwidths[h])
        for i in range(n):
            kernel[i] = exp_negative(rate * gaps[i])
        out[h] = dot(kernel, y, n) / dot(kernel, ones, n)


def fill_means(
    const double[:, ::1] distances, const double[::1] y, const double[::1] bandwidths, double[:, ::1] out
):
    cdef double[:, ::1] work = np.ones((3, y.shape[0]))
    cdef Py_ssize_t i
    with nogil:
        for i in range(distances.shape[0]):
            row_means(
                &distances[i, 0], &y[0], y.shape[0], &bandwidths[0], bandwidths.shape[0],
                &work[0, 0], &work[1, 0], &work[2, 0], &out[i, 0],
            )
