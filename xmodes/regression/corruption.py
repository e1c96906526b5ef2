"""Damage to test samples, to see how a regressor copes and whether its confidence finds it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from xmodes.errors import InputError, suggestion
from xmodes.options import check_positive

KINDS = ("none", "missing", "noise", "occlude", "swap")
STRENGTH = 5.0  # in standard deviations of the training rows


@dataclass
class Damage:
    """The options of the `corruption` group."""

    name: str = "none"
    fraction: float = 0.2

    def __post_init__(self) -> None:
        if self.name not in KINDS:
            raise InputError(f"There is no corruption {self.name!r}. {suggestion(self.name, KINDS)}")
        if self.name == "none" and self.fraction != Damage.fraction:
            raise InputError("corruption.fraction needs a kind of damage, such as corruption=occlude.")
        if self.fraction not in (0, 1) or isinstance(self.fraction, bool):
            check_positive("corruption.fraction", self.fraction, below=1)


def corrupt(
    kind: str,
    test: np.ndarray,
    train: np.ndarray,
    fraction: float,
    rng: np.random.Generator,
    group_size: int = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """Damage `fraction` of each test row's covariates, of `group_size` adjacent columns each.

    "missing" blanks scattered covariates, and "noise" adds Gaussian noise of 5 sd to them. "occlude" sets
    one run of adjacent covariates to the training mean plus or minus 5 sd, and "swap" pastes a training
    row's values there.

    Returns
    -------
    rows : a damaged copy of `test`.
    damaged : booleans, shape (n_test, n_covariates).
    """
    n_rows, n_covariates = len(test), test.shape[1] // group_size
    count = max(fraction > 0, round(fraction * n_covariates))
    place = np.arange(n_covariates)
    if kind in ("missing", "noise"):
        damaged = rng.permuted(np.tile(place < count, (n_rows, 1)), axis=1)
    else:
        start = rng.integers(n_covariates - count + 1, size=(n_rows, 1))
        damaged = (start <= place) & (place < start + count)

    if kind == "missing":
        values = np.full(test.shape, np.nan)
    elif kind == "swap":
        values = train[rng.integers(len(train), size=n_rows)]
    else:
        columns = pd.DataFrame(train, copy=False)  # skips NaN, and is quiet about empty columns
        reach = STRENGTH * columns.std(ddof=0).to_numpy()
        if kind == "noise":
            values = test + reach * rng.standard_normal(test.shape)
        else:
            values = columns.mean().to_numpy() + reach * rng.choice([-1, 1], size=(n_rows, 1))
    return np.where(np.repeat(damaged, group_size, axis=1), values, test), damaged


def random_block(shape: tuple[int, ...], fraction: float, rng: np.random.Generator) -> tuple[slice, ...]:
    """Place a block of the array's proportions, with `fraction` of its area or volume, wholly inside it."""
    sides = [round(length * fraction ** (1 / len(shape))) for length in shape]
    starts = rng.integers(np.subtract(shape, sides) + 1)
    return tuple(slice(start, start + side) for start, side in zip(starts, sides, strict=True))


def inside(block: tuple[slice, ...], positions: np.ndarray) -> np.ndarray:
    """Tell which positions, as array indices of shape (n, n_axes), lie in the block."""
    low, high = np.array([(side.start, side.stop) for side in block]).T - 0.5
    return ((low <= positions) & (positions < high)).all(axis=1)
