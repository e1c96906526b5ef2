"""Weak sufficient reductions (Kim et al. 2016, section 2): one number and one guess at y a covariate."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from xmodes.core.threads import blocks

# A covariate's ridge penalties, as multiples of the number of rows.
PENALTIES = np.logspace(1, -4, 11)
LEAST_NOISE = 1e-8


def minimum_variance_weights(variances: np.ndarray) -> np.ndarray:
    """Lemma 1: the convex weights that give independent, unbiased estimates the least variance."""
    precisions = 1 / variances
    return precisions / precisions.sum() if precisions.any() else np.full(len(variances), 1 / len(variances))


class WeakReductions(BaseEstimator):
    """Project each covariate on its regression direction, and fit the inverse model u_j ~ N(r_j y, 1 − r_j²).

    X and y must be centred.

    Attributes
    ----------
    directions_ : (covariates, group_size), scaled so that u_j has variance 1. A single column is its own u_j.
    slopes_ : the r_j, with r_j² less what chance would give.
    noise_ : 1 − r_j².
    weights_ : w_φ, Lemma 1's weights for the unbiased guesses ŷ_j = u_j / r_j.
    """

    def __init__(self, group_size: int = 1) -> None:
        self.group_size = group_size

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        covariates = X.reshape(len(X), -1, self.group_size)
        count = covariates.shape[1]
        self.directions_, self.slopes_ = np.empty((count, self.group_size)), np.empty(count)
        for block in blocks(count, 1 + 2**18 // (len(X) * self.group_size)):
            self.directions_[block], self.slopes_[block] = _fit_block(covariates[:, block], y)
        self.noise_ = np.maximum(1 - self.slopes_**2, LEAST_NOISE)
        with np.errstate(divide="ignore"):
            self.weights_ = minimum_variance_weights(self.noise_ / self.slopes_**2)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Return the u_j, (samples, covariates), with NaN where all of a covariate's columns are missing."""
        if self.group_size == 1:
            return X
        covariates = X.reshape(len(X), -1, self.group_size)
        missing = np.isnan(covariates)
        u = np.einsum("njg,jg->nj", np.where(missing, 0, covariates), self.directions_)
        return np.where(missing.all(axis=2), np.nan, u)


def _fit_block(covariates: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return directions and slopes for (samples, covariates, columns), each from the rows that have it."""
    missing = np.isnan(covariates)
    present = ~missing.all(axis=2)
    x = np.where(missing, 0, covariates)
    n = np.maximum(present.sum(axis=0), 1)
    total = y**2 @ present - (y @ present) ** 2 / n
    moments = np.tensordot(y, x, 1)
    if x.shape[2] == 1:
        directions, freedom = np.ones_like(moments), np.ones(len(n))
        squares = np.einsum("njg,njg->j", x, x)
    else:
        directions, freedom = _ridge_directions(x, moments, total, n)
        squares = n
    r = (directions * moments).sum(axis=1) / np.sqrt(np.maximum(squares * total, 1e-9))
    adjusted = 1 - (1 - r**2) * (n - 1) / np.maximum(n - 1 - freedom, 1e-9)
    return directions, np.sign(r) * np.sqrt(adjusted.clip(0, 1)) * (n - 1 > freedom)


def _ridge_directions(
    x: np.ndarray, moments: np.ndarray, total: np.ndarray, n: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each covariate's ridge direction and degrees of freedom, by generalised cross-validation."""
    stacked = np.ascontiguousarray(x.transpose(1, 2, 0))
    squares, axes = np.linalg.eigh(stacked @ stacked.transpose(0, 2, 1))
    along = np.einsum("jg,jgk->jk", moments, axes)
    inverse = 1 / (squares + PENALTIES[:, None, None] * n[:, None])
    freedom = (squares * inverse).sum(axis=2)
    errors = total - (along**2 * inverse * (2 - squares * inverse)).sum(axis=2)
    best = (errors / np.maximum(n - 1 - freedom, 1e-9) ** 2).argmin(axis=0), np.arange(len(n))
    coefficients = along * inverse[best]
    spread = np.sqrt(np.abs((squares * coefficients**2).sum(axis=1)) / n)
    directions = np.einsum("jgk,jk->jg", axes, coefficients) / np.where(spread > 0, spread, 1)[:, None]
    return directions, np.maximum(freedom[best], 1)
