from typing import Any

import numpy as np

import xmodes
from xmodes.options import check_positive


@xmodes.register("svm")
class SVM(xmodes.Classifier):
    """An RBF support vector machine on each trial's histogram.

    As in Liu et al. (2021), section 5.2. All values of C come from one solution path.
    """

    searched = ("gamma", "C")

    def __init__(self, gamma: float = 0.125, C: float = 32.0) -> None:
        self.gamma = gamma
        self.C = C

    def check_parameters(self) -> None:
        check_positive("gamma", self.gamma)
        check_positive("C", self.C)

    def learn(self, X: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> None:
        (coefficients,), (self.intercept_,) = xmodes.core.svm_path(X, signs, self.gamma, [self.C], weights)
        self.support_vectors_, self.dual_coef_ = X[coefficients != 0], coefficients[coefficients != 0]

    def decide(self, X: np.ndarray) -> np.ndarray:
        return xmodes.core.rbf_sums(X, self.support_vectors_, self.gamma, self.dual_coef_) + self.intercept_

    def grid_scores(
        self,
        grid: list[dict[str, Any]],
        X: np.ndarray,
        signs: np.ndarray,
        weights: np.ndarray,
        test: np.ndarray,
    ) -> np.ndarray:
        gammas = np.array([setting.get("gamma", self.gamma) for setting in grid])
        Cs = np.array([setting.get("C", self.C) for setting in grid])
        scores = np.empty((len(grid), len(test)))
        for gamma in np.unique(gammas):
            coefficients, intercepts = xmodes.core.svm_path(X, signs, gamma, Cs[gammas == gamma], weights)
            scores[gammas == gamma] = (xmodes.core.rbf_sums(test, X, gamma, coefficients.T) + intercepts).T
        return scores
