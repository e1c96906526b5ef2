"""Which training rows are held out together while a regressor tunes itself."""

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
    n = len(X)
    first: dict[bytes, int] = {}
    twins = np.array([first.setdefault(sha1(row).digest(), i) for i, row in enumerate(X)])
    links = [twins]
    if groups is not None:
        labels = np.asarray(groups, str)
        if labels.shape != (n,):
            raise InputError(f"groups must hold one label for each of the {n} rows, not {labels.shape}.")
        _, leaders, inverse = np.unique(labels, return_index=True, return_inverse=True)
        links.append(leaders[inverse])
    while links:
        edges = np.tile(np.arange(n), len(links)), np.concatenate(links)
        count, numbers = connected_components(coo_array((np.ones(n * len(links)), edges), shape=(n, n)))
        if count > 1:
            return numbers
        links.pop()
    return np.arange(n)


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
