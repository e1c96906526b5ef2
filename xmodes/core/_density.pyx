"""A signed sum of Gaussians, and the climb to its modes. Lengths are in bandwidths."""

import numpy as np

cimport cython
from libc.math cimport INFINITY, copysign, fabs, sqrt
from libc.string cimport memset

from xmodes.core.rows cimport add_rows, first_above, squared_distances
from xmodes.core.simd cimport dot, exp_negative, simd_void

cdef enum:
    CELLS = 4  # grid cells a bandwidth
    RADIUS = 22  # of the filter, in cells
    MARGIN = 2 * RADIUS + 3  # empty cells around the points: the filter spreads into one half, reads both
    BLOCK = 512
    HALVINGS = 12
    TEAM = 64  # seeds that climb together

cdef double SETTLED = 1e-4  # a shorter step ends a climb


cdef inline void spline(double t, double* value, double* slope) noexcept nogil:
    """The cubic B-spline's weights on four nodes, at t past the second."""
    cdef double s = 1 - t
    value[0], value[3] = s * s * s * (1.0 / 6), t * t * t * (1.0 / 6)
    value[1], value[2] = 2.0 / 3 - t * t * (1 - t / 2), 2.0 / 3 - s * s * (1 - s / 2)
    slope[0], slope[3] = -s * s / 2, t * t / 2
    slope[1], slope[2] = t * (1.5 * t - 2), s * (2 - 1.5 * s)


cdef simd_void fill_grid(
    double[:, ::1] grid, double[:, ::1] scratch, const double[:, ::1] points, const double[::1] weights,
    const unsigned char[::1] binned, const double[::1] origin, double scale, const double[::1] taps,
) noexcept nogil:
    cdef Py_ssize_t height = grid.shape[0], width = grid.shape[1], n, i, j, a, b
    cdef double down[4]
    cdef double across[4]
    cdef double unused[4]
    cdef double* rows[2 * RADIUS + 1]
    cdef double* cell
    cdef double u, v
    for n in range(points.shape[0]):
        if not binned[n]:
            continue
        u, v = (points[n, 0] - origin[0]) * scale, (points[n, 1] - origin[1]) * scale
        i, j = <Py_ssize_t>u, <Py_ssize_t>v
        spline(u - i, down, unused)
        spline(v - j, across, unused)
        for a in range(4):
            cell = &grid[MARGIN + i - 1 + a, MARGIN + j - 1]
            for b in range(4):
                cell[b] += weights[n] * down[a] * across[b]
    for i in range(MARGIN - 1, height - MARGIN + 2):
        for a in range(2 * RADIUS + 1):
            rows[a] = &grid[i, a]
        add_rows(&scratch[i, RADIUS], rows, &taps[0], 2 * RADIUS + 1, width - 2 * RADIUS)
        grid[i, :] = 0
    for i in range(RADIUS, height - RADIUS):
        for a in range(2 * RADIUS + 1):
            rows[a] = &scratch[i - RADIUS + a, RADIUS]
        add_rows(&grid[i, RADIUS], rows, &taps[0], 2 * RADIUS + 1, width - 2 * RADIUS)


def smooth_grid(
    const double[:, ::1] points, const double[::1] weights, const double[::1] low, const double[::1] high,
    double bandwidth,
):
    """Bin the 2-D points from `low` to `high`, and filter them into spline coefficients.

    Return those, their origin, and which points they hold.
    """
    cdef unsigned char[::1] binned = np.empty(points.shape[0], dtype=np.uint8)
    cdef double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY, x, y
    cdef double scale = CELLS / bandwidth
    cdef Py_ssize_t n
    with nogil:
        for n in range(points.shape[0]):
            x, y = points[n, 0], points[n, 1]
            binned[n] = low[0] <= x <= high[0] and low[1] <= y <= high[1]
            if binned[n]:
                left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    if left > right:  # no point lies in the box
        left, top = right, bottom = low[0], low[1]
    cdef double[::1] origin = np.array([left, top])
    shape = [int(length * scale) + 2 * MARGIN + 2 for length in (right - left, bottom - top)]
    # Binning and reading each blur by a cubic B-spline, of variance 1/3 cell^2.
    gaussian = np.exp(-0.5 * np.arange(-RADIUS, RADIUS + 1) ** 2 / (CELLS * CELLS - 2.0 / 3))
    cdef double[::1] taps = gaussian * (CELLS * np.sqrt(2 * np.pi) / gaussian.sum())
    cdef double[:, ::1] grid = np.zeros(shape), scratch = np.zeros(shape)
    with nogil:
        fill_grid(grid, scratch, points, weights, binned, origin, scale, taps)
    return grid, np.asarray(origin), np.asarray(binned).view(bool)


cdef inline void add_points(
    const double* points, Py_ssize_t stride, const double* weights, Py_ssize_t n, Py_ssize_t d,
    const double* place, double* value, double* gradient,
) noexcept nogil:
    """Add the terms of at most BLOCK points."""
    cdef double terms[BLOCK]
    cdef double mass
    cdef Py_ssize_t i, k
    squared_distances(terms, points, stride, n, place, d)
    for i in range(n):
        terms[i] = exp_negative(-0.5 * terms[i])
    mass = dot(terms, weights, n)
    value[0] += mass
    if gradient != NULL:
        for i in range(n):
            terms[i] *= weights[i]
        for k in range(d):
            gradient[k] += dot(terms, points + k * stride, n) - mass * place[k]


@cython.final
cdef class Field:
    """The sum of weight * exp(-distance^2 / 2) over a grid's points and over listed ones.

    `points` has shape (d, n). With a positive `reach`, they are sorted by their first coordinate,
    and those further away along it are skipped.
    """

    cdef const double[:, ::1] grid, points
    cdef const double[::1] weights
    cdef double reach

    def __init__(self, grid, points, weights, reach):
        self.grid, self.points, self.weights, self.reach = grid, points, weights, reach

    cdef inline double on_grid(self, const double* place, double* gradient) noexcept nogil:
        cdef double u = place[0] * CELLS + MARGIN, v = place[1] * CELLS + MARGIN
        if not (1 <= u < self.grid.shape[0] - 2 and 1 <= v < self.grid.shape[1] - 2):
            return 0
        cdef Py_ssize_t i = <Py_ssize_t>u, j = <Py_ssize_t>v, a
        cdef double down[4]
        cdef double across[4]
        cdef double down_slope[4]
        cdef double across_slope[4]
        cdef double value = 0, du = 0, dv = 0, line
        cdef const double* cell
        spline(u - i, down, down_slope)
        spline(v - j, across, across_slope)
        for a in range(4):
            cell = &self.grid[i - 1 + a, j - 1]
            line = dot(cell, across, 4)
            value += down[a] * line
            du += down_slope[a] * line
            dv += down[a] * dot(cell, across_slope, 4)
        if gradient != NULL:
            gradient[0], gradient[1] = du * CELLS, dv * CELLS
        return value

    def evaluate(self, const double[:, ::1] places, double[::1] out):
        with nogil:
            evaluate_at(self, &places[0, 0], places.shape[0], &out[0], NULL)

    def climb(self, double[:, ::1] seeds, Py_ssize_t n_iter):
        """Move each seed, in place, up the field's absolute value."""
        cdef Py_ssize_t start = 0
        cdef double[:, ::1] work = np.empty((3, TEAM * seeds.shape[1]))
        with nogil:
            while start < seeds.shape[0] and n_iter > 0:
                climb_together(self, &seeds[start, 0], min(TEAM, seeds.shape[0] - start), n_iter, work)
                start += TEAM


cdef simd_void evaluate_at(
    Field field, const double* places, Py_ssize_t count, double* values, double* gradients
) noexcept nogil:
    """Each block of points serves all the places while it is in the cache."""
    cdef Py_ssize_t d = field.points.shape[0], n = field.points.shape[1], start = 0, size, first, last, i
    cdef const double* block
    cdef const double* place
    if gradients != NULL:
        memset(gradients, 0, count * d * sizeof(double))
    for i in range(count):
        values[i] = 0
        if field.grid.shape[0]:
            values[i] = field.on_grid(places + i * d, gradients + i * d if gradients != NULL else NULL)
    while start < n:
        block, size = &field.points[0, start], min(BLOCK, n - start)
        for i in range(count):
            place = places + i * d
            first, last = 0, size
            if field.reach > 0:
                if place[0] + field.reach < block[0] or place[0] - field.reach > block[size - 1]:
                    continue
                first = first_above(block, size, place[0] - field.reach)
                last = first_above(block, size, place[0] + field.reach)
            if first < last:
                add_points(
                    block + first, n, &field.weights[start + first], last - first, d, place, values + i,
                    gradients + i * d if gradients != NULL else NULL,
                )
        start += size


cdef struct Climber:
    double* place
    double* gradient
    double value
    Py_ssize_t steps, halvings


cdef simd_void climb_together(
    Field field, double* seeds, Py_ssize_t count, Py_ssize_t n_iter, double[:, ::1] work
) noexcept nogil:
    """Try one step for each seed in turn. Their paths are independent, so the processor overlaps them."""
    cdef Py_ssize_t d = field.points.shape[0], i, k, kept
    cdef double* trials = &work[1, 0]
    cdef double* slopes = &work[2, 0]
    cdef double values[TEAM]
    cdef double steepness, factor
    cdef Climber team[TEAM]
    cdef Climber* one
    evaluate_at(field, seeds, count, values, &work[0, 0])
    for i in range(count):
        team[i] = Climber(seeds + i * d, &work[0, i * d], values[i], 0, 0)
    while count:
        kept = 0
        for i in range(count):
            one = &team[i]
            # Below 1e-150 the gradient's square would underflow.
            if one.steps == n_iter or one.halvings == HALVINGS or fabs(one.value) < 1e-150:
                continue
            # Eq. 16's shift is gradient / value, capped here at one bandwidth.
            steepness = sqrt(dot(one.gradient, one.gradient, d))
            factor = copysign(1 / (max(fabs(one.value), steepness) * (1 << one.halvings)), one.value)
            if fabs(factor) * steepness >= SETTLED:
                for k in range(d):
                    trials[kept * d + k] = one.place[k] + factor * one.gradient[k]
                team[kept] = one[0]
                kept += 1
        count = kept
        evaluate_at(field, trials, count, values, slopes)
        for i in range(count):
            one = &team[i]
            if copysign(1, one.value) * values[i] > fabs(one.value):
                one.value, one.steps, one.halvings = values[i], one.steps + 1, 0
                for k in range(d):
                    one.place[k], one.gradient[k] = trials[i * d + k], slopes[i * d + k]
            else:
                one.halvings += 1
