"""Scores under bootstrap weights, and 95% intervals that stay open at a perfect score."""

import numpy as np
from scipy.special import ndtri

Z = float(ndtri(0.975))
_CANDIDATES = np.linspace(0, 1, 10001)


def tallies(scores: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the distinct scores, rising, and each row of weights' positive and negative share at each."""
    order = np.argsort(scores, kind="stable")
    levels, starts = np.unique(scores[order], return_index=True)
    shares = []
    for members in (positive[order], ~positive[order]):
        mass = weights[..., order] * members
        if len(levels) < len(scores):
            mass = np.add.reduceat(mass, starts, axis=-1)
        with np.errstate(invalid="ignore"):
            shares.append(mass / mass.sum(axis=-1, keepdims=True))
    return levels, *shares


def weighted_auc(scores: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the AUC under each row of `weights`. Ties count half; a row without both classes gives NaN."""
    # With units along the first axis, each step below works on whole rows.
    by_unit = np.asarray(weights).T
    negatives = np.flatnonzero(~positive)
    negatives = negatives[np.argsort(scores[negatives])]
    below = np.zeros((len(negatives) + 1, *by_unit.shape[1:]))
    np.cumsum(by_unit[negatives], axis=0, out=below[1:])
    beaten = below[np.searchsorted(scores[negatives], scores[positive], "left")]
    beaten += below[np.searchsorted(scores[negatives], scores[positive], "right")]
    own = by_unit[positive]
    with np.errstate(invalid="ignore"):
        return (np.einsum("i...,i...->...", own, beaten) / (2 * own.sum(axis=0) * below[-1])).T


def _score_interval(estimate: float, spread: float, variances: np.ndarray) -> tuple[float, float]:
    """Keep the candidate true values within Z standard errors of the estimate.

    `variances` holds a model's variance at each candidate. It does not vanish near a perfect estimate,
    as the bootstrap's does; the bootstrap's `spread` takes over where it is the larger.
    """
    kept = _CANDIDATES[(_CANDIDATES - estimate) ** 2 <= Z**2 * np.maximum(variances, spread**2)]
    return float(kept.min(initial=estimate)), float(kept.max(initial=estimate))


def bounded_interval(estimate: float, spread: float, n_positive: int, n_negative: int) -> tuple[float, float]:
    """Return an AUC's 95% interval: a score interval on Hanley and McNeil's variance, made symmetric."""
    auc = _CANDIDATES
    others = (n_positive + n_negative) / 2 - 1
    inflation = 1 + others * ((1 - auc) / (2 - auc) + auc / (1 + auc))
    return _score_interval(estimate, spread, auc * (1 - auc) * inflation / (n_positive * n_negative))


def rate_interval(estimate: float, spread: float, n: int) -> tuple[float, float]:
    """Return a rate's 95% interval: Wilson's, or wider if the bootstrap's `spread` asks for it."""
    return _score_interval(estimate, spread, _CANDIDATES * (1 - _CANDIDATES) / n)
