"""Cut a target into slices."""

from collections.abc import Sequence

import numpy as np

from xmodes.errors import InputError


def even_slices(y: np.ndarray, count: int) -> np.ndarray:
    """Number each row's slice, from the lowest y up: at most `count` slices, and ties in one.

    >>> even_slices(np.array([5, 1, 2, 2, 3, 4, 6]), 3)
    array([2, 0, 0, 0, 1, 1, 2])
    """
    _, value, ties = np.unique(y, return_inverse=True, return_counts=True)
    if len(ties) <= count and len(ties) <= max(2, len(y) // 2):
        return value
    count = min(count, max(2, len(y) // 2))
    ends: list[int] = []
    reached, end = ties.cumsum(), 0
    for left in range(count, 1, -1):
        wanted = end + max(len(y) // count, (len(y) - end) // left)
        last = min(int(np.searchsorted(reached, wanted)), len(ties) - 2)
        # A single row is no slice.
        if reached[last] == end or (ends and reached[last] == len(y) - 1):
            break
        end = reached[last]
        ends.append(last)
    return np.searchsorted(ends, value)


def given_slices(y: np.ndarray, sizes: Sequence[int]) -> np.ndarray:
    """Number each row's slice, where the slices hold `sizes` rows from the lowest y up."""
    counts = np.asarray(sizes)
    if counts.ndim != 1 or counts.dtype.kind not in "iu" or (counts < 1).any() or counts.sum() != len(y):
        raise InputError(
            f"slice_sizes must be positive whole numbers that sum to the {len(y)} training rows."
        )
    # A tie across a border joins the lower slice.
    slices = np.searchsorted(np.sort(y)[counts.cumsum() - 1], y)
    return np.unique(slices, return_inverse=True)[1]
