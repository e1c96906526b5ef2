"""A Cholesky factor that gains and loses one variable at a time."""

from libc.math cimport sqrt
from libc.string cimport memmove

from xmodes.core.rows cimport add_scaled
from xmodes.core.simd cimport dot


cdef struct Factor:
    # The upper triangle R of the matrix R'R, in rows that lie `stride` apart.
    double* upper
    Py_ssize_t stride
    Py_ssize_t size
    # Two right-hand sides, kept solved by R'.
    double* first
    double* second


cdef inline void solve_transposed(Factor* f, double* x) noexcept nogil:
    cdef Py_ssize_t j
    cdef double* diagonal
    for j in range(f.size):
        diagonal = f.upper + j * (f.stride + 1)
        x[j] *= 1 / diagonal[0]
        add_scaled(x + j + 1, diagonal + 1, -x[j], f.size - j - 1)


cdef inline void solve(Factor* f, double* x) noexcept nogil:
    cdef Py_ssize_t j
    cdef double* diagonal
    for j in range(f.size - 1, -1, -1):
        diagonal = f.upper + j * (f.stride + 1)
        x[j] = (x[j] - dot(diagonal + 1, x + j + 1, f.size - j - 1)) * (1 / diagonal[0])


cdef inline void append(
    Factor* f, double* column, double corner, double floor, double first, double second
) noexcept nogil:
    """Border the matrix with `column`, which is overwritten. No squared pivot falls below `floor`."""
    cdef Py_ssize_t j, m = f.size
    solve_transposed(f, column)
    cdef double pivot = sqrt(max(corner - dot(column, column, m), floor))
    for j in range(m):
        f.upper[j * f.stride + m] = column[j]
    f.upper[m * (f.stride + 1)] = pivot
    f.first[m] = (first - dot(column, f.first, m)) / pivot
    f.second[m] = (second - dot(column, f.second, m)) / pivot
    f.size += 1


cdef inline void remove(Factor* f, Py_ssize_t k, double* spare) noexcept nogil:
    """Take variable k out: Givens rotations fold its row into the later ones, which move up."""
    cdef Py_ssize_t i, j, m = f.size
    cdef double first = f.first[k], second = f.second[k], length, c, s, value
    cdef double* row
    cdef double* above
    memmove(spare + k + 1, f.upper + k * f.stride + k + 1, (m - k - 1) * sizeof(double))
    for j in range(k):
        row = f.upper + j * f.stride + k
        memmove(row, row + 1, (m - k - 1) * sizeof(double))
    for j in range(k + 1, m):
        row = f.upper + j * f.stride
        above = row - f.stride - 1
        length = sqrt(row[j] * row[j] + spare[j] * spare[j])
        c, s = row[j] / length, spare[j] / length
        for i in range(j, m):
            value = row[i]
            above[i] = c * value + s * spare[i]
            spare[i] = c * spare[i] - s * value
        f.first[j - 1], first = c * f.first[j] + s * first, c * first - s * f.first[j]
        f.second[j - 1], second = c * f.second[j] + s * second, c * second - s * f.second[j]
    f.size -= 1
