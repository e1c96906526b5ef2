"""The base class of regressors."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from xmodes.errors import InputError
from xmodes.numerics.holdout import related_rows
from xmodes.numerics.scaling import Standardiser
from xmodes.options import check_whole


class Regressor(RegressorMixin, BaseEstimator):
    """A scikit-learn regressor that takes NaN and does not depend on units.

    A subclass writes `fit_standardised` and `predict_standardised`. To explain its predictions it
    adds `global_weights_` (covariates,) and `confidence(X)` (samples, covariates).

    Parameters
    ----------
    group_size : how many adjacent columns form one covariate.

    Examples
    --------
    >>> class Marginal(Regressor):
    ...     def fit_standardised(self, X, y, groups):
    ...         self.slopes_ = X.T @ y / X.size
    ...
    ...     def predict_standardised(self, X):
    ...         return X @ self.slopes_
    >>> Marginal().fit([[1], [2], [3]], [10, 20, 30]).predict([[4], [np.nan]]).round()
    array([40., 20.])
    """

    kind: ClassVar[str] = "regressor"
    #: Whether the subclass is given NaN. Otherwise a missing value becomes 0, the training mean.
    keeps_missing: ClassVar[bool] = False
    group_size: int = 1

    def __init__(self, group_size: int = 1) -> None:
        self.group_size = group_size

    def fit_standardised(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        """Learn from X (samples, columns) and y, both of mean 0 and variance 1, or all 0 where constant.

        `groups` numbers the rows from 0. Tuning must hold out rows with the same number together.
        """
        raise NotImplementedError(f"{type(self).__name__} must define fit_standardised(X, y, groups).")

    def predict_standardised(self, X: np.ndarray) -> np.ndarray:
        """Return the standardised target for each row of standardised X."""
        raise NotImplementedError(f"{type(self).__name__} must define predict_standardised(X).")

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit to X (samples, columns), where NaN is missing, and y (samples,).

        `groups` labels rows that are alike, such as one subject's visits or one week's frames.
        Tuning holds them out together, as it always does with identical rows.
        """
        features, target = validate_data(
            self, X, y, ensure_all_finite="allow-nan", ensure_min_samples=2, y_numeric=True
        )
        check_whole("group_size", self.group_size, 1)
        if self.n_features_in_ % self.group_size:
            raise InputError(
                f"group_size={self.group_size} does not divide the {self.n_features_in_} feature columns."
            )
        column = target.astype(float)[:, None]
        self.x_scaler_, self.y_scaler_ = Standardiser().fit(features), Standardiser().fit(column)
        scaled = self.x_scaler_.transform(features, self.keeps_missing)
        self.fit_standardised(scaled, self.y_scaler_.transform(column)[:, 0], related_rows(scaled, groups))
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the predicted target for each row."""
        scaled = self.predict_standardised(self.standardise(X))
        return self.y_scaler_.mean_ + self.y_scaler_.scale_ * scaled

    def standardise(self, X: ArrayLike) -> np.ndarray:
        """Check new rows, and return them as `predict_standardised` is given them."""
        check_is_fitted(self)
        features = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        return self.x_scaler_.transform(features, self.keeps_missing)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
