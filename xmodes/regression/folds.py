"""Which rows train and which test, and which rows an interval must resample together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xmodes import tables
from xmodes.errors import InputError, listed, suggestion
from xmodes.evaluation.folds import Fold, deal_folds, hold_out_each
from xmodes.numerics.holdout import join, twin_rows
from xmodes.options import as_names, check_positive, check_whole

NAMES = ("kfold", "loso", "future", "first_year")
LEAST_TRAINING_ROWS = 4
MOST_FOLDS = 2000
PERIODS: dict[float, str] = {7: "weeks", 1: "days"}
SUBJECT = re.compile(
    r"(p|pt|r)?id|(subject|subj|participant|patient|person|animal)[ _.-]?(id|no|nr|number|code|name)?",
    re.IGNORECASE,
)


@dataclass
class Plan:
    """The folds by name, each row's unit of resampling, and what a reader should know of them."""

    folds: dict[Any, Fold]
    units: np.ndarray
    notes: list[str]


@dataclass
class Splitting:
    """The options of the `cv` group; conf/regress.yaml and conf/cv/ describe them."""

    name: str = "kfold"
    n_folds: int = 10
    group: Any = None
    column: Any = None
    time: Any = None
    block_days: float | None = None
    start: Any = None

    def __post_init__(self) -> None:
        if self.name not in NAMES:
            raise InputError(f"cv={self.name} is not for regress. {suggestion(self.name, NAMES)}")
        check_whole("cv.n_folds", self.n_folds, 2)
        if self.block_days is not None:
            check_positive("cv.block_days", self.block_days)
        if self.column is not None and self.name != "kfold":
            raise InputError(f"cv.column and cv={self.name} both set the folds. Give one of them.")
        if self.start is not None and self.name != "future":
            raise InputError("cv.start is the first time that tests under cv=future. Add that, or remove it.")
        if self.n_folds != Splitting.n_folds and self.name != "kfold":
            raise InputError(f"cv={self.name} has no use for cv.n_folds. Remove one of them.")

    def columns(self) -> list[str]:
        """Name the columns that define folds."""
        return [*as_names(self.group or None), *as_names(self.column), *as_names(self.time)]

    def plan(
        self,
        table: pd.DataFrame,
        where: str,
        contents: np.ndarray,
        clock: np.ndarray | None,
        strata: np.ndarray,
        seed: int,
        ids: Sequence[str] = (),
    ) -> Plan:
        """Split the table's rows.

        `contents` tells identical samples, `clock` is the data's own order in time if it has one, and each
        of the `strata` is spread evenly over random folds. `ids` are the columns that name samples.
        """
        notes: list[str] = []
        twins = twin_rows(contents)
        if repeats := len(twins) - twins.max() - 1:
            notes.append(f"{repeats} rows repeat the features of another. No row is trained on its twin.")
        if self.time is not None:
            clock = _read_clock(table, self.time, where)
        at_random = self.name in ("kfold", "loso") and self.column is None
        subjects = _repeating_subjects(table, ids, where) if self.group is None else []
        names = as_names(self.group or None)
        if subjects and at_random and clock is None:
            names = subjects
            notes.append(
                f"{listed(names)} repeats, so it stands in for cv.group; cv.group=false undoes that."
            )
        groups = [pd.factorize(_read_labels(table, name, where))[0] for name in names]
        if groups:
            notes.append(f"Rows that share {listed(names)} are tested together and resampled together.")
        related = join(twins, *groups)

        units = related
        if clock is not None and (not groups or (at_random and self.time is not None)):
            blocks, kind = self._blocks(clock)
            units = join(related, blocks)
            notes.append(f"{'Folds and intervals' if at_random else 'Intervals'} keep {kind} whole.")
        elif self.block_days is not None:
            raise InputError("cv.block_days needs blocks of time. Add cv.time=COLUMN, without cv.group.")

        folds = self._dealt(units, strata, seed) if at_random else self._given(table, where, clock)
        shared = {name: np.isin(related[fold.train], related[fold.test]) for name, fold in folds.items()}
        if groups and (count := sum(rows.sum() for rows in shared.values())):
            notes.append(f"{count} rows were kept from training, because their group is tested in that fold.")
        folds = {name: Fold(fold.train[~shared[name]], fold.test) for name, fold in folds.items()}
        _check(folds, units)
        notes += [
            f"Some {name!r} are both trained on and tested, which flatters the scores for new ones. "
            f"cv.group={name} prevents that."
            for name in subjects
            if _is_split(tables.labels(table[name].dropna()).reindex(table.index), folds)
        ]
        return Plan(folds, units, notes)

    def _blocks(self, clock: np.ndarray) -> tuple[np.ndarray, str]:
        if clock.dtype.kind == "M":
            days = (clock - np.datetime64("2001-01-01")) / np.timedelta64(1, "D")  # a Monday
            for length in [self.block_days] if self.block_days else PERIODS:
                blocks = np.unique(days // length, return_inverse=True)[1]
                if self.block_days or blocks.max() + 1 >= 2 * self.n_folds:
                    return blocks, PERIODS.get(length, f"blocks of {length:g} days")
        elif self.block_days is not None:
            raise InputError("cv.block_days needs a column of dates.")
        ranks = np.unique(clock, return_inverse=True)[1]
        count = min(2 * self.n_folds, ranks.max() + 1)
        return ranks * count // (ranks.max() + 1), f"{count} runs of successive samples"

    def _dealt(self, units: np.ndarray, strata: np.ndarray, seed: int) -> dict[Any, Fold]:
        if self.name == "loso":
            if units.max() >= MOST_FOLDS:
                raise InputError(
                    f"cv=loso would make over {MOST_FOLDS} folds. Add cv.group, or use cv=kfold."
                )
            return dict(enumerate(hold_out_each(units)))
        return dict(
            enumerate(hold_out_each(deal_folds(unit_strata(units, strata), self.n_folds, seed)[units]))
        )

    def _given(self, table: pd.DataFrame, where: str, clock: np.ndarray | None) -> dict[Any, Fold]:
        if self.column is not None:
            numbers, names = pd.factorize(_read_labels(table, self.column, where), sort=True)
            if self.n_folds not in (Splitting.n_folds, len(names)):
                raise InputError(f"cv.column gives {len(names)} folds, so remove cv.n_folds={self.n_folds}.")
            return dict(zip(names.tolist(), hold_out_each(numbers), strict=True))
        if clock is None:
            raise InputError(f"cv={self.name} needs the rows' times. Add cv.time=COLUMN.")
        later = clock >= self._first_test(clock)
        if later.all() or not later.any():
            first, last = pd.Series(clock).agg(["min", "max"])
            side = "train" if later.any() else "test"
            raise InputError(
                f"cv={self.name} leaves nothing to {side} on: the times run from {first} to {last}. "
                "Use cv=future, with a cv.start between them."
            )
        return {0: Fold(np.flatnonzero(~later), np.flatnonzero(later))}

    def _first_test(self, clock: np.ndarray) -> Any:
        dated = clock.dtype.kind == "M"
        if self.name == "first_year":
            if not dated:
                raise InputError("cv=first_year needs a column of dates. Name it with cv.time=COLUMN.")
            return (pd.Timestamp(clock.min()).normalize() + pd.DateOffset(years=1)).to_datetime64()
        if self.start is None:
            return np.sort(clock)[len(clock) * 3 // 4]
        try:
            return (
                pd.to_datetime(str(self.start), format="ISO8601").to_datetime64()
                if dated
                else float(self.start)
            )
        except ValueError:
            form = "a date such as 2017-03-01" if dated else "a number"
            raise InputError(f"cv.start must be {form}, like the rows' times, not {self.start!r}.") from None


def _repeating_subjects(table: pd.DataFrame, ids: Sequence[str], where: str) -> list[str]:
    """Name the columns that seem to tell whom a row is of, where someone has several rows."""
    names = [*filter(SUBJECT.fullmatch, table.columns), *(tables.column(table, name, where) for name in ids)]
    return [name for name in dict.fromkeys(names) if tables.labels(table[name].dropna()).duplicated().any()]


def _is_split(labels: pd.Series, folds: dict[Any, Fold]) -> bool:
    return any(labels.iloc[fold.test].dropna().isin(labels.iloc[fold.train]).any() for fold in folds.values())


def unit_strata(units: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Give each unit, numbered from 0, the stratum (False or True) of most of its rows."""
    return np.bincount(units, strata) * 2 > np.bincount(units)


def read_dates(table: pd.DataFrame, name: Any, where: str) -> np.ndarray:
    """Return a column that has a date in every row."""
    return tables.times(table, _filled(table, name, where), where).dt.tz_localize(None).to_numpy()


def _read_clock(table: pd.DataFrame, name: Any, where: str) -> np.ndarray:
    cells = table[_filled(table, name, where)]
    return cells.to_numpy(float) if pd.api.types.is_numeric_dtype(cells) else read_dates(table, name, where)


def _read_labels(table: pd.DataFrame, name: Any, where: str) -> pd.Series:
    cells = table[_filled(table, name, where)]
    return cells.convert_dtypes() if pd.api.types.is_numeric_dtype(cells) else tables.labels(cells)


def _filled(table: pd.DataFrame, name: Any, where: str) -> str:
    found = tables.column(table, str(name), where)
    if len(empty := table.index[table[found].isna()]):
        raise InputError(f"{where}, row {empty[0]}: {found!r} is empty, and the folds need it. Fill it in.")
    return found


def _check(folds: dict[Any, Fold], units: np.ndarray) -> None:
    for name, fold in folds.items():
        if len(fold.train) < LEAST_TRAINING_ROWS:
            raise InputError(
                f"Fold {name} has {len(fold.train)} rows to train on, once groups and identical rows are "
                f"kept together, and needs {LEAST_TRAINING_ROWS}. Use more rows, or other folds."
            )
    if len(np.unique(units[np.concatenate([fold.test for fold in folds.values()])])) < 2:
        raise InputError("Only one row, group or block of time is tested. Use more rows, or other folds.")
