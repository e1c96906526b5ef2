"""Find features that would flatter a score: ids, and copies of the target."""

import re
from collections.abc import Sequence

import numpy as np

from xmodes.core.threads import blocks

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|index|row|unnamed: \d+|(subject|subj|participant|patient|sample|row|record)"
    r"[ _.-]?(id|no|nr|number)?)|.*[a-z]I[Dd]"
)
LEAST_ROWS = 8  # with fewer, chance alone makes such patterns


def row_ids(names: Sequence[str], X: np.ndarray) -> np.ndarray:
    """Mark the columns of whole numbers that are named like an id, or that count the rows."""
    found = np.zeros(X.shape[1], dtype=bool)
    for index in np.flatnonzero(((np.rint(X) == X) | np.isnan(X)).all(axis=0)).tolist():
        values = X[~np.isnan(X[:, index]), index]
        steps = np.diff(np.sort(values))
        # Rows may have been taken out, or shuffled, since they were counted.
        even = len(values) >= LEAST_ROWS and steps.min() > 0 and (steps == steps.min()).mean() >= 0.75
        rising = len(values) >= 2 * LEAST_ROWS and (np.diff(values) > 0).all()
        found[index] = even or rising or bool(steps.any() and ID_NAME.fullmatch(names[index]))
    return found


def copies_of_target(X: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Mark columns that are the target in other units, rank rows as it does, or are blank for one class."""
    order = np.argsort(truth)
    parts = blocks(X.shape[1], max(1, 1_000_000 // len(X)))
    return np.concatenate(
        [np.zeros(0, dtype=bool), *(_copies(X[order, part], truth[order]) for part in parts)]
    )


def one_sided(X: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Mark columns that one of two classes never varies in, such as visits that only patients repeat."""
    found = np.zeros(X.shape[1], dtype=bool)
    levels = np.unique(truth)
    for level in levels if len(levels) == 2 else ():
        own = truth == level
        same = X[own.argmax()] == X
        differing = (~same & ~np.isnan(X))[~own].mean(axis=0)
        found |= same[own].all(axis=0) & (differing > 0.5) & (own.sum() >= 2 * LEAST_ROWS)
    return found


def _copies(X: np.ndarray, rising: np.ndarray) -> np.ndarray:
    known = ~np.isnan(X)
    count = known.sum(axis=0)

    def centred(values: np.ndarray) -> np.ndarray:
        return np.where(known, values - values.sum(axis=0, where=known) / np.maximum(count, 1), 0)

    x, y = centred(X), centred(np.broadcast_to(rising[:, None], X.shape))
    linear = (x * y).sum(axis=0) ** 2 > (1 - 2e-5) * (x * x).sum(axis=0) * (y * y).sum(axis=0)
    found = (linear & (count >= LEAST_ROWS)) | (rising[:, None] == X).all(axis=0)

    rises = np.sign(np.diff(rising))
    if rises.sum() >= 2 * LEAST_ROWS:
        found |= np.abs(rises @ np.sign(np.diff(X, axis=0))) == rises.sum()
    low = rising == rising[0]
    if rises.sum() == 1 and min(low.sum(), (~low).sum()) >= LEAST_ROWS:
        found |= np.abs(known[low].mean(axis=0) - known[~low].mean(axis=0)) == 1
    return found
