"""The base class of the classifiers that tell two groups' histograms apart."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from xmodes.core.arrays import as_weights


class Classifier(ClassifierMixin, BaseEstimator):
    """A classifier of two classes. A subclass writes `learn` and `decide`."""

    kind = "classifier"
    #: What one row describes: a "trial" or a "subject".
    unit: ClassVar[str] = "trial"
    #: The parameters that a run's `search` chooses, unless the user sets them.
    searched: ClassVar[tuple[str, ...]] = ()

    def learn(self, X: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> None:
        """Fit to rows whose signs are +1 or -1, and whose weights are above 0."""
        raise NotImplementedError

    def decide(self, X: np.ndarray) -> np.ndarray:
        """Return a score for each row, above 0 for the sign +1."""
        raise NotImplementedError

    def check_parameters(self) -> None:
        """Raise InputError for a value that cannot work. A run calls this before it starts."""

    def grid_scores(
        self,
        grid: list[dict[str, Any]],
        X: np.ndarray,
        signs: np.ndarray,
        weights: np.ndarray,
        test: np.ndarray,
    ) -> np.ndarray:
        """Learn with each setting in turn and score `test`: shape (len(grid), len(test))."""
        scores = []
        for setting in grid:
            model = clone(self).set_params(**setting)
            model.learn(X, signs, weights)
            scores.append(model.decide(test))
        return np.array(scores)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from X. The larger of y's two values is the positive class."""
        self.check_parameters()
        rows, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        weights = as_weights(sample_weight, len(rows), "sample_weight")
        used = weights > 0
        if not used.any() or (weights < 0).any():
            raise ValueError("The sample weights must not be negative, nor all zero.")
        self.classes_ = np.unique(labels[used])
        if len(self.classes_) != 2:
            found = "one class" if len(self.classes_) == 1 else f"{len(self.classes_)} classes"
            raise ValueError(f"Only binary classification is supported, and y holds {found}.")
        self.learn(rows[used], np.where(labels[used] == self.classes_[1], 1.0, -1.0), weights[used])
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return a score for each row, above 0 for the positive class."""
        check_is_fitted(self)
        return self.decide(validate_data(self, X, dtype=float, reset=False))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return each row's class."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
