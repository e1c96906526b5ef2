"""Principal axes, and ridge regression that is tuned in closed form."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from xmodes.numerics.holdout import first_best

# Penalties tried, as shares of the largest squared singular value. The largest comes first and wins ties.
PENALTIES = np.logspace(2, -10, 49)


def principal_axes(X: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the thin SVD (U, s, Vᵀ) without its null directions, from the smaller Gram matrix."""
    if X.shape[0] > X.shape[1]:
        V, s, Ut = principal_axes(X.T, most)
        return Ut.T, s, V.T
    squares, vectors = np.linalg.eigh(X @ X.T)
    kept = np.flatnonzero(squares > 1e-13 * squares.max(initial=1e-9))[::-1][:most]
    U, s = vectors[:, kept], np.sqrt(squares[kept])
    return U, s, (U / s).T @ X


def held_out_residuals(
    U: np.ndarray, s: np.ndarray, y: np.ndarray, groups: np.ndarray, alphas: np.ndarray
) -> np.ndarray:
    """Return (samples, alphas): ridge's residual for each row, had its group been left out.

    U and s are from the centred features. With the hat matrix H, a group's residuals r become (I − H)⁻¹ r.
    """
    basis = np.column_stack([np.full(len(y), len(y) ** -0.5), U])
    shrinkage = np.column_stack([np.ones(len(alphas)), s**2 / (s**2 + alphas[:, None])])
    residuals = y[:, None] - basis @ (shrinkage * (y @ basis)).T
    sizes = np.bincount(groups)
    alone = (sizes[groups] == 1) & (len(y) > 1)
    residuals[alone] /= 1 - basis[alone] ** 2 @ shrinkage.T
    for group in np.flatnonzero((sizes > 1) & (sizes < len(y))):
        rows = np.flatnonzero(groups == group)
        # In the span of the group's rows, the system is no larger than the number of axes.
        Q, R = np.linalg.qr(basis[rows])
        inside = (Q.T @ residuals[rows]).T[..., None]
        solved = np.linalg.solve(np.eye(len(R)) - (R * shrinkage[:, None]) @ R.T, inside)
        residuals[rows] += Q @ (solved - inside)[..., 0].T
    return residuals


class TunedRidge(BaseEstimator):
    """Ridge regression whose penalty, unless given, has the least error with each group left out.

    Attributes
    ----------
    alpha_, coef_, intercept_
    residuals_ : (samples,), each with its group left out.
    """

    def __init__(self, alpha: float | None = None) -> None:
        self.alpha = alpha

    def fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Self:
        centre = X.mean(axis=0)
        U, s, Vt = principal_axes(X - centre)
        alphas = PENALTIES * s.max(initial=1e-6) ** 2 if self.alpha is None else np.array([self.alpha])
        residuals = held_out_residuals(U, s, y, groups, alphas)
        best = first_best((residuals**2).mean(axis=0))
        self.alpha_, self.residuals_ = float(alphas[best]), residuals[:, best].copy()
        self.coef_ = (s / (s**2 + self.alpha_) * (y @ U)) @ Vt
        self.intercept_ = float(y.mean() - centre @ self.coef_)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.coef_ + self.intercept_
