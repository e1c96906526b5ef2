"""What the kernels share to get SIMD code from a portable build."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy


cdef extern from "dispatch.h":
    # As a return type: void, with the function's SIMD level chosen at run time.
    ctypedef void simd_void "XMODES_SIMD void"


cdef enum:
    # Sums are kept in this many lanes, since a compiler may not reorder a single one.
    LANES = 16


cdef inline double exp_negative(double x) noexcept nogil:
    """exp(x) for x <= 0, to 1e-14, in a form that vectorises. Exactly 0 below -700."""
    cdef double clipped = x if x > -700.0 else -700.0
    # Adding 1.5 * 2^52 rounds to a whole number and leaves it in the low bits.
    cdef double shifted = clipped * 1.4426950408889634 + 6755399441055744.0
    cdef double whole = shifted - 6755399441055744.0
    cdef double r = clipped - whole * 0.6931471803691238 - whole * 1.9082149292705877e-10
    cdef double power
    cdef uint64_t bits
    cdef double series = 1.0 / 3628800 + r * (1.0 / 39916800)
    series = 1.0 / 5040 + r * (1.0 / 40320 + r * (1.0 / 362880 + r * series))
    series = 1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720 + r * series))
    series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6 + r * series)))
    memcpy(&bits, &shifted, 8)
    bits = (bits + 1023) << 52
    memcpy(&power, &bits, 8)
    return series * power if x > -700.0 else 0.0


cdef inline double dot(const double* a, const double* b, Py_ssize_t n) noexcept nogil:
    cdef double lanes[LANES]
    cdef double total = 0.0
    cdef Py_ssize_t block, i, whole = n // LANES
    if whole:
        for i in range(LANES):
            lanes[i] = 0.0
        for block in range(whole):
            for i in range(LANES):
                lanes[i] += a[block * LANES + i] * b[block * LANES + i]
        for i in range(LANES // 2):
            lanes[i] += lanes[i + LANES // 2]
        for i in range(LANES // 4):
            total += lanes[i] + lanes[i + LANES // 4]
    for i in range(whole * LANES, n):
        total += a[i] * b[i]
    return total
