"""A table whose columns are the features."""

import json
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xmodes import tables
from xmodes.errors import InputError, listed
from xmodes.options import as_names, check_whole
from xmodes.regression.descriptors import Columns
from xmodes.regression.sources.base import Samples, Source
from xmodes.regression.sources.screening import copies_of_target, one_sided, row_ids
from xmodes.regression.target import mostly_numbers


@dataclass
class Table(Source):
    """Every column is a feature, but for the target, the id, those dropped and those that define folds."""

    name = "table"

    id: Any = None
    drop: Any = None
    keep: Any = None

    @property
    def names_rows(self) -> bool:
        return self.id is None

    def id_columns(self) -> list[str]:
        return as_names(self.id)

    def open(self, table: pd.DataFrame, truth: np.ndarray, reserved: list[str], group_size: int) -> Samples:
        left_out = {*reserved, *self._find(table, as_names(self.id) + as_names(self.drop))}
        features = table.loc[:, ~table.columns.isin(left_out)]
        if features.columns.empty:
            raise InputError(f"{self.where} has no columns left to serve as features.")
        text = [name for name in _not_numeric(features) if not mostly_numbers(features[name])]
        numeric = features.drop(columns=text)
        X = self._numbers(numeric)
        self._screen(numeric.columns, X, truth, text, self._find(table, as_names(self.keep)))
        check_whole("regressor.group_size", group_size, 1)
        if X.shape[1] % group_size:
            raise InputError(f"regressor.group_size={group_size} does not divide the {X.shape[1]} features.")
        return Samples.describe(self._names(table), X, Columns(list(features.columns), group_size))

    def open_new(self, table: pd.DataFrame, descriptor: Columns) -> Samples:
        X = self._numbers(table[self._find(table, list(descriptor.names))])
        return Samples.describe(self._names(table), X, descriptor)

    def notes(self, samples: Samples) -> list[str]:
        empty = np.isnan(samples.items).all(axis=1).sum()
        return [f"{empty} rows have no features at all, so their predictions say nothing."] if empty else []

    def suspicions(self, samples: Samples, truth: np.ndarray) -> list[str]:
        names = np.array(samples.descriptor.names)[one_sided(samples.items, truth)]
        note = (
            f"{listed(names)} never varies in one class, and mostly differs in the other. "
            "If that follows from the class, it flatters the scores: add it to data.drop."
        )
        return [note] if len(names) else []

    def _find(self, table: pd.DataFrame, names: list[str]) -> list[str]:
        return [name if name in table.columns else tables.column(table, name, self.where) for name in names]

    def _names(self, table: pd.DataFrame) -> np.ndarray:
        names = table.index.to_series() if self.id is None else table[self._find(table, [str(self.id)])[0]]
        return names.astype("str").fillna("").to_numpy(object)

    def _numbers(self, features: pd.DataFrame) -> np.ndarray:
        spelled = {name: tables.numbers(features, name, self.where) for name in _not_numeric(features)}
        X = np.ascontiguousarray(features.assign(**spelled).to_numpy(float, na_value=np.nan))
        for name in features.columns[np.isinf(X).any(axis=0)]:
            tables.numbers(features, name, self.where)  # raises, naming the cell
        return X

    def _screen(
        self, names: pd.Index, X: np.ndarray, truth: np.ndarray, text: list[str], keep: list[str]
    ) -> None:
        checked = ~names.isin(keep)
        copies = copies_of_target(X, truth) & checked
        faults = {
            "holds text": text,
            "gives the target away": list(names[copies]),
            "is an id": list(names[row_ids(names, X) & checked & ~copies]),
        }
        found = [name for columns in faults.values() for name in columns]
        if not found:
            return
        causes = "; ".join(
            f"{'each of ' * (len(c) > 1)}{listed(c)} {fault}" for fault, c in faults.items() if c
        )
        quoted = [
            name if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) else json.dumps(name, ensure_ascii=False)
            for name in as_names(self.drop) + found
        ]
        other = (
            " A column that is a true feature can go in data.keep instead." if len(found) > len(text) else ""
        )
        raise InputError(f"{self.where}: {causes}. Add 'data.drop=[{','.join(quoted)}]'.{other}")


def _not_numeric(table: pd.DataFrame) -> list[str]:
    return [name for name, kind in zip(table.columns, table.dtypes, strict=True) if kind.kind not in "biuf"]
