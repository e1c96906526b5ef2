"""Compare runs that share their data, folds and bootstrap draws."""

import numpy as np
import pandas as pd

# Multiplies a headline metric into one where more is better.
DIRECTION = {"auc": 1.0, "rmse": -1.0}


def _stack(draws: dict[str, pd.DataFrame], column: str) -> np.ndarray:
    return np.column_stack([table[column].to_numpy(float) for table in draws.values()])


def compare(draws: dict[str, pd.DataFrame], estimates: dict[str, float], headline: str) -> pd.DataFrame:
    """Rank the runs, and give each one's paired difference from the best.

    The intervals hold for all pairs of runs at once, so they hold for whichever run won.
    They come from the units that each draw left out.
    """
    scores = pd.Series({name: estimates[name] for name in draws})
    best = int(np.argmax(DIRECTION[headline] * scores.to_numpy()))
    left_out = _stack(draws, "left_out")
    left_out = left_out[np.isfinite(left_out).all(axis=1)]
    margin = np.full(len(scores), np.inf)
    if len(left_out) > 1:
        left_out -= left_out.mean(axis=0)
        spreads = np.zeros((len(scores), len(scores)))
        largest = np.zeros(len(left_out))
        for run in range(len(scores)):
            gaps = left_out - left_out[:, [run]]
            spreads[run] = gaps.std(axis=0)
            largest = np.maximum(largest, (np.abs(gaps) / np.maximum(spreads[run], 1e-12)).max(axis=1))
        margin = np.quantile(largest, 0.95) * spreads[best]
    difference = scores - scores.iloc[best]
    table = pd.DataFrame(
        {
            "difference": difference,
            "difference_low": difference - margin,
            "difference_high": difference + margin,
            "worse": difference.abs() > margin + 1e-9,
        }
    )
    return table.sort_values("difference", key=abs, kind="stable")


def winner_score(draws: dict[str, pd.DataFrame], headline: str) -> float:
    """Return what picking the best run scores: pick on the units drawn, score on those left out."""
    winners = np.argmax(DIRECTION[headline] * _stack(draws, "drawn"), axis=1)
    return float(np.nanmean(_stack(draws, "left_out")[np.arange(len(winners)), winners]))
