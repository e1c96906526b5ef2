"""The climb on the ratio of two classes' densities under the kernel max(b - distance^2, 0)."""

import numpy as np

cimport cython
from libc.math cimport fabs, sqrt

from xmodes.core.rows cimport first_above, squared_distances
from xmodes.core.simd cimport dot, simd_void


@cython.final
cdef class Cloud:
    """One class's points, shape (d, n), sorted by their first coordinate."""

    cdef const double[:, ::1] points
    cdef const double[::1] weights
    cdef double[::1] distances, inside, ones
    cdef Py_ssize_t first, size
    cdef double weight

    def __init__(self, points, weights):
        self.points, self.weights = points, weights
        self.distances, self.inside, self.ones = np.ones((3, len(weights) + 1))

    cdef inline double mass(self, const double* place, double b) noexcept nogil:
        """Return the mass under the kernel, and note the points inside it and their weight."""
        cdef Py_ssize_t i, n = self.points.shape[1], first
        cdef double* distances = &self.distances[0]
        cdef double* inside = &self.inside[0]
        self.first = first = first_above(&self.points[0, 0], n, place[0] - sqrt(b))
        self.size = first_above(&self.points[0, 0], n, place[0] + sqrt(b)) - first
        cdef const double* weights = &self.weights[0] + first
        squared_distances(distances, &self.points[0, 0] + first, n, self.size, place, self.points.shape[0])
        for i in range(self.size):
            inside[i] = weights[i] * (distances[i] < b)
        self.weight = dot(inside, &self.ones[0], self.size)
        return b * self.weight - dot(inside, distances, self.size)

    cdef inline double mean(self, Py_ssize_t k) noexcept nogil:
        return dot(&self.inside[0], &self.points[k, 0] + self.first, self.size) / self.weight

    cdef inline double width_for(self, const double* place, double b, double wanted) noexcept nogil:
        """Solve for b by Newton's method. The mass is convex in b, and its slope is the weight inside."""
        cdef double excess
        cdef int _attempt
        for _attempt in range(100):
            excess = self.mass(place, b) - wanted
            if self.weight == 0:
                b *= 4
                continue
            b -= excess / self.weight
            if fabs(excess) < 0.01 * wanted:
                break
        return b


cdef simd_void climb_from(
    double* place, Cloud own, Cloud other, double wanted, Py_ssize_t n_iter, double* shift, double* trial
) noexcept nogil:
    cdef Py_ssize_t d = own.points.shape[0], k, _step
    cdef double b = other.width_for(place, 1, wanted), best = own.mass(place, b), length = 1, value
    cdef bint moved = True
    for _step in range(n_iter):
        if moved:
            if own.weight == 0 or other.weight == 0:
                return
            # The gradient along the constraint points from the other class's mean to this one's.
            for k in range(d):
                shift[k] = own.mean(k) - other.mean(k)
        if length * length * dot(shift, shift, d) < 1e-3:
            return
        for k in range(d):
            trial[k] = place[k] + length * shift[k]
        b = other.width_for(trial, b, wanted)
        value = own.mass(trial, b)
        moved = value > best
        length = min(2 * length, 2.0) if moved else length / 4
        if moved:
            best = value
            for k in range(d):
                place[k] = trial[k]


def climb(double[:, ::1] seeds, Cloud own, Cloud other, double wanted, Py_ssize_t n_iter):
    cdef Py_ssize_t i
    cdef double[:, ::1] work = np.empty((2, seeds.shape[1]))
    with nogil:
        for i in range(seeds.shape[0]):
            climb_from(&seeds[i, 0], own, other, wanted, n_iter, &work[0, 0], &work[1, 0])
