"""Which rows are held out together, and the folds on which a regressor tunes itself."""

from hashlib import sha1

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from xmodes.errors import InputError

Folds = list[tuple[np.ndarray, np.ndarray]]


def related_rows(X: np.ndarray, groups: ArrayLike | None = None) -> np.ndarray:
    """Number the rows so that identical ones, and those with the same label in `groups`, share a number.

    If that would join all of them, the labels are ignored, and then the repeats: tuning needs two sets.
    """
    links = [twin_rows(X)]
    if groups is not None:
        labels = np.asarray(groups, str)
        if labels.shape != (len(X),):
            raise InputError(f"groups must hold one label for each of the {len(X)} rows, not {labels.shape}.")
        links.append(np.unique(labels, return_inverse=True)[1])
    while links:
        if (numbers := join(*links)).any():
            return numbers
        links.pop()
    return np.arange(len(X))


def twin_rows(X: np.ndarray) -> np.ndarray:
    """Number the distinct rows, in the order in which they first appear."""
    numbers: dict[bytes, int] = {}
    # Adding 0.0 turns -0.0 into 0.0.
    return np.array([numbers.setdefault(sha1(row.ravel() + 0.0).digest(), len(numbers)) for row in X])


def join(*groupings: np.ndarray) -> np.ndarray:
    """Number the sets of rows that are linked, however indirectly, by sharing a group's number."""
    n = len(groupings[0])
    firsts = np.concatenate([np.unique(groups, return_index=True)[1][groups] for groups in groupings])
    links = coo_array((np.ones(len(firsts)), (np.tile(np.arange(n), len(groupings)), firsts)), shape=(n, n))
    return connected_components(links, directed=False)[1]


def inner_folds(y: np.ndarray, groups: np.ndarray, count: int = 5) -> Folds:
    """Return (training rows, held-out rows) for folds of whole groups that each span the range of y."""
    means = np.bincount(groups, y) / np.bincount(groups)
    # Rounded, so that ties stay ties in any units.
    ranks = means.round(9).argsort(kind="stable").argsort()
    fold = ranks[groups] % count
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]


def first_best(errors: np.ndarray) -> int:
    """Return the first of the least errors, so that rounding does not choose among equals."""
    return int(np.argmax(errors <= errors.min() * (1 + 1e-6) + 1e-18))
