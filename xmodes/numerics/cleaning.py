"""Learn to repair from training rows that may be incomplete or corrupt themselves."""

from typing import NamedTuple

import numpy as np
from scipy.stats import median_abs_deviation

from xmodes.numerics.holdout import inner_folds
from xmodes.numerics.linear import TunedRidge
from xmodes.numerics.repair import CUT, Repairer

# Normal data has a smaller share of its cells beyond the cut.
NORMAL_TAILS = 0.005
CLEARLY_BETTER = 0.95


class Cleaned(NamedTuple):
    """A repairer, the training rows as it repairs them, and ridge regression on those."""

    repairer: Repairer
    rows: np.ndarray
    ridge: TunedRidge

    @property
    def error(self) -> float:
        return self.ridge.residuals_ @ self.ridge.residuals_


def clean(X: np.ndarray, y: np.ndarray, groups: np.ndarray, rank: int | None, group_size: int) -> Cleaned:
    """Fit a repairer, and fit it again on its own repairs.

    Extreme training values may be occluders, or the very signal. They are taken for corrupt if y is
    then told clearly better.
    """
    folds = inner_folds(y, groups)

    def learn(start: np.ndarray) -> Cleaned:
        repairer = Repairer(rank, group_size)
        rows = repairer.fit_repair(X, y, folds, start)
        return Cleaned(repairer, rows, TunedRidge().fit(rows, y, groups))

    filled = np.nan_to_num(X)
    trusting = learn(filled)
    if np.isnan(X).any():
        trusting = learn(trusting.rows)
    middle, reach = np.median(filled, axis=0), CUT * median_abs_deviation(filled, scale="normal")
    # The margins keep rounding from deciding, and spare a column that is mostly one value.
    extreme = (np.abs(filled - middle) > reach + 1e-6) & (reach > 1e-6)
    if extreme.mean() < NORMAL_TAILS:
        return trusting
    wary = learn(np.where(extreme, middle, filled))
    return learn(wary.rows) if wary.error < CLEARLY_BETTER * trusting.error else trusting
