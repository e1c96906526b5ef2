"""Nearest centres, and k-means for few dimensions. Points have shape (d, n)."""

import numpy as np

from libc.math cimport INFINITY

from xmodes.core.rows cimport first_above, squared_distances
from xmodes.core.simd cimport dot, simd_void

cdef enum:
    BLOCK = 256


cdef simd_void assign(
    const double[:, ::1] points, const double[:, ::1] centres, Py_ssize_t[::1] labels, double[::1] gaps
) noexcept nogil:
    cdef Py_ssize_t d = points.shape[0], n = points.shape[1], start = 0, size, i, k
    cdef double distances[BLOCK]
    cdef double least[BLOCK]
    cdef Py_ssize_t nearest[BLOCK]
    while start < n:
        size = min(BLOCK, n - start)
        for i in range(size):
            least[i], nearest[i] = INFINITY, 0
        for k in range(centres.shape[0]):
            squared_distances(distances, &points[0, start], n, size, &centres[k, 0], d)
            for i in range(size):
                nearest[i] = k if distances[i] < least[i] else nearest[i]
                least[i] = min(distances[i], least[i])
        for i in range(size):
            labels[start + i], gaps[start + i] = nearest[i], least[i]
        start += size


def nearest(const double[:, ::1] points, const double[:, ::1] centres):
    cdef Py_ssize_t[::1] labels = np.empty(points.shape[1], dtype=np.intp)
    cdef double[::1] gaps = np.empty(points.shape[1])
    with nogil:
        assign(points, centres, labels, gaps)
    return np.asarray(labels)


cdef simd_void spread_out(
    const double[:, ::1] points, const double[::1] weights, const double[:, ::1] chances,
    double[:, ::1] centres, double[:, ::1] work, Py_ssize_t* count,
) noexcept nogil:
    """Greedy k-means++. It stops early once every point lies on a centre."""
    cdef Py_ssize_t d = points.shape[0], n = points.shape[1], k, i, attempt, pick
    cdef double* gaps = &work[0, 0]
    cdef double* trial = &work[1, 0]
    cdef double* best = &work[2, 0]
    cdef double* running = &work[3, 0]
    cdef double* place = &work[4, 0]
    cdef double total, cost, least
    for k in range(centres.shape[0]):
        total = 0
        for i in range(n):
            total += weights[i] * gaps[i] if k else weights[i]
            running[i] = total
        if total == 0:
            return
        least = INFINITY
        for attempt in range(chances.shape[1]):
            pick = min(first_above(running, n, chances[k, attempt] * total), n - 1)
            for i in range(d):
                place[i] = points[i, pick]
            squared_distances(trial, &points[0, 0], n, n, place, d)
            if k:
                for i in range(n):
                    trial[i] = min(trial[i], gaps[i])
            cost = dot(trial, &weights[0], n)
            if cost < least or attempt == 0:
                least, best, trial = cost, trial, best
                for i in range(d):
                    centres[k, i] = place[i]
        gaps, best = best, gaps
        count[0] = k + 1


def kmeans(
    const double[:, ::1] points, const double[::1] weights, const double[:, ::1] chances,
    Py_ssize_t most_rounds, double tolerance,
):
    """Return one centre for each row of uniform `chances`, or fewer, and the weight nearest to each."""
    cdef Py_ssize_t d = points.shape[0], n = points.shape[1], count = 0, i, j, _round
    cdef double[:, ::1] centres = np.empty((chances.shape[0], d)), sums = np.empty_like(centres)
    cdef double[:, ::1] work = np.empty((5, max(n, d)))
    cdef double[::1] mass = np.empty(chances.shape[0]), gaps = work[0]
    cdef Py_ssize_t[::1] labels = np.empty(n, dtype=np.intp)
    cdef double cost, previous = INFINITY
    with nogil:
        spread_out(points, weights, chances, centres, work, &count)
        for _round in range(most_rounds):
            assign(points, centres[:count], labels, gaps)
            sums[:, :] = 0
            mass[:] = 0
            for i in range(n):
                mass[labels[i]] += weights[i]
                for j in range(d):
                    sums[labels[i], j] += weights[i] * points[j, i]
            cost = dot(&gaps[0], &weights[0], n)
            if cost == 0 or cost >= previous * (1 - tolerance):
                break
            previous = cost
            for i in range(count):
                if mass[i] > 0:
                    for j in range(d):
                        centres[i, j] = sums[i, j] / mass[i]
    return np.asarray(centres[:count]), np.asarray(mass[:count])


def group_within(const double[:, ::1] points, double radius):
    """Label each point by the first earlier leader within `radius`; a point with none leads."""
    cdef Py_ssize_t d = points.shape[0], n = points.shape[1], count = 0, i, j, k
    cdef Py_ssize_t[::1] labels = np.empty(n, dtype=np.intp)
    cdef double[:, ::1] leaders = np.empty((d, n))
    cdef double[::1] distances = np.empty(n), place = np.empty(d)
    with nogil:
        for i in range(n):
            for j in range(d):
                place[j] = leaders[j, count] = points[j, i]
            squared_distances(&distances[0], &leaders[0, 0], n, count, &place[0], d)
            k = 0
            while k < count and distances[k] > radius * radius:
                k += 1
            labels[i] = k
            count += k == count
    return np.asarray(labels)
