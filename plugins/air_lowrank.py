"""AIR for correlated covariates: repair each sample with a factor model, then regress."""

import numpy as np
from numpy.typing import ArrayLike

from xmodes import Regressor, register
from xmodes.regression.numerics.factors import RobustFactors
from xmodes.regression.numerics.linear import TunedRidge


@register("air_lowrank")
class LowRankAIR(Regressor):
    """Replace the covariates that the others contradict, and regress on the repaired sample."""

    citation = "This project's extension of Kim et al. (2016)"
    keeps_missing = True

    def __init__(self, rank: int | None = None, group_size: int = 1) -> None:
        self.rank = rank
        self.group_size = group_size

    def fit_standardised(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        self.factors_ = RobustFactors(self.rank, self.group_size).fit(X, y, groups)
        self.ridge_ = TunedRidge().fit(self.factors_.repair(X)[0], y, groups)
        weights = (self.ridge_.coef_**2).reshape(-1, self.group_size).sum(axis=1) + 1e-300
        self.global_weights_ = weights / weights.sum()

    def predict_standardised(self, X: np.ndarray) -> np.ndarray:
        return self.ridge_.predict(self.factors_.repair(X)[0])

    def confidence(self, X: ArrayLike) -> np.ndarray:
        """Return (samples, covariates): from 0 for a missing or corrupt covariate to 1."""
        return self.factors_.repair(self.standardise(X))[1]
