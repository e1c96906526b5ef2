"""A signed sum of Gaussians, and the climb to its modes. Lengths are in bandwidths."""

import numpy as np

cimport cython
from libc.math cimport fabs, sqrt

from xmodes.core.rows cimport add_rows, first_above, squared_distances
from xmodes.core.simd cimport dot, exp_negative, simd_void

cdef enum:
    CELLS = 4  # grid cells a bandwidth
    RADIUS = 22  # of the filter, in cells
    MARGIN = 2 * RADIUS + 3  # empty cells around the points: the filter spreads into one half, reads both
    BLOCK = 512
    HALVINGS = 12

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
    const double[::1] taps,
) noexcept nogil:
    cdef Py_ssize_t height = grid.shape[0], width = grid.shape[1], n, i, j, a, b
    cdef double down[4]
    cdef double across[4]
    cdef double unused[4]
    cdef double* rows[2 * RADIUS + 1]
    cdef double* cell
    for n in range(points.shape[1]):
        i, j = <Py_ssize_t>(points[0, n] * CELLS), <Py_ssize_t>(points[1, n] * CELLS)
        spline(points[0, n] * CELLS - i, down, unused)
        spline(points[1, n] * CELLS - j, across, unused)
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


def smooth_grid(const double[:, ::1] points, const double[::1] weights):
    """Bin 2-D points, shape (2, n) and none below 0, and filter them into spline coefficients."""
    shape = (np.max(points, axis=1) * CELLS).astype(np.intp) + 2 * MARGIN + 2
    # Binning and reading each blur by a cubic B-spline, of variance 1/3 cell^2.
    gaussian = np.exp(-0.5 * np.arange(-RADIUS, RADIUS + 1) ** 2 / (CELLS * CELLS - 2.0 / 3))
    cdef double[::1] taps = gaussian * (CELLS * np.sqrt(2 * np.pi) / gaussian.sum())
    cdef double[:, ::1] grid = np.zeros(shape), scratch = np.zeros(shape)
    with nogil:
        fill_grid(grid, scratch, points, weights, taps)
    return grid


cdef simd_void add_points(
    const double* points, Py_ssize_t stride, const double* weights, Py_ssize_t n, Py_ssize_t d,
    const double* place, double* value, double* gradient,
) noexcept nogil:
    cdef double terms[BLOCK]
    cdef double ones[BLOCK]
    cdef double mass
    cdef Py_ssize_t start = 0, size, i, k
    for i in range(min(n, BLOCK)):
        ones[i] = 1
    while start < n:
        size = min(BLOCK, n - start)
        squared_distances(terms, points + start, stride, size, place, d)
        for i in range(size):
            terms[i] = weights[start + i] * exp_negative(-0.5 * terms[i])
        mass = dot(terms, ones, size)
        value[0] += mass
        if gradient != NULL:
            for k in range(d):
                gradient[k] += dot(terms, points + k * stride + start, size) - mass * place[k]
        start += size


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

    cdef inline double at(self, const double* place, double* gradient) noexcept nogil:
        cdef Py_ssize_t d = self.points.shape[0], n = self.points.shape[1], first = 0, last = n, k
        cdef double value = 0
        if gradient != NULL:
            for k in range(d):
                gradient[k] = 0
        if self.grid.shape[0]:
            value = self.on_grid(place, gradient)
        if n and self.reach > 0:
            first = first_above(&self.points[0, 0], n, place[0] - self.reach)
            last = first_above(&self.points[0, 0], n, place[0] + self.reach)
        if first < last:
            add_points(
                &self.points[0, first], n, &self.weights[first], last - first, d, place, &value, gradient
            )
        return value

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
        cdef Py_ssize_t i
        with nogil:
            for i in range(places.shape[0]):
                out[i] = self.at(&places[i, 0], NULL)

    def climb(self, double[:, ::1] seeds, Py_ssize_t n_iter):
        """Move each seed, in place, up the field's absolute value."""
        cdef Py_ssize_t i
        cdef double[:, ::1] work = np.empty((3, seeds.shape[1]))
        with nogil:
            for i in range(seeds.shape[0]):
                self.climb_from(&seeds[i, 0], n_iter, &work[0, 0], &work[1, 0], &work[2, 0])

    cdef inline void climb_from(
        self, double* place, Py_ssize_t n_iter, double* gradient, double* trial, double* trial_gradient
    ) noexcept nogil:
        cdef Py_ssize_t d = self.points.shape[0], k, _step, _halving
        cdef double value = self.at(place, gradient), trial_value = 0, sign = 1 if value > 0 else -1
        cdef double steepness, factor
        if fabs(value) < 1e-150:
            return  # its gradient's square would underflow
        for _step in range(n_iter):
            # Eq. 16's shift is gradient / value, capped here at one bandwidth.
            steepness = sqrt(dot(gradient, gradient, d))
            factor = sign / max(fabs(value), steepness)
            for _halving in range(HALVINGS):
                if fabs(factor) * steepness < SETTLED:
                    return
                for k in range(d):
                    trial[k] = place[k] + factor * gradient[k]
                trial_value = self.at(trial, trial_gradient)
                if sign * trial_value > sign * value:
                    break
                factor /= 2
            else:
                return
            value = trial_value
            for k in range(d):
                place[k], gradient[k] = trial[k], trial_gradient[k]
