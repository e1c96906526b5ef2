"""Each covariate's density given the others' guesses at the target, in time linear in their number.

The guesses go into bins, and each bin stands for a normal distribution with their weight, mean and
variance. Bins are narrow where the guesses agree and widen with the distance from there.
"""

import numpy as np

from libc.math cimport INFINITY, M_PI, NAN, asinh, fabs, sqrt

from xmodes.core.simd cimport exp_negative, simd_void

cdef enum:
    BINS = 96
    # Covariates handled at a time, so that their arrays stay in the fastest cache.
    TILE = 512


cdef struct Bin:
    double weight, mean, scatter


cdef inline void add_guess(Bin* into, double guess, double weight) noexcept nogil:
    """Welford's update. A negative weight takes the guess out again."""
    cdef double gap = guess - into.mean
    into.weight += weight
    into.mean += gap * (weight / into.weight)
    into.scatter += weight * gap * (guess - into.mean)


cdef inline double share(Bin source, double value, double slope, double noise) noexcept nogil:
    """A bin's part of the sum, times √(2π)."""
    cdef double precision = 1.0 / (noise + slope * slope * fabs(source.scatter / source.weight))
    cdef double gap = value - slope * source.mean
    return source.weight * sqrt(precision) * exp_negative(-0.5 * gap * gap * precision)


cdef void assign_bins(
    const double* values, const double* slopes, const double* noise, const double* weights,
    Py_ssize_t p, int* homes,
) noexcept nogil:
    """Give each covariate's guess a bin, or -1 if it has no vote."""
    cdef double guess, low = INFINITY, high = -INFINITY, finest = INFINITY, centre = 0.0, total = 0.0
    cdef Py_ssize_t j
    for j in range(p):
        homes[j] = -1
        if weights[j] > 0 and slopes[j] != 0 and values[j] == values[j]:
            homes[j] = j if p <= BINS else 0
            guess = values[j] / slopes[j]
            low, high = min(low, guess), max(high, guess)
            finest = min(finest, noise[j] / (slopes[j] * slopes[j]))
            centre += weights[j] * guess
            total += weights[j]
    if p <= BINS or not high > low:
        return
    centre, finest = centre / total, sqrt(finest)
    low, high = asinh((low - centre) / finest), asinh((high - centre) / finest)
    for j in range(p):
        if homes[j] == 0:
            guess = asinh((values[j] / slopes[j] - centre) / finest)
            homes[j] = max(0, min(BINS - 1, <int>(BINS * (guess - low) / (high - low))))


cdef simd_void add_other_bins(
    const Bin* bins, const double* values, const double* slopes, const double* noise, const int* homes,
    Py_ssize_t p, double* out,
) noexcept nogil:
    cdef Py_ssize_t j
    cdef int b
    cdef double part
    cdef Bin source
    for b in range(BINS):
        source = bins[b]
        if source.weight > 0:
            for j in range(p):
                part = share(source, values[j], slopes[j], noise[j])
                out[j] += part if homes[j] != b else 0.0


cdef void row_densities(
    const double* values, const double* slopes, const double* noise, const double* weights,
    Py_ssize_t p, int* homes, double* out,
) noexcept nogil:
    cdef Bin bins[BINS]
    cdef Bin rest
    cdef double others, total = 0.0
    cdef Py_ssize_t j, tile, start
    for j in range(BINS):
        bins[j].weight = bins[j].mean = bins[j].scatter = 0.0
    assign_bins(values, slopes, noise, weights, p, homes)
    for j in range(p):
        out[j] = 0.0
        if homes[j] >= 0:
            add_guess(&bins[homes[j]], values[j] / slopes[j], weights[j])
            total += weights[j]
    for tile in range((p + TILE - 1) // TILE):
        start = tile * TILE
        add_other_bins(
            bins, values + start, slopes + start, noise + start, homes + start, min(TILE, p - start),
            out + start,
        )
    for j in range(p):
        others = total
        if homes[j] >= 0:
            others -= weights[j]
            rest = bins[homes[j]]
            if rest.weight > weights[j] * (1 + 1e-10):
                add_guess(&rest, values[j] / slopes[j], -weights[j])
                out[j] += share(rest, values[j], slopes[j], noise[j])
        out[j] = out[j] / (others * sqrt(2 * M_PI)) if others > 0 and values[j] == values[j] else NAN


def fill_densities(
    const double[:, ::1] values, const double[::1] slopes, const double[::1] noise,
    const double[:, ::1] weights, double[:, ::1] out,
):
    cdef int[::1] homes = np.empty(values.shape[1], np.intc)
    cdef Py_ssize_t i
    with nogil:
        for i in range(values.shape[0]):
            row_densities(
                &values[i, 0], &slopes[0], &noise[0], &weights[i, 0], values.shape[1], &homes[0], &out[i, 0]
            )
