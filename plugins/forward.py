"""Forward regression, y = bᵀx + ε: the baseline of Kim et al. (2016), section 1."""

import numpy as np
from sklearn.linear_model import Lasso, LassoCV

from xmodes import Regressor, register
from xmodes.numerics.holdout import inner_folds
from xmodes.numerics.linear import TunedRidge
from xmodes.options import check_choice, check_positive


@register("forward")
class Forward(Regressor):
    """Linear regression with a ridge, lasso or no penalty.

    Parameters
    ----------
    penalty : "ridge", "lasso", or "none" for the least-squares fit of least norm.
    alpha : the penalty's strength on standardised data, as in scikit-learn; None tunes it.
    group_size : how many adjacent columns form one covariate. The fit does not depend on it.

    Attributes
    ----------
    coef_ : b, on standardised data.
    """

    def __init__(
        self, penalty: str | None = "ridge", alpha: float | None = None, group_size: int = 1
    ) -> None:
        self.penalty = penalty
        self.alpha = alpha
        self.group_size = group_size

    def fit_standardised(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        if self.penalty in ("none", None):
            self.coef_ = np.linalg.lstsq(X, y)[0]
            return
        check_choice("penalty", self.penalty, "ridge", "lasso", "none")
        check_positive("alpha", self.alpha, optional=True)
        if self.penalty == "ridge":
            self.coef_ = TunedRidge(self.alpha).fit(X, y, groups).coef_
        else:
            # From the strength that leaves no coefficient, down. Spectra need the many iterations.
            alphas = max(np.abs(y @ X).max() / len(y), 1e-9) * np.logspace(0, -3, 25)
            lasso = Lasso(self.alpha) if self.alpha else LassoCV(alphas=alphas, cv=inner_folds(y, groups))
            self.coef_ = lasso.set_params(tol=1e-3, max_iter=100_000).fit(X, y).coef_

    def predict_standardised(self, X: np.ndarray) -> np.ndarray:
        return X @ self.coef_
