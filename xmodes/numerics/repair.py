"""Find a sample's corrupt covariates, and replace them by what the others imply."""

from copy import copy
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator

from xmodes.core.threads import blocks
from xmodes.numerics.factors import FactorModel
from xmodes.numerics.holdout import Folds

# Confidence is one half this many standard deviations above the usual misfit.
CUT = 3.0
# While the fit is blurred it is safer to drop a sound covariate than to keep a corrupt one.
BLURRED_CUT = 2.0
# How fast confidence falls, in log odds a standard deviation.
STEEPNESS = 4.0
# Each step of annealing divides the blur by this.
SHARPENING = 3.0


class Repair(NamedTuple):
    """Complete rows, the confidence (samples, covariates) in the given ones, and which were strange."""

    rows: np.ndarray
    confidence: np.ndarray
    strange: np.ndarray


class Repairer(BaseEstimator):
    """Judge covariates by a factor model, and repair the samples that are stranger than its training rows.

    Every threshold comes from the misfits of held-out training rows.
    """

    def __init__(self, rank: int | None = None, group_size: int = 1) -> None:
        self.rank = rank
        self.group_size = group_size

    def fit_repair(self, X: np.ndarray, y: np.ndarray, folds: Folds, start: np.ndarray) -> np.ndarray:
        """Learn from `start`, which is X with its missing or doubtful cells filled in. Return X repaired."""
        known = start == X
        self.factors_ = FactorModel(self.rank, self.group_size)
        misfits, blind = self.factors_.fit_misfits(start, y, known, folds)
        self._calibrate(np.where(known, X, np.nan), misfits)
        if known.all():
            return X
        # The loadings are learned from y, so those that have seen a row would write its target into it.
        rows, repairer = np.empty_like(X), copy(self)
        for (_, test), factors in zip(folds, blind, strict=True):
            repairer.factors_ = factors
            rows[test] = repairer.repair(X[test]).rows
        return rows

    def repair(self, X: np.ndarray) -> Repair:
        """Fill in what is missing, and replace what is corrupt."""
        parts = [self._repair(X[rows]) for rows in blocks(len(X), 32 + 2**19 // X.shape[1])]
        return Repair(*map(np.concatenate, zip(*parts, strict=True)))

    def _calibrate(self, X: np.ndarray, misfits: np.ndarray) -> None:
        judged = ~np.isnan(misfits)
        self.usual_ = max(_moments(misfits[judged])[0], 0.1)
        self.centre_, self.spread_ = _moments((misfits / self._roughness(misfits, judged))[judged])
        self.cut_ = self.centre_ + CUT * self.spread_
        self.marginal_cut_ = float(np.dot(_moments(self.factors_.marginal_misfits(X)[judged]), [1, CUT]))
        worst, *counts = self._strangeness(X, misfits)
        # The further the training rows' tails pass the cut, the further new rows' may pass theirs.
        tail = worst.max(initial=self.cut_) ** 2 / self.cut_
        many = 2 + 1.5 * np.quantile(counts, 0.95, axis=1)
        self.limits_ = np.array([tail, *many.clip(max=misfits.shape[1] / 2)])

    def _strangeness(self, X: np.ndarray, misfits: np.ndarray) -> np.ndarray:
        """Return (4, samples): the worst misfit, and how many covariates are extreme in three senses."""
        judged = ~np.isnan(misfits)
        confidence = self._confidence(misfits, judged, CUT)
        worst = (np.nan_to_num(misfits) / self._roughness(misfits, confidence * judged)).max(axis=1)
        alone, in_context = self.factors_.marginal_misfits(X) > self.marginal_cut_, misfits > self.cut_
        return np.vstack([worst, np.sum([alone, in_context, confidence < 0.5], axis=2)])

    def _repair(self, X: np.ndarray) -> Repair:
        model, missing = self.factors_, np.isnan(X)
        present = 1.0 - missing.reshape(len(X), -1, self.group_size).all(axis=2)
        fitted, misfits = model.reconstruct(X, present, model.mean_)
        confidence, trust = self._confidence(misfits, present, CUT), present.copy()
        strange = np.logical_or.reduce(self._strangeness(X, misfits) > self.limits_[:, None])
        if strange.any():
            refitted, new_misfits, new_confidence = self._anneal(X[strange], present[strange])
            new_trust = _firm(new_confidence)
            better = self._cost(new_misfits, new_trust) < self._cost(misfits[strange], trust[strange])
            for old, new in (fitted, refitted), (confidence, new_confidence), (trust, new_trust):
                old[np.flatnonzero(strange)[better]] = new[better]
        distrust = 1 - trust.repeat(self.group_size, axis=1)
        rows = np.where(missing | (distrust == 1), fitted, X + distrust * (fitted - X))
        return Repair(rows, confidence * present, strange)

    def _anneal(self, X: np.ndarray, present: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Fit from coarse to fine, so that weak factors cannot bend to a corrupt block before it is found."""
        model, cut = self.factors_, self.marginal_cut_
        fitted, misfits = model.mean_, model.marginal_misfits(X)
        # A sound sample may lie some way out along a factor: then start from its least extreme quarter.
        quartile = np.quantile(np.nan_to_num(misfits, nan=cut), 0.25, axis=1, keepdims=True)
        trust = present * ~(misfits > (1.05 * quartile).clip(cut, 1.4 * cut))
        finest = np.median((model.noise_ / model.variance_)[model.varying])
        for blur in [*SHARPENING ** -np.arange(1, 1 - np.log(finest) / np.log(SHARPENING)), 0, 0]:
            fitted, misfits = model.reconstruct(X, trust, fitted, blur)
            confidence = self._confidence(misfits, trust, BLURRED_CUT if blur else CUT)
            trust = present * _firm(confidence)
        return fitted, misfits, confidence

    def _cost(self, misfits: np.ndarray, trust: np.ndarray) -> np.ndarray:
        """Return each sample's negative log-likelihood, up to a constant.

        Trusted covariates are normal, with a scale of the sample's own. The others could be anything.
        """
        judged = ~np.isnan(misfits)
        kept = (trust * judged).sum(axis=1)
        scale = (trust * np.nan_to_num(misfits) ** 3).sum(axis=1) / (kept + 1e-3)
        ratios = (self.factors_.variance_ / self.factors_.noise_).reshape(-1, self.group_size)
        prices = np.log(CUT * np.sqrt(ratios)).mean(axis=1)
        return kept * np.log(scale.clip(1)) / 2 + ((1 - trust) * judged) @ prices

    def _confidence(self, misfits: np.ndarray, trust: np.ndarray, cut: float) -> np.ndarray:
        judged, confidence = ~np.isnan(misfits), trust
        for _ in range(2):
            relative = np.where(judged, misfits, 0) / self._roughness(misfits, confidence * judged)
            confidence = expit(STEEPNESS * (cut - (relative - self.centre_) / self.spread_))
        return confidence

    def _roughness(self, misfits: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """How much worse than usual each sample fits as a whole, as in fog: that singles out no covariate."""
        total = (weights * np.nan_to_num(misfits)).sum(axis=1, keepdims=True)
        return np.maximum(total / (weights.sum(axis=1, keepdims=True) + 1e-3) / self.usual_, 1)


def _moments(misfits: np.ndarray) -> tuple[float, float]:
    return (misfits.mean(), max(misfits.std(), 0.01)) if misfits.size else (1.0, 1.0)


def _firm(confidence: np.ndarray) -> np.ndarray:
    """Reach exactly 0 and 1: where the noise is slight, a trace of a corrupt value would outweigh it."""
    return np.clip(1.2 * confidence - 0.1, 0, 1)
