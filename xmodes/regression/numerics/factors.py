"""A factor model that finds a sample's corrupt covariates and fills them in from the rest."""

from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator

from xmodes.regression.numerics.linear import principal_axes


class RobustFactors(BaseEstimator):
    def __init__(self, rank: int | None = None, group_size: int = 1) -> None:
        self.rank = rank
        self.group_size = group_size

    def fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Self:
        X = np.nan_to_num(X)
        U, s, Vt = principal_axes(X, self.rank or min(10, min(X.shape) // 3))
        self.loadings_ = Vt.T * s / np.sqrt(len(X))
        self.noise_ = 1.5 * ((X - (U * s) @ Vt) ** 2).mean(axis=0) + 1e-8
        return self

    def repair(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        present, X, W = ~np.isnan(X), np.nan_to_num(X), self.loadings_
        fitted = np.zeros_like(X)
        for extra in (1, 0.3, 0.1, 0.01, 0):
            noise = self.noise_ + extra
            score = ((X - fitted) ** 2 / noise).reshape(len(X), -1, self.group_size).mean(axis=2)
            trust = expit(8 - score / 2).repeat(self.group_size, axis=1) * present
            for i, weights in enumerate(trust / noise):
                fitted[i] = W @ np.linalg.solve(
                    np.eye(W.shape[1]) + (W.T * weights) @ W, (weights * X[i]) @ W
                )
        return fitted + trust * (X - fitted), trust.reshape(len(X), -1, self.group_size).max(axis=2)
