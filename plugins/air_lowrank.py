"""AIR for correlated covariates: repair each sample with a factor model, then regress."""

import numpy as np
from numpy.typing import ArrayLike

from xmodes import InputError, Regressor, register
from xmodes.numerics.cleaning import clean
from xmodes.numerics.holdout import inner_folds
from xmodes.numerics.kernel_ridge import ReducedKernelRidge
from xmodes.options import check_whole


@register("air_lowrank")
class LowRankAIR(Regressor):
    """Replace the covariates that the others contradict, and regress on the repaired sample.

    AIR takes covariates to be independent given y. Here they share a few factors, x = W z + ε, and a
    covariate's confidence comes from its residual. The prediction blends ridge regression on the
    repaired sample with kernel ridge regression on its weak reductions.

    Parameters
    ----------
    rank : the number of factors; None chooses it, up to 32, by cross-validation.
    group_size : how many adjacent columns form one covariate.

    Attributes
    ----------
    global_weights_ : (covariates,), summing to 1: the ridge's squared coefficients blended with w_φ.
    kernel_share_ : the kernel's share of the blend, from 0 to 1.
    """

    keeps_missing = True

    def __init__(self, rank: int | None = None, group_size: int = 1) -> None:
        self.rank = rank
        self.group_size = group_size

    def fit_standardised(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        check_whole("rank", self.rank, 0, optional=True)
        if self.rank is not None and self.rank >= min(X.shape):
            raise InputError(f"rank must be below the numbers of training rows and columns, {X.shape}.")
        self.repairer_, X, self.ridge_ = clean(X, y, groups, self.rank, self.group_size)
        self.kernel_ = ReducedKernelRidge(self.group_size).fit(X, y, groups)
        self.range_ = np.array([y.min() - 1, y.max() + 1])

        # The reductions are learned from y, so the kernel is judged on rows that they have not seen.
        kernel_residuals = y.copy()
        for train, test in inner_folds(y, groups):
            kernel = ReducedKernelRidge(self.group_size).fit(X[train], y[train], groups[train])
            kernel_residuals[test] -= kernel.predict(X[test])
        gain = self.ridge_.residuals_ - kernel_residuals
        share = self.kernel_share_ = float(
            np.clip(self.ridge_.residuals_ @ gain / (gain @ gain + 1e-12), 0, 1)
        )

        linear = (self.ridge_.coef_**2).reshape(-1, self.group_size).sum(axis=1) + 1e-30
        self.global_weights_ = (1 - share) * linear / linear.sum() + share * self.kernel_.reductions_.weights_

    def predict_standardised(self, X: np.ndarray) -> np.ndarray:
        repaired, _, strange = self.repairer_.repair(X)
        share = self.kernel_share_
        y = (1 - share) * self.ridge_.predict(repaired) + share * self.kernel_.predict(repaired)
        # A strange sample is no ground for extrapolating by more than a standard deviation.
        return np.where(strange, y.clip(*self.range_), y)

    def confidence(self, X: ArrayLike) -> np.ndarray:
        """Return (samples, covariates): from 0 for a missing or corrupt covariate to 1."""
        return self.repairer_.repair(self.standardise(X)).confidence
