"""Bootstrap bias correction of a grid search (Tsamardinos et al. 2018, doi:10.1007/s10994-018-5714-4).

Each draw resamples the subjects, chooses a candidate and a threshold on those drawn, and scores the
choice on those left out. So nothing is ever scored on a subject that helped to choose it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from xmodes.core.threads import thread_map
from xmodes.evaluation.bootstrap import draws_table
from xmodes.evaluation.metrics import bounded_interval, rate_interval, tallies, weighted_auc


def calibrate(scores: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of weights, return the best threshold and the scores' standard deviation.

    The best threshold has the largest sum of sensitivity and specificity. It lies midway between two
    scores that have weight.
    """
    levels, positives, negatives = tallies(scores, positive, weights)
    sensitivity, specificity = 1 - positives.cumsum(axis=1), negatives.cumsum(axis=1)
    present = positives + negatives > 0
    merit = sensitivity + specificity - 1e-6 * np.abs(sensitivity - specificity)
    below = np.where(present, merit, -np.inf).argmax(axis=1)
    later = present & (np.arange(len(levels)) > below[:, None])
    above = np.where(later.any(axis=1), later.argmax(axis=1), below)
    deviations = scores - np.average(np.broadcast_to(scores, weights.shape), axis=1, weights=weights)[:, None]
    spread = np.sqrt(np.average(deviations**2, axis=1, weights=weights))
    return (levels[below] + levels[above]) / 2, np.where(present.sum(axis=1) > 1, spread, 1.0)


def choose(scores: np.ndarray, positive: np.ndarray) -> tuple[int, float, float]:
    """Return the candidate (a row of scores) with the best AUC, with its threshold and spread."""
    everyone = np.ones((1, len(positive)))
    best = int(np.argmax([weighted_auc(row, positive, everyone)[0] for row in scores]))
    (threshold,), (spread,) = calibrate(scores[best], positive, everyone)
    return best, float(threshold), float(spread)


def best_on_test(scores: np.ndarray, positive: np.ndarray) -> dict[str, float]:
    """Return the optimistic figures, whose candidate and threshold are chosen on the same subjects."""
    everyone, share = np.ones(len(positive)), positive.mean()
    accuracy = share
    for row in scores:
        _, positives, negatives = tallies(row, positive, everyone)
        accuracy = max(accuracy, np.max(share * (1 - positives.cumsum()) + (1 - share) * negatives.cumsum()))
    auc = max(weighted_auc(row, positive, everyone) for row in scores)
    return {"best_on_test/auc": float(auc), "best_on_test/accuracy": float(min(accuracy, 1.0))}


@dataclass
class Corrected:
    """Each draw's choice, applied to every subject.

    Attributes
    ----------
    margins : shape (draws, subjects): standard deviations above the draw's threshold.
    left_out : shape (draws, subjects): who may be scored in each draw.
    draws : each draw's AUC, as `draws_table` gives it.
    """

    positive: np.ndarray
    margins: np.ndarray
    left_out: np.ndarray
    draws: pd.DataFrame

    @property
    def auc(self) -> float:
        return float(self.draws["left_out"].mean())

    def auc_interval(self) -> tuple[float, float]:
        n_negative, n_positive = np.bincount(self.positive)
        return bounded_interval(self.auc, float(self.draws["left_out"].std()), n_positive, n_negative)

    def subject_scores(self) -> np.ndarray:
        """Return each subject's mean margin over the draws that left it out."""
        return np.average(self.margins, axis=0, weights=self.left_out)

    def metrics(self) -> dict[str, float]:
        """Return AUC, accuracy, sensitivity and specificity, each with its 95% interval."""
        positive, figures = self.positive, {"auc": (self.auc, *self.auc_interval())}
        right = (self.margins > 0) == positive
        groups = {"accuracy": np.ones_like(positive), "sensitivity": positive, "specificity": ~positive}
        for name, members in groups.items():
            counted = self.left_out & members
            rates = np.average(right, axis=1, weights=counted)
            rate = float(np.average(right, axis=0, weights=self.left_out)[members].mean())
            figures[name] = (rate, *rate_interval(rate, rates.std(), members.sum()))
        ends = ("", "_low", "_high")
        return {
            name + end: v for name, values in figures.items() for end, v in zip(ends, values, strict=True)
        }

    def roc(self) -> pd.DataFrame:
        """Return the mean of the draws' ROC curves. Its area is the corrected AUC."""
        rates = np.linspace(0, 1, 201)
        order = np.argsort(-self.margins, axis=1)
        ranked = np.take_along_axis(self.margins, order, axis=1)
        last_of_tie = np.diff(ranked, axis=1, append=-np.inf) < 0
        counted = np.take_along_axis(self.left_out, order, axis=1)
        hits, alarms = ((counted & group[order]).cumsum(axis=1) for group in (self.positive, ~self.positive))
        start = np.zeros(1)
        curves = [
            np.interp(rates, np.append(start, alarm[last] / alarm[-1]), np.append(start, hit[last] / hit[-1]))
            for hit, alarm, last in zip(hits, alarms, last_of_tie, strict=True)
        ]
        curve = np.append(start, np.mean(curves, axis=0))
        return pd.DataFrame({"false_positive_rate": np.append(start, rates), "true_positive_rate": curve})


def correct(
    scores: np.ndarray, positive: np.ndarray, counts: np.ndarray, calibrated: bool = False
) -> Corrected:
    """Correct out-of-fold scores, shape (candidates, subjects), over the draws in `counts`.

    `calibrated` scores are margins already, from a threshold that was chosen without their subject.
    """
    weights, left_out = np.asfortranarray(counts, dtype=float), counts == 0
    drawn = np.array(thread_map(lambda row: weighted_auc(row, positive, weights), scores))
    chosen = drawn.argmax(axis=0)
    margins, aucs = scores[chosen], np.empty(len(counts))
    for candidate in np.unique(chosen):
        these = chosen == candidate
        aucs[these] = weighted_auc(scores[candidate], positive, left_out[these])
        if not calibrated:
            threshold, spread = calibrate(scores[candidate], positive, counts[these])
            margins[these] = (scores[candidate] - threshold[:, None]) / spread[:, None]
    return Corrected(positive, margins, left_out, draws_table(drawn.max(axis=0), aucs))
