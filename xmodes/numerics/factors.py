"""A few factors plus independent noise: what each covariate should be, given the others."""

from copy import copy
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from xmodes.core.threads import blocks
from xmodes.numerics.holdout import Folds
from xmodes.numerics.linear import principal_axes

RANKS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
ROWS_A_FACTOR = 4
# A lower rank is preferred while its noise is within this factor of the least.
TOLERANCE = 1.01
# The rank is judged on at most this many columns.
MOST_JUDGES = 1000
LEAST_NOISE = 1e-10


class FactorModel(BaseEstimator):
    """x = mean + W z + ε, with z ~ N(0, I) and ε ~ N(0, diag(noise)). The first factor is y.

    The rank and the noise come from held-out rows, because with more columns than rows the training
    rows' own residuals are far too small.

    A covariate's *misfit* is the cube root of its mean squared z-score, given the other covariates.
    That root makes a χ² variable nearly normal. It is NaN where there is nothing to judge.

    Attributes
    ----------
    mean_, noise_, variance_ : (columns,)
    loadings_ : W, (columns, rank).
    whitening_ : (covariates, group_size, group_size), which decorrelates a covariate's z-scores.
    """

    def __init__(self, rank: int | None = None, group_size: int = 1) -> None:
        self.rank = rank
        self.group_size = group_size

    def fit_misfits(
        self, X: np.ndarray, y: np.ndarray, known: np.ndarray, folds: Folds
    ) -> tuple[np.ndarray, list[Self]]:
        """Fit to complete rows, of which the cells `known` are measured.

        Returns the held-out misfits, and for each fold a copy whose loadings have not seen its held-out rows.
        """
        self.mean_ = X.mean(axis=0)
        centred, counts = X - self.mean_, np.maximum(known.sum(axis=0), 1)
        self.variance_ = (centred**2 * known).sum(axis=0) / counts + LEAST_NOISE
        allowed = [k for k in RANKS if k < X.shape[1] and k * ROWS_A_FACTOR <= len(X)]
        ranks = allowed if self.rank is None else [self.rank]
        loadings = [_loadings(centred[train], y[train], ranks[-1]) for train, _ in folds]
        axes = [_orthonormal(W) for W in loadings]
        scores = [centred[test] @ Vt.T for (_, test), Vt in zip(folds, axes, strict=True)]

        def held_out_errors(rank: int, columns: np.ndarray | slice) -> np.ndarray:
            """Each cell's error when it is predicted from the rest of its row."""
            errors = centred[:, columns].copy()
            for (_, test), Vt, z in zip(folds, axes, scores, strict=True):
                V = Vt[:rank, columns]
                errors[test] = (errors[test] - z[:, :rank] @ V) / np.maximum(1 - (V**2).sum(axis=0), 1e-6)
            return errors * known[:, columns]

        judges = np.random.default_rng(0).permutation(np.flatnonzero(self.varying))[:MOST_JUDGES]
        squares = np.array([(held_out_errors(rank, judges) ** 2).sum(axis=0) for rank in ranks])
        levels = np.log(squares / counts[judges] + LEAST_NOISE).sum(axis=1) / max(len(judges), 1)
        rank = ranks[np.argmax(levels <= levels.min() + np.log(TOLERANCE))]
        errors = held_out_errors(rank, slice(None))
        totals = (errors**2).sum(axis=0)
        self.loadings_ = _loadings(centred, y, rank)
        Vt = _orthonormal(self.loadings_)
        self.noise_ = np.maximum(totals / counts * (1 - (Vt**2).sum(axis=0)), LEAST_NOISE)
        self.whitening_ = _whitening(errors / np.sqrt(totals + LEAST_NOISE), self.group_size)
        others = np.abs(totals - errors**2) / np.maximum(counts - 1, 1) + LEAST_NOISE
        blind = [copy(self) for _ in folds]
        for model, W in zip(blind, loadings, strict=True):
            model.loadings_ = np.ascontiguousarray(W[:, :rank])
        return self._misfits(errors / np.sqrt(others), known), blind

    @property
    def varying(self) -> np.ndarray:
        """Which columns are not constant."""
        return self.variance_ > 2 * LEAST_NOISE

    def marginal_misfits(self, X: np.ndarray) -> np.ndarray:
        """Return (samples, covariates): the misfits when nothing is known of the other covariates."""
        return self._misfits((X - self.mean_) / np.sqrt(self.variance_), ~np.isnan(X))

    def reconstruct(
        self, X: np.ndarray, trust: np.ndarray, guess: np.ndarray, blur: float = 0.0
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return E[mean + W z | x] and the misfits, from covariates that count by `trust`, from 0 to 1.

        `guess` stands in for NaN within a trusted covariate. `blur` adds that share of each column's
        variance to its noise, so that only the strong factors act.
        """
        present, noise, rank = ~np.isnan(X), self.noise_ + blur * self.variance_, self.loadings_.shape[1]
        whitened = (self.loadings_ / np.sqrt(noise)[:, None]).reshape(trust.shape[1], self.group_size, rank)
        parts = blocks(len(whitened), 1 + 2**20 // (1 + rank**2))

        def information(part: slice) -> np.ndarray:
            w = whitened[part]
            return np.einsum("jga,jgb->jab", w, w, optimize=self.group_size > 1).reshape(len(w), -1)

        precision = np.eye(rank).ravel() + sum(trust[:, part] @ information(part) for part in parts)
        covariance = np.linalg.inv(precision.reshape(len(X), rank, rank))
        evidence = (np.where(present, X, guess) - self.mean_) / noise * trust.repeat(self.group_size, axis=1)
        fitted = self.mean_ + np.matvec(covariance, evidence @ self.loadings_) @ self.loadings_.T
        flat = covariance.reshape(len(X), -1) / self.group_size
        leverage = np.hstack([flat @ information(part).T for part in parts])
        # The variance of a residual, which shrinks as far as the covariate had a say in the fit.
        spread = np.maximum(1 - trust * leverage, 1e-9) * (1 + (1 - trust) * leverage)
        return fitted, self._misfits((X - fitted) / np.sqrt(noise), present) / np.cbrt(spread)

    def _misfits(self, scores: np.ndarray, known: np.ndarray) -> np.ndarray:
        judged = (known & self.varying).reshape(len(known), -1, self.group_size)
        scores = np.where(judged, scores.reshape(judged.shape), 0)
        if self.group_size > 1:
            scores = (scores.swapaxes(0, 1) @ self.whitening_).swapaxes(0, 1)
        totals = np.einsum("njg,njg->nj", scores, scores)
        with np.errstate(invalid="ignore"):
            return np.cbrt(totals / judged.sum(axis=2))


def _loadings(X: np.ndarray, y: np.ndarray, rank: int) -> np.ndarray:
    """Return (columns, at most rank): the inverse regression on y, then the principal axes of the rest."""
    slopes = y @ X / np.sqrt(y @ y + 1e-12)
    _, s, Vt = principal_axes(X - np.outer(y / np.sqrt(y @ y + 1e-12), slopes), rank)
    return np.column_stack([slopes, Vt.T * s])[:, :rank] / np.sqrt(len(X))


def _orthonormal(loadings: np.ndarray) -> np.ndarray:
    return np.linalg.qr(loadings)[0].T


def _whitening(errors: np.ndarray, group_size: int) -> np.ndarray:
    """Return for each covariate the matrix that decorrelates its columns' errors, given with norm 1."""
    stacked = errors.reshape(len(errors), -1, group_size).swapaxes(0, 1)
    shrinkage = min(1, 0.1 + group_size / len(errors))
    correlation = (1 - shrinkage) * stacked.swapaxes(1, 2) @ stacked + shrinkage * np.eye(group_size)
    return np.linalg.inv(np.linalg.cholesky(correlation)).swapaxes(1, 2)
