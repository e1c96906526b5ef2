"""What descriptors share, and the plainest one: a table's own columns."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

# Rows: grey, red against green, yellow against blue.
OPPONENT = np.array([[0.299, 0.587, 0.114], [1, -1, 0], [0.5, 0.5, -1]], dtype=np.float32)


class Descriptor(TransformerMixin, BaseEstimator):
    """Describes a sequence of samples, which may be read one at a time.

    `summarise` learns nothing, so cross-validation calls it once and passes its rows to `fit` and
    `transform`, which otherwise call it themselves.

    Attributes
    ----------
    kept_ : the indices of the covariates that `transform` gives.
    group_size_ : the number of columns of each.
    """

    def summarise(self, X: Any) -> np.ndarray:
        """Describe each sample by itself, shape (n_samples, n_covariates, n_features)."""
        raise NotImplementedError

    def positions(self, sample: Any) -> np.ndarray:
        """Return each covariate's centre as indices into the sample's array, shape (n_covariates, n_axes)."""
        raise NotImplementedError

    def covariate_names(self, sample: Any) -> list[str]:
        """Name each covariate."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None, summary: np.ndarray | None = None) -> Self:
        """Learn from the training samples."""
        _, n_covariates, self.group_size_ = (self.summarise([X[0]]) if summary is None else summary).shape
        self.kept_ = np.arange(n_covariates)
        return self

    def transform(self, X: Any, summary: np.ndarray | None = None) -> np.ndarray:
        """Return one row of features a sample."""
        check_is_fitted(self)
        summary = self.summarise(X) if summary is None else summary
        kept = summary if len(self.kept_) == summary.shape[1] else summary[:, self.kept_]
        return kept.reshape(len(summary), -1)


class Columns(Descriptor):
    """Rows of numbers as they are: the columns `names`, in covariates of `group_size`."""

    def __init__(self, names: Sequence[str] = (), group_size: int = 1) -> None:
        self.names = names
        self.group_size = group_size

    def summarise(self, X: Any) -> np.ndarray:
        return np.asarray(X, dtype=float).reshape(len(X), -1, self.group_size)

    def covariate_names(self, sample: Any) -> list[str]:
        return list(self.names[:: self.group_size])


def lattice(*axes: np.ndarray) -> np.ndarray:
    """List every combination of the axes' values, the last changing fastest, shape (n, n_axes)."""
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))
