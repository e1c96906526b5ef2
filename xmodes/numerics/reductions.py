"""Weak sufficient reductions (Kim et al. 2016, section 2): one number and one guess at y a covariate."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from xmodes.core.threads import blocks, thread_map

# A covariate's ridge penalties, as multiples of the number of rows.
PENALTIES = np.logspace(1, -4, 11)
LEAST_NOISE = 1e-8
# Training values this many standard deviations off a covariate's line are trimmed, so many times over.
TRIM, TRIMMINGS = 3.5, 3


def minimum_variance_weights(variances: np.ndarray) -> np.ndarray:
    """Lemma 1: the convex weights that give independent, unbiased estimates the least variance."""
    precisions = 1 / variances
    return precisions / precisions.sum() if precisions.any() else np.full(len(variances), 1 / len(variances))


class WeakReductions(BaseEstimator):
    """Project each covariate on its regression direction, and fit the inverse model u_j ~ N(r_j y, 1 − r_j²).

    X and y must be centred. Training values far off a covariate's line, such as occluders, are left out
    of its inverse model if it then tells y better.

    Attributes
    ----------
    directions_, offsets_ : (covariates, group_size) and (covariates,), which give u_j mean 0 and variance 1.
    slopes_ : the r_j, with r_j² less what chance would give.
    noise_ : 1 − r_j².
    weights_ : w_φ, Lemma 1's weights for the unbiased guesses ŷ_j = u_j / r_j.
    """

    def __init__(self, group_size: int = 1) -> None:
        self.group_size = group_size

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        covariates = X.reshape(len(X), -1, self.group_size)
        parts = thread_map(
            lambda block: _fit_block(covariates[:, block], y),
            blocks(covariates.shape[1], 16 + 2**16 // (len(X) * self.group_size)),
        )
        self.directions_, self.offsets_, self.slopes_ = map(np.concatenate, zip(*parts, strict=True))
        self.noise_ = np.maximum(1 - self.slopes_**2, LEAST_NOISE)
        with np.errstate(divide="ignore"):
            self.weights_ = minimum_variance_weights(self.noise_ / self.slopes_**2)
        return self

    def transform(self, X: np.ndarray, *, overwrite: bool = False) -> np.ndarray:
        """Return the u_j, (samples, covariates), with NaN where all of a covariate's columns are missing."""
        if self.group_size == 1:
            u = np.multiply(X, self.directions_[:, 0], out=X if overwrite else None)
        else:
            u = np.empty((len(X), len(self.offsets_)))
            for rows in blocks(len(X), 1 + 2**18 // X.shape[1]):
                x, present = _filled(X[rows].reshape(-1, *self.directions_.shape))
                u[rows] = np.where(present, np.einsum("njg,jg->nj", x, self.directions_), np.nan)
        u -= self.offsets_
        return u


def _filled(covariates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (samples, covariates, columns) with 0 for NaN, and which covariates have any value."""
    missing = np.isnan(covariates)
    return np.where(missing, 0, covariates), ~missing.all(axis=2)


def _fit_block(covariates: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return directions, offsets and slopes, each from the rows that have the covariate."""
    x, kept = _filled(covariates)
    directions, freedom = np.ones(x.shape[1:]), np.ones(x.shape[1])
    if x.shape[2] > 1:
        directions, freedom = _ridge_directions(x, kept, y)
    u = np.einsum("njg,jg->nj", x, directions)
    best = line = _inverse_line(u, kept, y)
    for _ in range(TRIMMINGS):
        _, _, spread, r, intercept, slope = line
        wild = kept & (np.abs(u - intercept - slope * y[:, None]) > TRIM * spread * np.sqrt(1 - r**2) + 1e-6)
        if not wild.any():
            break
        kept = kept & ~wild
        line = _inverse_line(u, kept, y)
    n, mean, spread, r, _, _ = np.where(np.abs(line[3]) > np.abs(best[3]), line, best)
    adjusted = 1 - (1 - r**2) * (n - 1) / np.maximum(n - 1 - freedom, 1e-9)
    return directions / spread[:, None], mean / spread, np.sign(r) * np.sqrt(adjusted.clip(0, 1))


def _inverse_line(u: np.ndarray, kept: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Regress each column of u on y. Return its count, mean, sd, correlation, intercept and slope."""
    powers = np.array([np.ones(len(y)), y, y**2])
    (n, sum_y, sum_yy), values = powers @ kept, u * kept
    n = np.maximum(n, 1)
    mean, product = powers[:2] @ values / n
    variance = np.einsum("nj,nj->j", values, values) / n - mean**2
    covariance, y_variance = product - mean * sum_y / n, sum_yy / n - (sum_y / n) ** 2
    varies = (variance > 1e-12 * (1 + mean**2)) & (y_variance > 1e-12)
    spread, y_variance = np.sqrt(np.where(varies, variance, 1)), np.where(varies, y_variance, np.inf)
    r, slope = np.clip(covariance / spread / np.sqrt(y_variance), -1, 1), covariance / y_variance
    return np.array([n, mean, spread, r, mean - slope * sum_y / n, slope])


def _ridge_directions(x: np.ndarray, present: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each covariate's ridge direction and degrees of freedom, by generalised cross-validation."""
    n = np.maximum(present.sum(axis=0), 1)
    stacked = np.ascontiguousarray(x.transpose(1, 2, 0))
    squares, axes = np.linalg.eigh(stacked @ stacked.transpose(0, 2, 1))
    along = np.einsum("jg,jgk->jk", stacked @ y, axes)
    inverse = 1 / (squares + PENALTIES[:, None, None] * n[:, None])
    freedom = (squares * inverse).sum(axis=2)
    errors = y**2 @ present - (along**2 * inverse * (2 - squares * inverse)).sum(axis=2)
    # Among many covariates, some would otherwise be allowed to interpolate y by chance.
    scores = np.where(freedom <= n / 3, errors / np.maximum(n - 1 - freedom, 1e-9) ** 2, np.inf)
    best = scores.argmin(axis=0), np.arange(len(n))
    directions = np.einsum("jgk,jk->jg", axes, along * inverse[best])
    lengths = np.linalg.norm(directions, axis=1, keepdims=True)
    return directions / np.where(lengths > 0, lengths, 1), np.maximum(freedom[best], 1)
