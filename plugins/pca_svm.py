"""A linear SVM on principal components: the baseline for diagnosis in Kim et al. (2016), section 4.3."""

from itertools import product
from typing import Any

import numpy as np
from sklearn.svm import LinearSVC, LinearSVR

from xmodes import Regressor, register
from xmodes.numerics.holdout import first_best, inner_folds
from xmodes.numerics.linear import principal_axes
from xmodes.options import check_positive, check_whole

COMPONENTS = (2, 4, 8, 16, 32, 64)
COSTS = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)


@register("pca_svm")
class PcaSvm(Regressor):
    """Project on the leading principal components, then fit a linear SVM with squared loss.

    A target with two values gets a classifier, whose boundary is predicted as their midpoint.
    Any other gets support vector regression.

    Parameters
    ----------
    n_components, C : None chooses them by cross-validation.
    group_size : how many adjacent columns form one covariate. The fit does not depend on it.
    """

    def __init__(self, n_components: int | None = None, C: float | None = None, group_size: int = 1) -> None:
        self.n_components = n_components
        self.C = C
        self.group_size = group_size

    def fit_standardised(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        check_whole("n_components", self.n_components, 1, optional=True)
        check_positive("C", self.C, optional=True)
        self.classes_at_ = np.unique(y) if len(np.unique(y)) == 2 else None
        sizes = [self.n_components] if self.n_components else COMPONENTS
        _, s, Vt = principal_axes(X, max(sizes))
        # Scores have a total variance of about 1, so that C means the same for any number of columns.
        axes = Vt.T / np.sqrt(X.shape[1])
        scores = X @ axes
        grid = list(product(sorted({min(size, len(s)) for size in sizes}), [self.C] if self.C else COSTS))
        errors = np.zeros(len(grid))
        for (train, test), (index, (size, C)) in product(inner_folds(y, groups), enumerate(grid)):
            coef, intercept = self._solve(scores[train, :size], y[train], C)
            errors[index] += ((self._as_target(scores[test, :size] @ coef + intercept) - y[test]) ** 2).sum()
        self.n_components_, self.C_ = grid[first_best(errors)]
        coef, self.intercept_ = self._solve(scores[:, : self.n_components_], y, self.C_)
        self.coef_ = axes[:, : self.n_components_] @ coef

    def predict_standardised(self, X: np.ndarray) -> np.ndarray:
        return self._as_target(X @ self.coef_ + self.intercept_)

    def _solve(self, scores: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
        target = y if self.classes_at_ is None else np.sign(y)
        if not scores.size or np.ptp(y) == 0:
            return np.zeros(scores.shape[1]), float(target.mean())
        # The primal solvers use no randomness.
        options: dict[str, Any] = {"C": C, "dual": False, "max_iter": 10_000, "random_state": 0}
        if self.classes_at_ is None:
            svm = LinearSVR(epsilon=0.1, loss="squared_epsilon_insensitive", **options)
        else:
            svm = LinearSVC(**options)
        svm.fit(scores, target)
        return svm.coef_.ravel(), float(svm.intercept_[0])

    def _as_target(self, decision: np.ndarray) -> np.ndarray:
        if self.classes_at_ is None:
            return decision
        low, high = self.classes_at_
        return (low + high) / 2 + (high - low) / 2 * np.tanh(2 * decision)
