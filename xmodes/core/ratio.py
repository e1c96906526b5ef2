"""Discriminative mode seeking on a density ratio, after Doersch et al. (2013)."""

import numpy as np
from numpy.typing import ArrayLike

from xmodes.core import _ratio
from xmodes.core.arrays import as_points, as_positive, as_weights


def seek_ratio_modes(
    points: ArrayLike, weights: ArrayLike, seeds: ArrayLike, radius: float, n_iter: int = 30
) -> np.ndarray:
    """Move the seeds to where the positive weights are densest relative to the negative ones.

    The kernel is max(b - distance², 0). At each place b is set so that the negative mass under the
    kernel is a constant: the mass that a kernel of this `radius` holds around a typical negative point.
    """
    places = as_points(points, "points")
    masses = as_weights(weights, len(places))
    if not masses.min(initial=0) < 0 < masses.max(initial=0):
        raise ValueError("weights must hold both signs.")
    order = np.argsort(places[:, 0], kind="stable")
    origin = places[order[len(order) // 2]]
    places, masses = (places[order] - origin) / as_positive(radius, "radius"), masses[order]
    own, other = masses > 0, masses < 0

    typical = places[other][:: other.sum() // 25 + 1]
    kernels = (np.maximum(1 - ((places[other] - place) ** 2).sum(axis=1), 0) for place in typical)
    wanted = np.median([kernel @ -masses[other] for kernel in kernels])

    moved = (as_points(seeds, "seeds", places.shape[1]) - origin) / radius
    above, below = (_ratio.Cloud(places[side].T.copy(), np.abs(masses[side])) for side in (own, other))
    _ratio.climb(moved, above, below, wanted, n_iter)
    return origin + moved * radius
