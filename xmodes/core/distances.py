"""Distances that weigh each covariate by its confidence, and kernel regression on them."""

import numpy as np
from numpy.typing import ArrayLike

from xmodes.core._distances import fill_distances, fill_means
from xmodes.core.threads import blocks, thread_map


def weighted_distances(
    A: ArrayLike, B: ArrayLike, w_a: ArrayLike, w_b: ArrayLike, noise: ArrayLike | None = None
) -> np.ndarray:
    """Return squared distances between rows: Eq. 4 of Kim et al. (2016), or Eq. 6 with `noise`.

    Parameters
    ----------
    A, B : (m, p) and (n, p). NaN is missing and has no weight.
    w_a, w_b : weights ≥ 0 that broadcast to the shapes of A and B.
    noise : each covariate's variance σ², as (p,) or one number. Distances may then be negative.

    Returns
    -------
    (m, n), with NaN where two rows have no weight in common.

    Examples
    --------
    >>> weighted_distances([[0, 0]], [[1, 3], [1, np.nan]], [[3, 1]], 1)
    array([[3., 1.]])
    """
    A, B = np.ascontiguousarray(A, float), np.ascontiguousarray(B, float)
    if A.ndim != 2 or B.ndim != 2 or A.shape[1] != B.shape[1]:
        raise ValueError(f"A and B must be matrices of equal width, not {A.shape} and {B.shape}.")
    if any(
        np.isinf(extreme.reduce(X, axis=None, initial=0)) for X in (A, B) for extreme in (np.fmin, np.fmax)
    ):
        raise ValueError("A and B must not hold infinite values. Use NaN for what is missing.")
    w_a, w_b = broadcast_weights("w_a", w_a, A.shape), broadcast_weights("w_b", w_b, B.shape)
    noise = broadcast_weights("noise", 0 if noise is None else noise, A.shape[1:])
    if not (A.size and B.size):
        return np.full((len(A), len(B)), np.nan)
    distances = np.empty((len(A), len(B)))
    fill_distances(A, B, w_a, w_b, np.ascontiguousarray(noise), distances)
    return distances


def kernel_means(distances: ArrayLike, y: ArrayLike, bandwidths: ArrayLike) -> np.ndarray:
    """Return Nadaraya–Watson estimates with a Gaussian kernel, for several bandwidths at once.

    Parameters
    ----------
    distances : (m, n), squared. A pair whose distance is NaN or infinite is left out.
    y : (n,)
    bandwidths : (k,), positive.

    Returns
    -------
    (m, k), with NaN for a row whose pairs are all left out.
    """
    squared, targets, widths = (np.ascontiguousarray(array, float) for array in (distances, y, bandwidths))
    if squared.ndim != 2 or squared.shape[1:] != targets.shape:
        raise ValueError(f"distances {squared.shape} needs a column for each of y {targets.shape}.")
    if not (widths > 0).all():
        raise ValueError("Bandwidths must be positive.")
    means = np.empty((len(squared), len(widths)))
    height = 1 + 2**22 // (1 + targets.size * widths.size)
    thread_map(
        lambda rows: fill_means(squared[rows], targets, widths, means[rows]), blocks(len(means), height)
    )
    return means


def broadcast_weights(name: str, weights: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """Check that `weights` are finite and not negative, and view them in `shape`."""
    array = np.require(weights, float, "A")
    if not 0 <= array.min(initial=0) <= array.max(initial=0) < np.inf:
        raise ValueError(f"{name} must be finite and not negative.")
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{name} has shape {array.shape}, which does not fit {shape}.") from None
