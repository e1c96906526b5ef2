"""Score out-of-fold predictions, with intervals that resample whole units."""

import numpy as np
import pandas as pd
from scipy import special
from scipy.stats import rankdata

from xmodes.core.threads import blocks
from xmodes.evaluation.bootstrap import draw_counts, draws_table
from xmodes.evaluation.metrics import bounded_interval, rate_interval, weighted_auc
from xmodes.regression.folds import unit_strata
from xmodes.regression.target import Target

MOST_UNITS = 2000


def point_scores(target: Target, truth: np.ndarray, prediction: np.ndarray) -> dict[str, float]:
    """Return RMSE, MAE and R², and accuracy for a two-valued target. What is undefined is left out."""
    totals = _row_terms(target, truth, prediction).sum().to_frame().T
    return _from_totals(totals).iloc[0].dropna().to_dict()


def score(
    target: Target, truth: np.ndarray, prediction: np.ndarray, units: np.ndarray, seed: int
) -> tuple[dict[str, float], pd.DataFrame]:
    """Return the metrics with their 95% intervals, and the RMSE of each bootstrap draw."""
    units = whole = np.unique(units, return_inverse=True)[1]
    if units.max() >= MOST_UNITS:
        # Resampling random bundles of units gives the same spread, in bounded memory.
        units = (np.random.default_rng(seed).permutation(units.max() + 1) % MOST_UNITS)[units]
    n_units = units.max() + 1
    high = target.is_high(truth) if target.levels else np.zeros(len(truth), dtype=bool)
    strata = unit_strata(units, high)
    counts = draw_counts(strata & (1 < strata.sum() < n_units - 1), seed)
    sums = _row_terms(target, truth, prediction).groupby(units).sum()
    drawn, left_out = (
        _from_totals(pd.DataFrame(weights @ sums.to_numpy(), columns=sums.columns))
        for weights in (counts, counts == 0)
    )

    metrics = point_scores(target, truth, prediction)
    # The plain percentile interval is too narrow for few units, by the ratio of Student's t to the normal.
    widening = np.sqrt(n_units / (n_units - 1)) * special.stdtrit(n_units - 1, 0.975) / special.ndtri(0.975)
    bounds: dict[str, tuple[float, float]] = {}
    for name in [name for name in ("rmse", "mae", "r2") if name in metrics]:
        bounds[name] = _widened(name, metrics[name], drawn[name].quantile([0.025, 0.975]), widening)
    if target.levels:
        bounds["accuracy"] = rate_interval(metrics["accuracy"], drawn["accuracy"].std(), whole.max() + 1)
    if high.any() and not high.all():
        metrics["auc"] = weighted_auc(prediction, high, np.ones((1, len(high))))[0]
        parts = blocks(len(counts), max(1, 2_000_000 // len(high)))
        spread = np.nanstd(
            np.concatenate([weighted_auc(prediction, high, counts[p][:, units]) for p in parts])
        )
        sizes = (len(np.unique(whole[side])) for side in (high, ~high))
        bounds["auc"] = bounded_interval(metrics["auc"], spread, *sizes)
    for measure, (low, up) in bounds.items():
        metrics |= {f"{measure}_low": low, f"{measure}_high": up}
    return metrics, draws_table(drawn["rmse"].to_numpy(), left_out["rmse"].to_numpy())


def damage_auc(confidence: np.ndarray, damaged: np.ndarray) -> float:
    """How often a damaged covariate has less confidence than a sound one of the same sample."""
    known = ~np.isnan(confidence)
    n_damaged, n_sound = (damaged & known).sum(axis=1), (~damaged & known).sum(axis=1)
    ranks = rankdata(-confidence, axis=1, nan_policy="omit")
    wins = ranks.sum(where=damaged & known) - (n_damaged * (n_damaged + 1) / 2).sum()
    pairs = n_damaged @ n_sound
    return wins / pairs if pairs else np.nan


def _row_terms(target: Target, truth: np.ndarray, prediction: np.ndarray) -> pd.DataFrame:
    error, centred = prediction - truth, truth - truth.mean()
    terms = {"n": 1.0, "squared": error**2, "absolute": np.abs(error), "y": centred, "yy": centred**2}
    if target.levels:
        terms["right"] = 1.0 * (target.is_high(truth) == target.is_high(prediction))
    return pd.DataFrame(terms)


def _from_totals(totals: pd.DataFrame) -> pd.DataFrame:
    means = totals.div(totals["n"], axis=0)
    variance = means["yy"] - means["y"] ** 2
    scores = {
        "rmse": np.sqrt(means["squared"]),
        "mae": means["absolute"],
        "r2": 1 - means["squared"] / variance.where(variance > 1e-12 * means["yy"]),
    }
    return pd.DataFrame(scores | ({"accuracy": means["right"]} if "right" in means else {}))


def _widened(name: str, estimate: float, quantiles: pd.Series, factor: float) -> tuple[float, float]:
    """Stretch an interval about its estimate, in ratios of the error so that it stays in range."""
    errors = np.array([estimate, *quantiles])
    errors = 1 - errors if name == "r2" else errors
    ends = errors[0] * (errors[1:] / errors[0]) ** factor if errors[0] > 0 else errors[1:]
    low, high = 1 - ends if name == "r2" else ends
    return min(low, estimate), max(high, estimate)
