"""Checks on what the kernels are given, since they check nothing themselves."""

import numpy as np
from numpy.typing import ArrayLike


def as_points(values: ArrayLike, name: str, dimensions: int | None = None) -> np.ndarray:
    """Return finite floats of shape (n, dimensions)."""
    points = np.ascontiguousarray(values, dtype=float)
    if points.ndim != 2 or not points.shape[1] or dimensions not in (None, points.shape[1]):
        raise ValueError(f"{name} must have shape (n, {dimensions or 'd'}), not {points.shape}.")
    if not np.isfinite(points).all():
        raise ValueError(f"{name} must be finite.")
    return points


def as_weights(values: ArrayLike | None, count: int, name: str = "weights") -> np.ndarray:
    """Return `count` finite floats; None gives ones."""
    weights = np.ones(count) if values is None else np.ascontiguousarray(values, dtype=float)
    if weights.shape != (count,) or not np.isfinite(weights).all():
        raise ValueError(f"{name} must be {count} finite numbers, one for each row.")
    return weights


def as_positive(value: float, name: str) -> float:
    """Return a finite float above 0."""
    if not 0 < value < np.inf:
        raise ValueError(f"{name} must be a positive number, not {value!r}.")
    return float(value)
