"""The grid that one run searches: dictionaries, sets of views, and the classifier's settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from xmodes.errors import InputError, suggestion
from xmodes.gaze.views import COUNT, VIEWS
from xmodes.options import as_names, check_positive

Setting = dict[str, Any]
MOST_GRID_POINTS = 20_000
#: The default lists. A method that has no such parameter passes over them.
STANDARD_KEYS = ("views", "n_words", "relative_bandwidth", "gamma", "C")


@dataclass(frozen=True)
class Search:
    """Grid points run through `dictionaries`, then `view_sets`, then `classifiers`, the last fastest.

    A candidate is the mean of the grid points that differ only in the `averaged` parameters.
    """

    learner: Any
    classifier: Any
    dictionaries: list[Setting]
    view_sets: list[tuple[str, ...]]
    classifiers: list[Setting]
    averaged: list[str]

    @classmethod
    def of(
        cls, learner: Any, classifier: Any, fixed: set[str], lists: Mapping[str, Any], average: Any
    ) -> Self:
        """Build the grid from the `search` lists, less the parameters in `fixed`, which the user set."""
        lists = {key: _values(key, value) for key, value in lists.items() if value is not None}
        for value in lists.get("relative_bandwidth", []):
            check_positive("search.relative_bandwidth", value)
        known = sorted({*STANDARD_KEYS, *learner.get_params(), *classifier.get_params()} - {"random_state"})
        for key in {*lists, *as_names(average)} - set(known):
            raise InputError(f"There is no parameter {key!r} to search or average. {suggestion(key, known)}")
        if "bandwidth" in lists:
            lists.pop("relative_bandwidth", None)
        view_sets = list(dict.fromkeys(map(_view_set, lists.get("views", ["position"]))))
        grids = [_grid(method, lists, fixed) for method in (learner, classifier)]
        if (size := len(grids[0]) * len(view_sets) * len(grids[1])) > MOST_GRID_POINTS:
            raise InputError(f"The search has {size:,} grid points. Keep it to {MOST_GRID_POINTS:,}.")
        for method, grid in zip((learner, classifier), grids, strict=True):
            for setting in grid:
                parameters = {key: value for key, value in setting.items() if key != "relative_bandwidth"}
                clone(method).set_params(**parameters).check_parameters()
        return cls(learner, classifier, grids[0], view_sets, grids[1], as_names(average))

    @cached_property
    def points(self) -> pd.DataFrame:
        """One row a grid point."""
        grid = product(self.dictionaries, self.view_sets, self.classifiers)
        return pd.DataFrame([{**words, "views": "+".join(views), **last} for words, views, last in grid])

    @cached_property
    def candidates(self) -> np.ndarray:
        """Shape (candidates, grid points in each)."""
        chosen = [key for key in self.points if key not in self.averaged]
        if not chosen:
            return np.arange(len(self.points))[None]
        numbers = self.points.astype(str).groupby(chosen, sort=False, dropna=False).ngroup().to_numpy()
        return np.argsort(numbers, kind="stable").reshape(numbers.max() + 1, -1)

    def combine(self, scores: np.ndarray) -> np.ndarray:
        """Turn a row of scores for each grid point into one for each candidate."""
        return scores[self.candidates].mean(axis=1)

    def locate(self, point: int) -> tuple[int, int, int]:
        """Return a grid point's place in `dictionaries`, `view_sets` and `classifiers`."""
        shape = len(self.dictionaries), len(self.view_sets), len(self.classifiers)
        words, views, last = np.unravel_index(point, shape)
        return int(words), int(views), int(last)

    @cached_property
    def middle(self) -> Setting:
        """The middle value of each of the learner's lists: a setting that no score helped to choose."""
        lists = {
            key: _distinct([setting[key] for setting in self.dictionaries]) for key in self.dictionaries[0]
        }
        return {key: values[len(values) // 2] for key, values in lists.items()}


def _distinct(values: list[Any]) -> list[Any]:
    return list({repr(value): value for value in values}.values())


def _values(key: str, value: Any) -> list[Any]:
    values = _distinct(list(value)) if isinstance(value, list | tuple | range | np.ndarray) else [value]
    if not values:
        raise InputError(f"search.{key} is empty. Give it at least one value.")
    return values


def _view_set(text: Any) -> tuple[str, ...]:
    names, known = [name.strip() for name in str(text).split("+")], [*VIEWS, COUNT]
    for name in set(names) - set(known):
        raise InputError(f"search.views: there is no view {name!r}. {suggestion(name, known)}")
    return tuple(name for name in known if name in names)


def _grid(method: Any, lists: Mapping[str, list[Any]], fixed: set[str]) -> list[Setting]:
    own = {}
    for key, values in lists.items():
        parameter = key.removeprefix("relative_")
        applies = parameter in method.searched or key not in STANDARD_KEYS
        if applies and parameter in method.get_params() and parameter not in fixed:
            own[key] = values
    return [dict(zip(own, values, strict=True)) for values in product(*own.values())]
