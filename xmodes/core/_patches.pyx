"""Sums over frames, and covariances within their square patches. Frames are (n, height, width, RGB)."""

import numpy as np

from libc.stdint cimport uint8_t
from libc.string cimport memset

from xmodes.core.simd cimport simd_void

ctypedef fused pixel:
    uint8_t
    float

cdef enum:
    CHANNELS = 4  # red, green, blue and grey


cdef inline double grey(const pixel* rgb) noexcept nogil:
    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]


cdef simd_void split_channels(const pixel* rgb, Py_ssize_t n, double* planes) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(n):
        planes[x] = rgb[3 * x]
        planes[n + x] = rgb[3 * x + 1]
        planes[2 * n + x] = rgb[3 * x + 2]
        planes[3 * n + x] = grey(rgb + 3 * x)


cdef simd_void add_scaled(const double* a, double scale, Py_ssize_t n, double* total) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(n):
        total[x] += scale * a[x]


cdef simd_void add_product(const double* a, const double* b, Py_ssize_t n, double* total) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(n):
        total[x] += a[x] * b[x]


cdef simd_void apply_lines(
    const double* z, const double* slope, const double* intercept, Py_ssize_t n, double* out
) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(n):
        out[x] = slope[x] * z[x] + intercept[x]


cdef simd_void band_covariances(
    const double* band, Py_ssize_t n_planes, Py_ssize_t width, Py_ssize_t patch, double* columns, double* out
) noexcept nogil:
    """Write each patch's upper triangle, for a band of shape (patch, n_planes, width).

    Products are summed down each column first, which vectorises whatever the patch's width.
    """
    cdef Py_ssize_t n_pairs = n_planes * (n_planes + 1) // 2, a, b, y, x, k, pair = 0
    cdef double total, area = patch * patch
    cdef double* means = columns + width
    cdef const double* row
    for a in range(n_planes):
        memset(columns, 0, width * sizeof(double))
        for y in range(patch):
            add_scaled(band + (y * n_planes + a) * width, 1 / area, width, columns)
        for k in range(width // patch):
            total = 0
            for x in range(k * patch, (k + 1) * patch):
                total += columns[x]
            means[k * n_planes + a] = total
    for a in range(n_planes):
        for b in range(a, n_planes):
            memset(columns, 0, width * sizeof(double))
            for y in range(patch):
                row = band + y * n_planes * width
                add_product(row + a * width, row + b * width, width, columns)
            for k in range(width // patch):
                total = 0
                for x in range(k * patch, (k + 1) * patch):
                    total += columns[x]
                total -= area * means[k * n_planes + a] * means[k * n_planes + b]
                out[k * n_pairs + pair] = total / (area - 1)
            pair += 1


def add_pixel_sums(const pixel[:, :, :, ::1] frames, const double[:, ::1] factors, double[:, :, ::1] sums):
    """Add z times each of a frame's factors, and last z², to sums of shape (height, factors + 1, 4 width)."""
    cdef Py_ssize_t width = frames.shape[2], n_factors = factors.shape[1], i, y, k
    cdef double[::1] z = np.empty(CHANNELS * width)
    with nogil:
        for y in range(frames.shape[1]):
            for i in range(frames.shape[0]):
                split_channels(&frames[i, y, 0, 0], width, &z[0])
                for k in range(n_factors):
                    add_scaled(&z[0], factors[i, k], CHANNELS * width, &sums[y, k, 0])
                add_product(&z[0], &z[0], CHANNELS * width, &sums[y, n_factors, 0])


def fill_estimates(
    const pixel[:, :, :, ::1] frames,
    const double[:, :, ::1] slopes,
    const double[:, :, ::1] intercepts,
    Py_ssize_t patch,
    double[:, :, :, :, ::1] out,
):
    """Fill out (n, targets, rows, columns, 10), from lines of shape (height, targets, 4 width)."""
    cdef Py_ssize_t width = frames.shape[2], n = CHANNELS * width, row, i, y, k, line
    cdef double[::1] z = np.empty(n), scratch = np.empty(width + n)
    cdef double[:, :, ::1] bands = np.empty((slopes.shape[1], patch, n))
    with nogil:
        # Bands outermost, so that their lines stay in the cache for all the frames.
        for row in range(out.shape[2]):
            for i in range(frames.shape[0]):
                for y in range(patch):
                    line = row * patch + y
                    split_channels(&frames[i, line, 0, 0], width, &z[0])
                    for k in range(slopes.shape[1]):
                        apply_lines(&z[0], &slopes[line, k, 0], &intercepts[line, k, 0], n, &bands[k, y, 0])
                for k in range(slopes.shape[1]):
                    band_covariances(
                        &bands[k, 0, 0], CHANNELS, width, patch, &scratch[0], &out[i, k, row, 0, 0]
                    )


cdef simd_void grey_and_gradients(
    const double* above, const double* row, const double* below, double rise, Py_ssize_t n, double* out
) noexcept nogil:
    """Write one row's grey, x gradient and y gradient: central differences, one-sided at the ends."""
    cdef Py_ssize_t x
    for x in range(n):
        out[x] = row[x]
        out[2 * n + x] = (below[x] - above[x]) / rise
    for x in range(1, n - 1):
        out[n + x] = 0.5 * (row[x + 1] - row[x - 1])
    out[n] = row[1] - row[0]
    out[2 * n - 1] = row[n - 1] - row[n - 2]


cdef simd_void to_grey(const pixel* rgb, Py_ssize_t n, double* out) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(n):
        out[x] = grey(rgb + 3 * x)


cdef simd_void add_pixels(const pixel* values, Py_ssize_t n, double* total) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(n):
        total[x] += values[x]


def fill_appearance(
    const pixel[:, :, :, ::1] frames,
    Py_ssize_t patch,
    double[:, :, :, ::1] covariances,
    double[:, :, :, ::1] colours,
):
    """Fill covariances (n, rows, columns, 6), and add to the colour sums (n, rows, columns, 3)."""
    cdef Py_ssize_t height = frames.shape[1], width = frames.shape[2], i, row, y, line, up, down, k, x, c
    cdef double[:, ::1] z = np.empty((height, width)), band = np.empty((patch, 3 * width))
    cdef double[::1] scratch = np.empty(4 * width)
    with nogil:
        for i in range(frames.shape[0]):
            to_grey(&frames[i, 0, 0, 0], height * width, &z[0, 0])
            for row in range(covariances.shape[1]):
                scratch[:] = 0
                for y in range(patch):
                    line = row * patch + y
                    up, down = max(line - 1, 0), min(line + 1, height - 1)
                    grey_and_gradients(&z[up, 0], &z[line, 0], &z[down, 0], down - up, width, &band[y, 0])
                    add_pixels(&frames[i, line, 0, 0], 3 * width, &scratch[0])
                for k in range(colours.shape[2]):
                    for x in range(k * patch, (k + 1) * patch):
                        for c in range(3):
                            colours[i, row, k, c] += scratch[3 * x + c]
                band_covariances(&band[0, 0], 3, width, patch, &scratch[0], &covariances[i, row, 0, 0])
