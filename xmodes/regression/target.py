"""The target as numbers, and its split into a seasonal and a daily part."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from xmodes import tables
from xmodes.errors import InputError, listed, suggestion

N_HARMONICS = 2


@dataclass
class Target:
    """What is predicted.

    Attributes
    ----------
    levels : the low and the high value of a two-valued target; otherwise empty.
    words : what the levels stand for, if the table has words.
    decimals : how many a figure shows, to resolve a tenth of the target's standard deviation.
    """

    name: str
    levels: list[float] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    decimals: int = 2

    def is_high(self, values: np.ndarray) -> np.ndarray:
        """Cut values of a two-valued target at the midpoint."""
        return values > np.mean(self.levels)

    def classes(self, values: np.ndarray) -> np.ndarray:
        """Give each value of a two-valued target its nearer level, as the table spells it."""
        numbers = [int(level) if level % 1 == 0 else level for level in self.levels]
        return np.array(self.words or numbers)[self.is_high(values).astype(int)]


def read_target(table: pd.DataFrame, name: str, positive: Any, where: str) -> tuple[Target, np.ndarray]:
    """Return the target and its values, NaN where it is missing. Two words become 0 and 1."""
    cells = table[name].dropna()
    if cells.empty:
        raise InputError(f"{where}: the target {name!r} is empty.")
    if cells.dtype.kind in "biuf" or (mostly_numbers(cells) and tables.labels(cells).nunique() != 2):
        values = tables.numbers(table, name, where)
        levels = np.unique(values[~np.isnan(values)])
        if positive is not None and (len(levels) != 2 or positive != levels[1]):
            raise InputError(f"data.positive is for a target of two words, and {name!r} holds numbers.")
        target = Target(name, levels.tolist() if len(levels) == 2 else [])
    else:
        spelled = tables.labels(cells)
        target = Target(name, [0.0, 1.0], _order_words(spelled, positive, f"{where}: the target {name!r}"))
        values = (spelled == target.words[-1]).astype(float).reindex(table.index).to_numpy()
    if np.nanmin(values) == np.nanmax(values):
        raise InputError(f"{where}: the target {name!r} has one value, so there is nothing to predict.")
    target.decimals = max(0, 1 - math.floor(math.log10(np.nanstd(values))))
    return target, values


def mostly_numbers(cells: pd.Series) -> bool:
    """Tell a column of numbers with a stray cell, which is named by its row, from a column of words."""
    words = ~cells.dropna().astype(str).str.fullmatch(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
    return words.sum() <= len(words) / 2


def _order_words(spelled: pd.Series, positive: Any, subject: str) -> list[str]:
    words = sorted(spelled.unique(), key=str.casefold)
    if len(words) > 2:
        raise InputError(f"{subject} must hold numbers or two words, but has {listed(words)}.")
    if positive is None:
        return words
    chosen = str(positive).strip().casefold()
    if chosen not in map(str.casefold, words):
        raise InputError(f"{subject} has no value {str(positive)!r}. {suggestion(positive, words)}")
    return sorted(words, key=lambda word: word.casefold() == chosen)


def seasonal_curve(dates: np.ndarray, values: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Fit a smooth yearly cycle to dated values, and read it at other dates."""

    def waves(moments: np.ndarray) -> np.ndarray:
        years = (moments - np.datetime64("2000")) / np.timedelta64(1, "D") / 365.2425
        angles = 2 * np.pi * np.outer(years, np.arange(1, N_HARMONICS + 1))
        return np.hstack([np.sin(angles), np.cos(angles)])

    known = waves(dates)
    centre = known.mean(axis=0)
    known -= centre
    # A slight ridge keeps the curve tame when the dates cover only a part of the year.
    weights = np.linalg.solve(known.T @ known + 0.1 * np.eye(len(centre)), known.T @ values)
    return values.mean() + (waves(at) - centre) @ weights
