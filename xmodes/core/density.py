"""Signed Gaussian density and mode seeking (Liu et al. 2021, Eq. 8-16).

In 2-D the points are binned on a grid, unless `exact` is set; that is within 1e-3 of the peak.
Other dimensions always sum over every point.
"""

import numpy as np
from numpy.typing import ArrayLike

from xmodes.core import _density
from xmodes.core.arrays import as_points, as_positive, as_weights
from xmodes.core.threads import blocks, thread_map

_HALF_GRID = 100  # bandwidths on each side of the median; points beyond are summed one by one
_REACH = 6.0  # bandwidths beyond which those points are skipped
_PAIRS_A_BLOCK = 5_000_000
_FEWEST_A_BLOCK = 16  # places, to share each pass over the points


class _Density:
    """The points in bandwidths from an origin, as a compiled field."""

    def __init__(self, points: ArrayLike, weights: ArrayLike, bandwidth: float, exact: bool) -> None:
        places = as_points(points, "points")
        count, self.dimensions = places.shape
        self.bandwidth = as_positive(bandwidth, "bandwidth")
        masses = as_weights(weights, count)
        if not count:
            raise ValueError("points must not be empty.")
        sample = np.sort(places[:: count // 1000 + 1], axis=0)
        self.origin = sample[len(sample) // 2]
        grid, reach = np.empty((0, 0)), 0.0
        if self.dimensions == 2 and not exact:
            # The grid ends near the bulk of the points, so that a stray one cannot blow it up.
            tail = len(sample) // 500
            low = np.maximum(sample[tail] - _REACH * bandwidth, self.origin - _HALF_GRID * bandwidth)
            high = np.minimum(sample[-1 - tail] + _REACH * bandwidth, self.origin + _HALF_GRID * bandwidth)
            grid, self.origin, binned = _density.smooth_grid(places, masses, low, high, bandwidth)
            listed = np.flatnonzero(~binned)
            listed = listed[np.argsort(places[listed, 0], kind="stable")]
            places, masses, reach = places[listed], masses[listed], _REACH
        columns = np.subtract(places.T, self.origin[:, None], order="C") / bandwidth
        self.field = _density.Field(grid, columns, masses, reach)
        self.cost = len(masses) + 50  # of one evaluation, in pairs of points

    def scaled(self, places: ArrayLike, name: str) -> np.ndarray:
        return (as_points(places, name, self.dimensions) - self.origin) / self.bandwidth

    def blocks(self, count: int, evaluations: int = 1) -> list[slice]:
        return blocks(count, _PAIRS_A_BLOCK // (self.cost * max(evaluations, 1)) + _FEWEST_A_BLOCK)


def signed_kde(
    points: ArrayLike, weights: ArrayLike, queries: ArrayLike, bandwidth: float, exact: bool = False
) -> np.ndarray:
    """Return, at each query, the sum over the points of weight times normal density.

    Parameters
    ----------
    points : shape (n, d)
    weights : shape (n,), of either sign.
    queries : shape (m, d)
    bandwidth : the normal's standard deviation, in the points' units.
    exact : sum over every point in 2-D too.
    """
    density = _Density(points, weights, bandwidth, exact)
    places = density.scaled(queries, "queries")
    values = np.empty(len(places))
    thread_map(lambda part: density.field.evaluate(places[part], values[part]), density.blocks(len(places)))
    return values / (np.sqrt(2 * np.pi) * bandwidth) ** density.dimensions


def seek_modes(
    points: ArrayLike,
    weights: ArrayLike,
    seeds: ArrayLike,
    bandwidth: float,
    n_iter: int = 30,
    exact: bool = False,
) -> np.ndarray:
    """Return the seeds, shape (m, d), after `n_iter` steps of `mean_shift_step`."""
    density = _Density(points, weights, bandwidth, exact)
    start = density.scaled(seeds, "seeds")
    places = start.copy()
    thread_map(lambda part: density.field.climb(places[part], n_iter), density.blocks(len(places), n_iter))
    return np.asarray(seeds, dtype=float) + (places - start) * bandwidth


def mean_shift_step(
    points: ArrayLike, weights: ArrayLike, seeds: ArrayLike, bandwidth: float, exact: bool = False
) -> np.ndarray:
    """Return the seeds, shape (m, d), moved by Eq. 16.

    The shift is capped at one bandwidth, then halved until the density's absolute value grows with
    its sign unchanged. A seed that cannot gain stays.
    """
    return seek_modes(points, weights, seeds, bandwidth, n_iter=1, exact=exact)
