"""The solution path of the RBF SVM's dual, after Hastie et al. (2004).

With a = y * alpha / C, the dual is: minimise a'Ka / 2 - p'a, where p = y / C, sum(a) = 0 and each a
lies between its bounds. The gradient g = Ka + b - p is 0 for free variables, >= 0 at a lower bound and
<= 0 at an upper one. As p moves on a line, so does the solution, until a variable changes sides.

The path is followed in stages. A stage watches only the bound variables nearest to coming free, so a
step costs far less than a pass over all rows. One that slipped past gets a p at which it is in order,
and the next stage takes that p back to its true value. A C is finished when every variable is in order.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, fabs, fmod
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memmove

from xmodes.core cimport cholesky
from xmodes.core.rows cimport add_rows, add_scaled
from xmodes.core.simd cimport dot, exp_negative, simd_void

cdef double RIDGE = 1e-11  # keeps the free block positive definite
cdef double GOLDEN = 0.6180339887498949  # its multiples, modulo 1, never repeat


cdef double kth_smallest(double* values, Py_ssize_t n, Py_ssize_t k) noexcept nogil:
    """Quickselect, with partitions that do not branch on the data."""
    cdef Py_ssize_t i, below
    cdef double pivot, value
    while n > 1:
        pivot, below = values[n // 2], 0
        values[n // 2] = values[n - 1]
        for i in range(n - 1):
            value = values[i]
            values[i] = values[below]
            values[below] = value
            below += (value < pivot) | ((value == pivot) & <int>i)  # ties are split evenly
        if k == below:
            return pivot
        if k < below:
            n = below
        else:
            values, n, k = values + below, n - 1 - below, k - below - 1
    return values[0]


@cython.final
cdef class Path:
    """A solution that `advance` moves from one C to the next.

    `features` has shape (d, n). `start` is feasible, with every variable but `pivot` on a bound.
    """

    cdef const double[:, ::1] features
    cdef const double[::1] y, lower, upper
    cdef double gamma, b, mass_when_summed, jitter, nudge
    cdef Py_ssize_t n, n_watched, n_moved, most_steps, n_candidates
    # For each variable. `side` is +1 at its lower bound, -1 at its upper one, 0 if free.
    cdef double[::1] a, summed_a, Ka, p, side, norms, slack, spare
    cdef double** kernel_rows
    cdef Py_ssize_t[::1] moved
    # For each free variable: its index, its direction, and its kernel values at the watched ones.
    cdef cholesky.Factor factor
    cdef Py_ssize_t[::1] free
    cdef double[::1] direction
    cdef double[:, ::1] triangle, sides, block
    cdef double** block_rows
    # For each watched variable: its index, its side, its slack, and how fast p and g move.
    cdef Py_ssize_t[::1] watched
    cdef double[::1] watched_side, watched_slack, pull, drift
    cdef double** terms
    cdef double[::1] factors

    def __init__(self, features, y, lower, upper, start, Py_ssize_t pivot, double gamma):
        self.features, self.y, self.lower, self.upper, self.gamma = features, y, lower, upper, gamma
        cdef Py_ssize_t n = len(y)
        self.n = n
        self.a, self.side = start.copy(), np.where(start == lower, 1.0, -1.0)
        self.norms = np.einsum("ij,ij->j", features, features)
        self.summed_a, self.Ka, self.p, self.slack, self.spare, self.direction = np.zeros((6, n))
        self.sides, self.factors = np.zeros((2, n)), np.zeros(n + len(features))
        self.free, self.moved = np.zeros((2, n), dtype=np.intp)
        self.kernel_rows = <double**>calloc(3 * n + len(features), sizeof(double*))
        if self.kernel_rows == NULL:
            raise MemoryError
        self.block_rows, self.terms = self.kernel_rows + n, self.kernel_rows + 2 * n
        self.triangle, self.block = np.zeros((0, 0)), np.zeros((0, 0))
        self.factor.first, self.factor.second = &self.sides[0, 0], &self.sides[1, 0]
        self.resize(1)
        with nogil:
            first_sum(self)
        if not self.load_row(pivot):
            raise MemoryError
        self.enter(pivot, 0)
        # At a C this small no variable of the smaller class has left its bound.
        np.asarray(self.p)[:] = y * np.ptp(self.Ka) / 2
        self.b = self.p[pivot] - self.Ka[pivot]

    def __dealloc__(self):
        if self.kernel_rows != NULL:
            for i in range(self.n):
                free(self.kernel_rows[i])
            free(self.kernel_rows)

    cdef int resize(self, Py_ssize_t effort) except -1:
        """Set the size of a stage, and make room for one."""
        self.most_steps = effort * (8 + int(self.n ** 0.5) // 2)
        self.n_candidates = min(self.n, 4 * self.most_steps)
        cdef Py_ssize_t m = self.factor.size, needed = m + self.most_steps
        width = self.n_candidates + self.most_steps
        if needed > self.block.shape[0] or width > self.block.shape[1]:
            room = needed * 3 // 2 // 16 * 16 + 24
            triangle = np.empty((room, room))
            triangle[:m, :m] = self.triangle[:m, :m]
            self.triangle, self.block = triangle, np.empty((room, width))
            self.factor.upper, self.factor.stride = &self.triangle[0, 0], room
            self.watched = np.zeros(width, dtype=np.intp)
            self.watched_side, self.watched_slack, self.pull, self.drift = np.zeros((4, width))
        return 0

    cdef inline void kernel_row(self, Py_ssize_t i, double* row) noexcept nogil:
        cdef Py_ssize_t j, count = 0, n = self.n
        cdef double norm = self.norms[i], gamma = self.gamma
        cdef double* norms = &self.norms[0]
        for j in range(self.features.shape[0]):
            # Histograms are mostly zeros.
            self.terms[count], self.factors[count] = <double*>&self.features[j, 0], -2 * self.features[j, i]
            count += self.features[j, i] != 0
        for j in range(n):
            row[j] = norm + norms[j]
        add_rows(row, self.terms, &self.factors[0], count, n)
        for j in range(n):
            row[j] = exp_negative(-gamma * max(row[j], 0.0))
        row[i] = 1 + RIDGE

    cdef inline bint load_row(self, Py_ssize_t i) noexcept nogil:
        """Keep variable i's kernel row. Return whether there was memory for it."""
        if self.kernel_rows[i] == NULL:
            self.kernel_rows[i] = <double*>malloc(self.n * sizeof(double))
            if self.kernel_rows[i] == NULL:
                return False
            compute_row(self, i, self.kernel_rows[i])
            self.moved[self.n_moved] = i
            self.n_moved += 1
        return True

    cdef inline void sum_afresh(self) noexcept nogil:
        cdef Py_ssize_t i
        self.Ka[:] = 0
        self.mass_when_summed = 0
        for i in range(self.n):
            self.summed_a[i] = self.a[i]
            if self.a[i] != 0:
                compute_row(self, i, &self.spare[0])
                add_scaled(&self.Ka[0], &self.spare[0], self.a[i], self.n)
                self.mass_when_summed += fabs(self.a[i])

    cdef inline void sum_changes(self) noexcept nogil:
        """Bring Ka up to date, and drop the kernel rows of variables that are no longer free."""
        cdef Py_ssize_t k, i, kept = 0
        for k in range(self.n_moved):
            i = self.moved[k]
            self.terms[k], self.factors[k] = self.kernel_rows[i], self.a[i] - self.summed_a[i]
            self.summed_a[i] = self.a[i]
        add_rows(&self.Ka[0], self.terms, &self.factors[0], self.n_moved, self.n)
        for k in range(self.n_moved):
            i = self.moved[k]
            if self.side[i] == 0:
                self.moved[kept] = i
                kept += 1
            else:
                free(self.kernel_rows[i])
                self.kernel_rows[i] = NULL
        self.n_moved = kept

    cdef inline void enter(self, Py_ssize_t i, double pull) noexcept nogil:
        cdef Py_ssize_t k, m = self.factor.size
        for k in range(m):
            self.spare[k] = self.kernel_rows[i][self.free[k]]
        cholesky.append(&self.factor, &self.spare[0], 1 + RIDGE, RIDGE, 1, pull)
        self.free[m], self.side[i] = i, 0

    cdef inline void gather(self, Py_ssize_t k, Py_ssize_t slot) noexcept nogil:
        """Copy the k-th free variable's kernel values at the watched ones into a row of the block."""
        cdef Py_ssize_t w
        cdef double* source = self.kernel_rows[self.free[k]]
        cdef double* row = &self.block[slot, 0]
        for w in range(self.n_watched):
            row[w] = source[self.watched[w]]
        self.block_rows[k] = row

    cdef inline Py_ssize_t watch(self, Py_ssize_t i, double slack, double level) noexcept nogil:
        cdef Py_ssize_t w = self.n_watched
        self.watched[w], self.watched_side[w], self.watched_slack[w] = i, self.side[i], slack
        self.pull[w] = level * self.y[i] - self.p[i]
        self.n_watched += 1
        return w

    cdef inline void begin_stage(self, double level) noexcept nogil:
        cdef Py_ssize_t i, k
        cdef double slack
        for i in range(self.n):
            slack = self.side[i] * (self.Ka[i] + self.b - self.p[i])
            self.slack[i] = self.spare[i] = slack if self.side[i] != 0 else INFINITY
        cdef double limit = kth_smallest(&self.spare[0], self.n, self.n_candidates - 1)
        self.n_watched = 0
        for i in range(self.n):
            slack = self.slack[i]
            if slack <= limit and self.side[i] != 0 and self.n_watched < self.n_candidates:
                if slack < self.nudge * level:
                    # Each gets a slack of its own: variables that come free at one point can cycle.
                    self.jitter = fmod(self.jitter + GOLDEN, 1)
                    slack = (0.5 + self.jitter) * max(-slack, self.nudge * level)
                    self.p[i] += (self.slack[i] - slack) * self.side[i]
                self.watch(i, slack, level)
        for k in range(self.factor.size):
            i = self.free[k]
            self.p[i] = self.Ka[i] + self.b  # takes up any rounding error
            self.factor.second[k] = level * self.y[i] - self.p[i]
            self.gather(k, k)
        cholesky.solve_transposed(&self.factor, self.factor.second)

    cdef inline double aim(self) noexcept nogil:
        """Find how the free variables and the watched gradients move. Return how b does."""
        cdef Py_ssize_t k, m = self.factor.size
        cdef double* ones = self.factor.first
        cdef double* pulls = self.factor.second
        cdef double rate = dot(ones, pulls, m) / dot(ones, ones, m)
        for k in range(m):
            self.direction[k] = pulls[k] - rate * ones[k] if m > 1 else 0
        cholesky.solve(&self.factor, &self.direction[0])
        for k in range(self.n_watched):
            self.drift[k] = rate - self.pull[k]
        add_rows(&self.drift[0], self.block_rows, &self.direction[0], m, self.n_watched)
        return rate

    cdef inline double run_stage(self, double level) noexcept nogil:
        """Move p towards level * y. Return the share of the way that is left, or -1 for no memory."""
        cdef Py_ssize_t i, k, w, step, leaving, entering, just_left = -1, first_slot = self.factor.size
        cdef double left = 1, length, rate, speed, room
        for step in range(self.most_steps):
            rate = self.aim()
            length, leaving, entering = left, -1, -1
            for k in range(self.factor.size):
                i, speed = self.free[k], fabs(self.direction[k])
                room = self.upper[i] - self.a[i] if self.direction[k] > 0 else self.a[i] - self.lower[i]
                if max(room, 0.0) < length * speed:
                    length, leaving = max(room, 0.0) / speed, k
            for w in range(self.n_watched):
                speed, room = -self.watched_side[w] * self.drift[w], max(self.watched_slack[w], 0.0)
                if room < length * speed and (w != just_left or room > 0):
                    length, leaving, entering = room / speed, -1, w
            for k in range(self.factor.size):
                self.a[self.free[k]] += length * self.direction[k]
            for w in range(self.n_watched):
                self.watched_slack[w] += length * self.watched_side[w] * self.drift[w]
            self.b += length * rate
            left -= length
            if entering >= 0:
                i, self.watched_side[entering] = self.watched[entering], 0
                if not self.load_row(i):
                    return -1
                self.enter(i, self.pull[entering])
                self.gather(self.factor.size - 1, first_slot + step)
                just_left = -1
            elif leaving >= 0:
                just_left = self.leave(leaving, level)
            else:
                return 0
        return left

    cdef inline Py_ssize_t leave(self, Py_ssize_t k, double level) noexcept nogil:
        cdef Py_ssize_t i = self.free[k], later = self.factor.size - k - 1
        self.side[i] = -1 if self.direction[k] > 0 else 1
        self.a[i] = self.upper[i] if self.direction[k] > 0 else self.lower[i]
        cholesky.remove(&self.factor, k, &self.spare[0])
        memmove(&self.free[k], &self.free[k] + 1, later * sizeof(Py_ssize_t))
        memmove(self.block_rows + k, self.block_rows + k + 1, later * sizeof(double*))
        cdef Py_ssize_t w = self.watch(i, 0, level)
        for k in range(self.factor.size):
            self.block_rows[k][w] = self.kernel_rows[i][self.free[k]]
        return w

    cdef inline bint in_order(self, double level) noexcept nogil:
        cdef Py_ssize_t i
        cdef double mass = 0, worst = 0, g
        for i in range(self.n):
            mass += fabs(self.a[i])
        if 100 * mass < self.mass_when_summed:
            self.sum_afresh()  # the rounding error of larger terms would now matter
        for i in range(self.n):
            g = self.Ka[i] + self.b - level * self.y[i]
            worst = max(worst, -self.side[i] * g if self.side[i] != 0 else fabs(g))
        return worst <= 1e-13 * (mass + level)

    def advance(self, double C):
        """Return y * alpha at C, and the decision values without the intercept."""
        cdef double level = 1 / C
        cdef Py_ssize_t stages = 0, effort = 1, patience = 100 + self.n // 4
        cdef int status = 0
        while status == 0:
            self.resize(effort)
            with nogil:
                # Stages go on here until one needs more room.
                while status == 0 and self.factor.size + self.most_steps <= self.block.shape[0]:
                    take_stage(self, level, &status)
                    stages += 1
                    if stages % patience == 0:
                        effort *= 2
                        break
            if effort > 256:
                raise RuntimeError(f"The SVM path did not settle at C = {C:g}.")
        if status < 0:
            raise MemoryError
        return np.asarray(self.a) * C, np.asarray(self.Ka) * C


cdef simd_void compute_row(Path path, Py_ssize_t i, double* row) noexcept nogil:
    path.kernel_row(i, row)


cdef simd_void first_sum(Path path) noexcept nogil:
    path.sum_afresh()


cdef simd_void take_stage(Path path, double level, int* status) noexcept nogil:
    """Set status to 1 if the solution at this level is reached, and to -1 if memory ran out."""
    cdef Py_ssize_t i
    path.begin_stage(level)
    cdef double left = path.run_stage(level)
    if left < 0:
        status[0] = -1
        return
    for i in range(path.n):
        path.p[i] = level * path.y[i] + left * (path.p[i] - level * path.y[i])
    path.nudge = 1e-9 if left > 1 - 1e-12 else 0  # a stage that got nowhere met a tie
    path.sum_changes()
    status[0] = left == 0 and path.in_order(level)
