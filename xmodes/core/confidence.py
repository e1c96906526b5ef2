"""The conditional confidence of Kim et al. (2016), section 2.2."""

import numpy as np
from numpy.typing import ArrayLike

from xmodes.core._confidence import fill_densities
from xmodes.core.distances import broadcast_weights
from xmodes.core.threads import blocks, thread_map


def conditional_density(
    values: ArrayLike, slopes: ArrayLike, noise: ArrayLike, weights: ArrayLike
) -> np.ndarray:
    """Return each covariate's density given what the other covariates say of the target.

    Covariate j is modelled as u_j ~ N(slope_j · y, noise_j), so it guesses ŷ_j = u_j / slope_j.
    The result is the weighted mean over i ≠ j of f(u_j | ŷ_i). It takes time linear in p: exact
    up to 96 covariates, and beyond that with the guesses in 96 bins.

    Parameters
    ----------
    values : (n, p), the u_j. NaN is missing.
    slopes : (p,). A covariate whose slope is 0 makes no guess.
    noise : (p,), positive variances.
    weights : the guesses' weights, (p,) or (n, p).

    Returns
    -------
    (n, p), with NaN where the covariate is missing or no other makes a guess.
    """
    u, slope, variance = (np.ascontiguousarray(array, float) for array in (values, slopes, noise))
    if u.ndim != 2 or not u.shape[1:] == slope.shape == variance.shape:
        raise ValueError(f"values {u.shape} needs a slope and a noise for each column.")
    if not ((variance > 0).all() and np.isfinite(slope).all()):
        raise ValueError("noise must be positive, and slopes finite.")
    votes = broadcast_weights("weights", weights, u.shape)
    densities = np.empty(u.shape)

    def fill(rows: slice) -> None:
        fill_densities(u[rows], slope, variance, np.ascontiguousarray(votes[rows]), densities[rows])

    thread_map(fill, blocks(len(u), 1 + 2**16 // (1 + u.shape[1])))
    return densities
