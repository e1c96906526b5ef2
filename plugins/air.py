"""Abundant inverse regression (Kim et al. 2016)."""

import numpy as np
from numpy.typing import ArrayLike

from xmodes import Regressor, register
from xmodes.core import conditional_density
from xmodes.core.threads import blocks, thread_map
from xmodes.numerics.kernel import KernelRegression
from xmodes.numerics.reductions import WeakReductions
from xmodes.options import check_choice, check_positive, check_switch

# A covariate is as likely corrupt as sound where its density falls to this: 2.7 sd out, knowing nothing else.
CORRUPT_DENSITY = 0.01
TINY = 1e-300


@register("air")
class AbundantInverseRegression(Regressor):
    """Let every covariate guess the target, and trust each as far as the others bear it out.

    Kim et al. (2016), Abundant inverse regression using sufficient reduction and its applications.

    Parameters
    ----------
    estimate : "kernel" for kernel regression (section 3), or "mean" for the weighted mean of the guesses.
    weights : "dynamic" for w_φ · w_x, or "global" for w_φ alone.
    unbiased : take the covariates' noise off the distances (Eq. 6), or not (Eq. 4).
    bandwidth : the kernel's, in standard deviations; None tunes it.
    group_size : how many adjacent columns form one covariate.

    Attributes
    ----------
    global_weights_ : w_φ, (covariates,), summing to 1.
    """

    keeps_missing = True

    def __init__(
        self,
        estimate: str = "kernel",
        weights: str = "dynamic",
        unbiased: bool = False,
        bandwidth: float | None = None,
        group_size: int = 1,
    ) -> None:
        self.estimate = estimate
        self.weights = weights
        self.unbiased = unbiased
        self.bandwidth = bandwidth
        self.group_size = group_size

    def fit_standardised(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        check_choice("estimate", self.estimate, "kernel", "mean")
        check_choice("weights", self.weights, "dynamic", "global")
        check_switch("unbiased", self.unbiased)
        check_positive("bandwidth", self.bandwidth, optional=True)
        self.reductions_ = WeakReductions(self.group_size).fit(X, y)
        self.global_weights_ = self.reductions_.weights_
        u = self.reductions_.transform(X, overwrite=True)
        densities = self._conditional_density(u[:: 1 + len(u) // 32])[2]
        self.usual_density_ = np.nansum(densities, axis=0) / np.isfinite(densities).sum(axis=0).clip(1) + TINY
        w_x = self._dynamic_weights(u)
        if self.estimate == "kernel":
            noise = self.reductions_.noise_ if self.unbiased else None
            self.kernel_ = KernelRegression(self.bandwidth)
            self.kernel_.fit(u, y, groups, weights=self.global_weights_, confidence=w_x, noise=noise)
        else:
            # Correlated guesses do not average out, so their mean spreads more than y does.
            mean = self._mean_guess(u, w_x)
            self.shrinkage_ = float(mean @ y / (mean @ mean + 1e-12))

    def predict_standardised(self, X: np.ndarray) -> np.ndarray:
        u = self.reductions_.transform(X, overwrite=True)
        w_x = self._dynamic_weights(u)
        if self.estimate == "kernel":
            return self.kernel_.predict(u, w_x)
        return self.shrinkage_ * self._mean_guess(u, w_x)

    def confidence(self, X: ArrayLike) -> np.ndarray:
        """Return w_x, (samples, covariates): from 0 for a missing or corrupt covariate to 1."""
        return self._confidence(self.reductions_.transform(self.standardise(X)))

    def _mean_guess(self, u: np.ndarray, w_x: np.ndarray | float) -> np.ndarray:
        """Return Σ w ŷ_j / Σ w, where ŷ_j = u_j / r_j."""
        r, w = self.reductions_.slopes_, self.global_weights_ * w_x * ~np.isnan(u)
        return np.nan_to_num(w * u, copy=False) @ (1 / np.where(r == 0, np.inf, r)) / (w.sum(axis=1) + TINY)

    def _dynamic_weights(self, u: np.ndarray) -> np.ndarray | float:
        return self._confidence(u) if self.weights == "dynamic" else 1.0

    def _confidence(self, u: np.ndarray) -> np.ndarray:
        w_x = np.empty_like(u)

        def fill(rows: slice) -> None:
            plausible, votes, density = self._conditional_density(u[rows])
            borne_out = np.fmin(density / self.usual_density_, 1)
            # The others can judge a covariate only as far as they know more than it does.
            own = votes / (votes.sum(axis=1, keepdims=True) + TINY)
            w_x[rows] = plausible * (own + (1 - own) * borne_out)

        thread_map(fill, blocks(len(u), 1 + 2**15 // u.shape[1]))
        return w_x

    def _conditional_density(self, u: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each u_j's plausibility alone, its vote, and the mean over i ≠ j of f(u_j | ŷ_i)."""
        marginal = np.exp(-(u**2) / 2) / np.sqrt(2 * np.pi)
        plausible = np.fmax(marginal / (marginal + CORRUPT_DENSITY), 0)
        # An implausible value gets no vote, or a corrupt block would vouch for itself.
        votes = self.global_weights_ * plausible
        return (
            plausible,
            votes,
            conditional_density(u, self.reductions_.slopes_, self.reductions_.noise_, votes),
        )
