"""Loops over rows of numbers that the gaze kernels share."""


cdef inline void add_rows(
    double* out, double** rows, const double* factors, Py_ssize_t count, Py_ssize_t n
) noexcept nogil:
    """out += sum of factors[k] * rows[k], four rows to a pass."""
    cdef Py_ssize_t i, k = 0
    cdef double* p
    cdef double* q
    cdef double* r
    cdef double* s
    cdef double a, b, c, d
    while k + 4 <= count:
        p, q, r, s = rows[k], rows[k + 1], rows[k + 2], rows[k + 3]
        a, b, c, d = factors[k], factors[k + 1], factors[k + 2], factors[k + 3]
        for i in range(n):
            out[i] += (a * p[i] + b * q[i]) + (c * r[i] + d * s[i])
        k += 4
    while k < count:
        add_scaled(out, rows[k], factors[k], n)
        k += 1


cdef inline void add_scaled(double* out, const double* row, double factor, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        out[i] += factor * row[i]


cdef inline void squared_distances(
    double* out, const double* columns, Py_ssize_t stride, Py_ssize_t n, const double* place, Py_ssize_t d
) noexcept nogil:
    """From `place` to n points, whose k-th coordinates start at columns + k * stride."""
    cdef Py_ssize_t i, k = 2 - d % 2
    cdef double x = place[0], y = place[k - 1]
    cdef const double* xs = columns
    cdef const double* ys = columns + (k - 1) * stride
    if k == 1:
        for i in range(n):
            out[i] = (xs[i] - x) * (xs[i] - x)
    else:
        for i in range(n):
            out[i] = (xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y)
    while k < d:
        x, y, xs, ys = place[k], place[k + 1], columns + k * stride, columns + (k + 1) * stride
        for i in range(n):
            out[i] += (xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y)
        k += 2


cdef inline Py_ssize_t first_above(const double* rising, Py_ssize_t n, double value) noexcept nogil:
    cdef Py_ssize_t low = 0, middle
    while low < n:
        middle = (low + n) // 2
        if rising[middle] > value:
            n = middle
        else:
            low = middle + 1
    return low
