"""Standardise columns."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from xmodes.core.threads import blocks

# Values are cut off this many standard deviations out, so that their squares stay finite.
FARTHEST = 1e15


class Standardiser(BaseEstimator):
    """Centre and scale the values that are present.

    Unlike scikit-learn's scaler it maps a constant column to 0 in new rows too, so that the column's
    units cannot matter, and it makes no copy of the matrix but its result.
    """

    def fit(self, X: np.ndarray) -> Self:
        self.mean_, self.scale_ = np.empty((2, X.shape[1]))
        for columns in blocks(X.shape[1], 1 + 2**18 // len(X)):
            block = np.array(X[:, columns], float, order="F")
            missing = np.isnan(block)
            count = np.maximum(len(X) - missing.sum(axis=0), 1)
            block[missing] = 0
            self.mean_[columns] = block.sum(axis=0) / count
            block -= self.mean_[columns]
            block[missing] = 0
            self.scale_[columns] = np.sqrt(np.einsum("ij,ij->j", block, block) / count)
        # Spread at the level of rounding is none.
        self.scale_[self.scale_ <= 1e-14 * np.abs(self.mean_)] = 0
        return self

    def transform(self, X: np.ndarray, keep_missing: bool = False) -> np.ndarray:
        scaled = np.subtract(X, self.mean_, dtype=float, order="C")
        scaled /= np.where(self.scale_ > 0, self.scale_, np.inf)
        np.clip(scaled, -FARTHEST, FARTHEST, out=scaled)
        if not keep_missing:
            scaled[np.isnan(scaled)] = 0
        return scaled
