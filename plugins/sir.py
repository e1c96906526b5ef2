"""Sliced inverse regression (Li 1991), then kernel regression on the reduction."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin

from xmodes import Regressor, register
from xmodes.numerics.holdout import first_best, inner_folds
from xmodes.numerics.kernel import BANDWIDTHS, MOST_JUDGES, KernelRegression
from xmodes.numerics.linear import TunedRidge, principal_axes
from xmodes.numerics.slices import even_slices, given_slices
from xmodes.options import check_whole

# With fewer rows a column than this, the covariance cannot be inverted as it is.
ROWS_A_COLUMN = 10
MOST_DIRECTIONS = 4


@register("sir")
class SlicedInverseRegression(TransformerMixin, Regressor):
    """Find the few directions along which E[x | y] varies, and regress on them.

    Li (1991), Sliced inverse regression for dimension reduction.

    Parameters
    ----------
    n_slices : the most slices of y. Ties stay in one slice.
    slice_sizes : the rows in each slice from the lowest y up, in place of `n_slices`.
    n_directions : the reduction's dimension; None chooses it, up to 4, by cross-validation.
    group_size : how many adjacent columns form one covariate. The fit does not depend on it.

    Attributes
    ----------
    eigenvalues_ : of Cov(E[x | y]) relative to Cov(x), largest first.
    directions_ : one a row for each eigenvalue, of unit length in the units of X.
    n_directions_ : how many of them `transform` and `predict` use.
    """

    def __init__(
        self,
        n_slices: int = 10,
        slice_sizes: Sequence[int] | None = None,
        n_directions: int | None = None,
        group_size: int = 1,
    ) -> None:
        self.n_slices = n_slices
        self.slice_sizes = slice_sizes
        self.n_directions = n_directions
        self.group_size = group_size

    def fit_standardised(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        check_whole("n_slices", self.n_slices, 2)
        check_whole("n_directions", self.n_directions, 1, optional=True)
        slices = (
            even_slices(y, self.n_slices) if self.slice_sizes is None else given_slices(y, self.slice_sizes)
        )
        U, s, Vt = principal_axes(X)
        scores = U * s
        ridge = TunedRidge().fit(scores, y, groups).alpha_ if 0 < len(y) < ROWS_A_COLUMN * len(s) else 0.0
        self.eigenvalues_, directions = inverse_directions(scores, slices, ridge)

        most = min(self.n_directions or MOST_DIRECTIONS, len(directions))
        dimensions = [most] if self.n_directions else list(range(min(1, most), most + 1))
        errors = np.zeros((len(dimensions), len(BANDWIDTHS)))
        # The directions are found anew in each fold: on their own rows they would look too good.
        for train, test in inner_folds(y, groups):
            test = test[:: 1 + len(y) // MOST_JUDGES]
            values, found = inverse_directions(scores[train], slices[train], ridge)
            for row, d in enumerate(dimensions):
                reduced = scores @ found[:d].T
                kernel = KernelRegression(1.0).fit(reduced[train], y[train], weights=values[:d])
                misses = kernel.predict_each(reduced[test], BANDWIDTHS) - y[test, None]
                errors[row] += (misses**2).sum(axis=0)
        row, column = divmod(first_best(errors.ravel()), len(BANDWIDTHS))

        d = self.n_directions_ = dimensions[row]
        self.projection_ = (directions[:d] @ Vt).T
        self.kernel_ = KernelRegression(float(BANDWIDTHS[column]))
        self.kernel_.fit(X @ self.projection_, y, weights=self.eigenvalues_[:d])
        in_units = directions @ Vt / np.where(self.x_scaler_.scale_ > 0, self.x_scaler_.scale_, np.inf)
        self.directions_ = in_units / np.linalg.norm(in_units, axis=1, keepdims=True)

    def predict_standardised(self, X: np.ndarray) -> np.ndarray:
        return self.kernel_.predict(X @ self.projection_)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the reduction, (samples, n_directions_), with variance 1 on the training rows."""
        return self.standardise(X) @ self.projection_


def inverse_directions(X: np.ndarray, slices: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """Solve Cov(E[x | y]) b = λ (Cov(x) + ridge / n) b. Return the λ, and the b as rows with Var(bᵀx) = 1."""
    U, s, Vt = principal_axes(X - X.mean(axis=0))
    whitening = 1 / np.sqrt(s**2 + ridge)
    members = slices == np.unique(slices)[:, None]
    slice_means = members @ (U * s * whitening) / np.sqrt(members.sum(axis=1, keepdims=True))
    _, roots, axes = principal_axes(slice_means, len(members) - 1)
    # Each direction is turned to rise with y.
    trend = np.sqrt(members.sum(axis=1)) * np.arange(len(members)) @ slice_means
    axes[axes @ trend < 0] *= -1
    b = axes * whitening
    return roots**2, b / np.linalg.norm(b * s, axis=1, keepdims=True) * np.sqrt(len(X)) @ Vt
