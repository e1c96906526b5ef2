import numpy as np

import xmodes
from xmodes.options import check_positive


@xmodes.register("logistic")
class Logistic(xmodes.Classifier):
    """Logistic regression with a ridge penalty, on one pooled histogram for each subject.

    The rows are scaled to a total variance of 1, so that C means the same for any number of words.
    """

    unit = "subject"
    searched = ("C",)

    def __init__(self, C: float = 10.0) -> None:
        self.C = C

    def check_parameters(self) -> None:
        check_positive("C", self.C)

    def learn(self, X: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> None:
        from sklearn.linear_model import LogisticRegression

        centre = np.average(X, axis=0, weights=weights)
        scale = np.sqrt(np.average((X - centre) ** 2, axis=0, weights=weights).sum())
        if scale < 1e-12:
            scale = np.inf  # the rows are all alike
        # C goes in through the weights, since scikit-learn 1.10 renames that parameter.
        model = LogisticRegression(solver="newton-cg", tol=1e-6)
        model.fit((X - centre) / scale, signs, sample_weight=self.C * weights)
        self.coef_ = model.coef_[0] / scale
        self.intercept_ = float(model.intercept_[0] - centre @ self.coef_)

    def decide(self, X: np.ndarray) -> np.ndarray:
        return X @ self.coef_ + self.intercept_
