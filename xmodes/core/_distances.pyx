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
    # Whether all rows weigh the columns alike, so that one row of weights can stand for them.
    bint alike


cdef struct Columns:
    # The columns that have weight on both sides, with each one's centre and σ².
    const Py_ssize_t* places
    const double* centre
    const double* noise
    Py_ssize_t count


cdef Rows rows_of(const double[:, ::1] values, const double[:, :] weights) noexcept:
    return Rows(
        &values[0, 0], &weights[0, 0], values.shape[0], values.shape[1],
        weights.strides[0] // 8, weights.strides[1] // 8, False,
    )


cdef inline double weight_at(Rows rows, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    cdef double value = rows.values[i * rows.width + j]
    return rows.weights[i * rows.row_step + j * rows.column_step] if value == value else 0.0


cdef simd_void survey(Rows* rows, double* centre, double* mass) noexcept nogil:
    """Find each column's weighted mean and total weight, and whether the rows are alike."""
    cdef Rows seen = rows[0]
    cdef Py_ssize_t i, j, unlike = 0
    cdef double weight
    for i in range(seen.count):
        for j in range(seen.width):
            weight = weight_at(seen, i, j)
            unlike += weight != weight_at(seen, 0, j)
            mass[j] += weight
            centre[j] += weight * seen.values[i * seen.width + j] if weight > 0 else 0.0
    for j in range(seen.width):
        centre[j] = centre[j] / mass[j] if mass[j] > 0 else 0.0
    rows.alike = unlike == 0


cdef simd_void pack(
    Rows rows, Py_ssize_t top, int height, Columns columns, Py_ssize_t left, int width, double* out
) noexcept nogil:
    """Write a tile's w, w·x and w·(x² − σ²), one matrix after the other."""
    cdef Py_ssize_t i, j, place, size = height * width
    cdef double weight, x
    for i in range(height):
        for j in range(width):
            place = columns.places[left + j]
            weight = weight_at(rows, top + i, place)
            x = rows.values[(top + i) * rows.width + place] - columns.centre[place]
            x = x if weight > 0 else 0.0
            out[i * width + j] = weight
            out[size + i * width + j] = weight * x
            out[2 * size + i * width + j] = weight * (x * x - columns.noise[place])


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
    Columns columns, double* packed, double* sums, double* out,
) noexcept nogil:
    cdef double* masses = sums
    cdef double* cross = sums + m * n
    cdef double* a_squares = sums + 2 * m * n
    cdef double* b_squares = sums + 3 * m * n
    cdef double* other
    cdef double keep, total, mass
    cdef Py_ssize_t i, k, a_row, b_row, left = 0
    cdef int width, a_rows = 1 if a.alike else m, b_rows = 1 if b.alike else n
    while left < columns.count:
        width = min(COLUMNS, columns.count - left)
        other = packed + 3 * m * width
        keep = left > 0
        pack(a, a_top, m, columns, left, width, packed)
        pack(b, b_top, n, columns, left, width, other)
        add_product(packed, a_rows, other, b_rows, width, keep, masses)
        add_product(packed + m * width, m, other + n * width, n, width, keep, cross)
        add_product(packed + 2 * m * width, m, other, b_rows, width, keep, a_squares)
        add_product(packed, a_rows, other + 2 * n * width, n, width, keep, b_squares)
        left += width
    for i in range(m):
        for k in range(n):
            a_row, b_row = 0 if a.alike else i, 0 if b.alike else k
            mass = masses[a_row * b_rows + b_row]
            total = a_squares[i * b_rows + b_row] + b_squares[a_row * n + k] - 2 * cross[i * n + k]
            if fabs(total) < CANCELLED * fabs(cross[i * n + k]):
                total = direct_sum(a, a_top + i, b, b_top + k, columns.noise)
            out[(a_top + i) * b.count + b_top + k] = total / mass if mass > 0 else NAN


def fill_distances(
    const double[:, ::1] A, const double[:, ::1] B, const double[:, :] w_a, const double[:, :] w_b,
    const double[::1] noise, double[:, ::1] out,
):
    cdef Rows a = rows_of(A, w_a), b = rows_of(B, w_b)
    cdef Py_ssize_t i, k, m = min(ROWS, a.count), n = min(ROWS, b.count)
    cdef double[:, ::1] centres = np.zeros((2, a.width)), masses = np.zeros((2, a.width))
    cdef double[::1] packed = np.empty(3 * (m + n) * min(COLUMNS, a.width))
    cdef double[::1] sums = np.empty(4 * m * n)
    with nogil:
        survey(&a, &centres[0, 0], &masses[0, 0])
        survey(&b, &centres[1, 0], &masses[1, 0])
    cdef Py_ssize_t[::1] places = np.flatnonzero(np.all(masses, axis=0))
    if not len(places):
        out[:, :] = NAN
        return
    # The centre is B's alone, so that no row of A changes another's distances.
    cdef Columns columns = Columns(&places[0], &centres[1, 0], &noise[0], len(places))
    with nogil:
        for i in range((a.count + m - 1) // m):
            for k in range((b.count + n - 1) // n):
                fill_tile(
                    a, i * m, min(m, a.count - i * m), b, k * n, min(n, b.count - k * n),
                    columns, &packed[0], &sums[0], &out[0, 0],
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
