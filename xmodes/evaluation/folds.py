"""Folds that never split a unit (a subject, or a group of rows) and depend on the data and seed alone."""

from dataclasses import dataclass

import numpy as np

from xmodes.options import check_whole


@dataclass(frozen=True)
class Fold:
    """The indices that train, and those that test."""

    train: np.ndarray
    test: np.ndarray


def deal_folds(strata: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Give each unit a fold number, at random, spreading each stratum evenly over the folds."""
    check_whole("cv.n_folds", n_folds, 2)
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    order = shuffled[np.argsort(strata[shuffled], kind="stable")]
    numbers = np.empty(len(strata), dtype=np.intp)
    numbers[order] = np.arange(len(strata)) % n_folds
    return numbers


def hold_out_each(numbers: np.ndarray) -> list[Fold]:
    """Make one fold for each distinct number, which tests those indices and trains on the rest."""
    return [Fold(np.flatnonzero(numbers != n), np.flatnonzero(numbers == n)) for n in np.unique(numbers)]
