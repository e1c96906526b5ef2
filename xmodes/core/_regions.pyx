"""Connected regions of a picture, for the cluster test."""

import numpy as np

from libc.math cimport fabs


cdef float flood(
    const float* values, float threshold, Py_ssize_t width, Py_ssize_t n, unsigned char* waiting,
    Py_ssize_t* members, Py_ssize_t start, Py_ssize_t* size,
) noexcept nogil:
    """Gather the region around `start` in `members`, and return its mass."""
    cdef Py_ssize_t done = 0, count = 1, here, there, k
    cdef Py_ssize_t steps[4]
    cdef float mass = 0
    steps[:] = [1, -1, width, -width]
    members[0], waiting[start] = start, False
    while done < count:
        here = members[done]
        done += 1
        mass += fabs(values[here]) - threshold
        for k in range(4):
            there = here + steps[k]
            if 0 <= there < n and waiting[there] and (values[there] > 0) == (values[start] > 0):
                members[count], waiting[there] = there, False
                count += 1
    size[0] = count
    return mass


def weigh(const float[:, ::1] pictures, Py_ssize_t width, float threshold, float[::1] first):
    """Return each picture's largest mass. Fill `first` with the mass of each pixel's region in picture 0."""
    cdef Py_ssize_t n = pictures.shape[1], number, i, k, size
    cdef float[::1] largest = np.zeros(pictures.shape[0], dtype=np.float32)
    cdef unsigned char[::1] marks = np.empty(n, dtype=np.uint8)
    cdef Py_ssize_t[::1] members = np.empty(n, dtype=np.intp)
    cdef unsigned char* waiting = &marks[0]
    cdef const float* values
    cdef float mass
    with nogil:
        for number in range(pictures.shape[0]):
            values = &pictures[number, 0]
            for i in range(n):
                waiting[i] = fabs(values[i]) > threshold
            for i in range(n):
                if waiting[i]:
                    mass = flood(values, threshold, width, n, waiting, &members[0], i, &size)
                    largest[number] = max(largest[number], mass)
                    if number == 0:
                        for k in range(size):
                            first[members[k]] = mass
    return np.asarray(largest)
