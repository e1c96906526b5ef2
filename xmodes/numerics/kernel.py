"""Nadaraya–Watson regression on weighted distances, a block of the distance matrix at a time."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from xmodes.core import kernel_means, weighted_distances
from xmodes.core.threads import blocks
from xmodes.numerics.holdout import first_best

# For columns of variance 1. The widest comes first and wins ties.
BANDWIDTHS = 2.0 ** np.arange(2, -9.1, -1 / 3)
BLOCK_CELLS = 2**22
# The bandwidth is judged on at most this many rows, so that the search is linear in their number.
MOST_JUDGES = 2000


class KernelRegression(BaseEstimator):
    """The Gaussian-kernel mean of y, on Eq. 4 of Kim et al. or, given `noise`, on their Eq. 6.

    Parameters
    ----------
    bandwidth : None chooses the one with the least error when each row's group is left out.

    Notes
    -----
    `weights` (columns,) count once in a distance. `confidence` (samples, columns) counts for both rows.
    """

    def __init__(self, bandwidth: float | None = None) -> None:
        self.bandwidth = bandwidth

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        groups: np.ndarray | None = None,
        *,
        weights: np.ndarray | float = 1.0,
        confidence: np.ndarray | float = 1.0,
        noise: np.ndarray | None = None,
    ) -> Self:
        self.X_, self.y_, self.weights_, self.confidence_, self.noise_ = X, y, weights, confidence, noise
        self.bandwidth_ = self.bandwidth or self._search(np.arange(len(y)) if groups is None else groups)
        return self

    def predict(self, X: np.ndarray, confidence: np.ndarray | float = 1.0) -> np.ndarray:
        return self.predict_each(X, np.array([self.bandwidth_]), confidence)[:, 0]

    def predict_each(
        self,
        X: np.ndarray,
        bandwidths: np.ndarray,
        confidence: np.ndarray | float = 1.0,
        groups: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> np.ndarray:
        """Return (samples, bandwidths). Given X's and the training rows' `groups`, none sees its own."""
        means = np.empty((len(X), len(bandwidths)))
        # Wide rows come a hundred or so at a time, or BLAS would wait for the training rows to be read.
        height = min(1 + BLOCK_CELLS // len(self.y_), 128 + 2**20 // (1 + X.shape[1]))
        for rows in blocks(len(X), height):
            weights = self.weights_ * (confidence[rows] if isinstance(confidence, np.ndarray) else confidence)
            distances = weighted_distances(X[rows], self.X_, weights, self.confidence_, self.noise_)
            if groups is not None:
                distances[groups[0][rows, None] == groups[1]] = np.nan
            means[rows] = kernel_means(distances, self.y_, bandwidths)
        # A row that shares nothing with the training rows gets their mean.
        return np.nan_to_num(means, copy=False, nan=self.y_.mean())

    def _search(self, groups: np.ndarray) -> float:
        judges: slice | np.ndarray = slice(None)
        if len(groups) > MOST_JUDGES:
            judges = np.random.default_rng(0).choice(len(groups), MOST_JUDGES, replace=False)
        confidence = self.confidence_[judges] if isinstance(self.confidence_, np.ndarray) else 1.0
        means = self.predict_each(self.X_[judges], BANDWIDTHS, confidence, (groups[judges], groups))
        return float(BANDWIDTHS[first_best(((means - self.y_[judges, None]) ** 2).mean(axis=0))])
