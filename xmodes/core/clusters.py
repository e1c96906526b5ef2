"""Clustering in few dimensions. Unlike scikit-learn's, it holds no GIL, so folds run side by side."""

import numpy as np
from numpy.typing import ArrayLike

from xmodes.core import _clusters
from xmodes.core.arrays import as_points, as_weights

_MOST_ROUNDS = 100
_TOLERANCE = 1e-3  # a round that lowers the cost by a smaller share is the last


def nearest_centre(points: ArrayLike, centres: ArrayLike) -> np.ndarray:
    """Return the index of each point's nearest centre."""
    known = as_points(centres, "centres")
    return _clusters.nearest(as_points(points, "points", known.shape[1]).T.copy(), known)


def kmeans(points: ArrayLike, weights: ArrayLike, count: int, rng: np.random.Generator) -> np.ndarray:
    """Return at most `count` distinct centres, the heaviest first, by k-means++ and Lloyd's rounds."""
    columns = as_points(points, "points").T.copy()
    masses = as_weights(weights, columns.shape[1])
    if count < 1 or (masses < 0).any() or not masses.any():
        raise ValueError("k-means needs a count of 1 or more, and weights that are >= 0 and not all 0.")
    count = min(count, len(masses))
    chances = rng.random((count, 2 + int(np.log(count))))
    centres, mass = _clusters.kmeans(columns, masses, chances, _MOST_ROUNDS, _TOLERANCE)
    return centres[np.argsort(-mass, kind="stable")[: np.count_nonzero(mass)]]


def merge_within(points: ArrayLike, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the points where most gather, more than `radius` apart, and how many each stands for."""
    places = as_points(points, "points")
    sizes: np.ndarray = np.ones(len(places))
    # The tight pass finds the crowds, so that in the wide one they lead, and stragglers join them.
    for reach in (radius / 8, radius):
        groups = _clusters.group_within(places.T.copy(), reach)
        leaders, sizes = np.unique(groups, return_index=True)[1], np.bincount(groups, sizes)
        order = np.argsort(-sizes, kind="stable")
        places, sizes = places[leaders[order]], sizes[order]
    return places, sizes
