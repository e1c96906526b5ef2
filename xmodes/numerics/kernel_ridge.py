"""Kernel ridge regression on the weak reductions."""

from typing import Self

import numpy as np
from scipy.linalg import solve_triangular
from sklearn.base import BaseEstimator

from xmodes.core import weighted_distances
from xmodes.numerics.linear import TunedRidge
from xmodes.numerics.reductions import WeakReductions

# Distances are in standard deviations, so the kernel falls gently across the data.
LENGTH = 3.0
# With more training rows than this, the fit is spanned by a sample of them (Nyström's method).
MOST_LANDMARKS = 500


class ReducedKernelRidge(BaseEstimator):
    """Ridge regression with the kernel exp(−d / 3), where d is Eq. 4 over the u_j with the weights w_φ."""

    def __init__(self, group_size: int = 1) -> None:
        self.group_size = group_size

    def fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Self:
        self.reductions_ = WeakReductions(self.group_size).fit(X - X.mean(axis=0), y - y.mean())
        u = self.reductions_.transform(X)
        self.landmarks_ = u[np.sort(np.random.default_rng(0).permutation(len(u))[:MOST_LANDMARKS])]
        kernel = self._kernel(u)
        inner = kernel if len(u) <= MOST_LANDMARKS else self._kernel(self.landmarks_)
        lower = np.linalg.cholesky(inner + 1e-8 * np.eye(len(inner)))
        ridge = TunedRidge().fit(solve_triangular(lower, kernel.T, lower=True).T, y, groups)
        self.coef_, self.intercept_ = solve_triangular(lower.T, ridge.coef_), ridge.intercept_
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._kernel(self.reductions_.transform(X)) @ self.coef_ + self.intercept_

    def _kernel(self, u: np.ndarray) -> np.ndarray:
        return np.exp(np.sqrt(weighted_distances(u, self.landmarks_, self.reductions_.weights_, 1)) / -LENGTH)
