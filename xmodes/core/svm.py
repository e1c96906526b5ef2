"""The exact RBF SVM at many values of C, for about the price of one."""

import numpy as np
from numpy.typing import ArrayLike

from xmodes.core import _svm
from xmodes.core.arrays import as_points, as_positive, as_weights
from xmodes.core.threads import blocks


def svm_path(
    X: ArrayLike, y: ArrayLike, gamma: float, Cs: ArrayLike, sample_weight: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Solve the SVM with kernel exp(-gamma |x - z|²) at each C.

    Parameters
    ----------
    X : shape (n, d)
    y : shape (n,), with two values. The larger is the positive class.
    Cs : in any order.
    sample_weight : multiplies C for each row.

    Returns
    -------
    coefficients : y * alpha, shape (len(Cs), n).
    intercepts : shape (len(Cs),). The decision value at x is kernel(x, X) @ coefficients + intercept.
    """
    rows = as_points(X, "X")
    weights = as_weights(sample_weight, len(rows), "sample_weight")
    costs = np.array([as_positive(C, "C") for C in np.ravel(Cs)])
    classes, labels = np.unique(y, return_inverse=True)
    if labels.shape != weights.shape or (weights < 0).any():
        raise ValueError("y and sample_weight need one value for each row of X, and no negative weight.")
    used = np.flatnonzero(weights)
    if len(classes) != 2 or np.ptp(labels[used]) == 0:
        raise ValueError("y must hold two classes, each with some weight.")

    # Identical rows of one class act as one row with their summed weight.
    table = np.column_stack([rows[used], labels[used]])
    keys = table.view(np.dtype((np.void, table.strides[0]))).ravel()
    _, firsts, merged = np.unique(keys, return_index=True, return_inverse=True)
    mass = np.bincount(merged, weights[used])
    signs = 2 * table[firsts, -1] - 1
    distinct = table[firsts, :-1]
    # Taking off a median keeps distances precise and sparse columns sparse.
    sample = np.sort(distinct[:: len(distinct) // 31 + 1], axis=0)
    features = np.ascontiguousarray((distinct - sample[len(sample) // 2]).T)

    lower, upper = np.minimum(signs * mass, 0), np.maximum(signs * mass, 0)
    start, pivot = _guess(features, signs, mass)
    path = _svm.Path(features, signs, lower, upper, start, pivot, as_positive(gamma, "gamma"))
    coefficients, intercepts = np.zeros((len(costs), len(rows))), np.zeros(len(costs))
    share = weights[used] / mass[merged]
    for index in np.argsort(costs):
        C = costs[index]
        solution, values = path.advance(C)
        solution = solution.clip(C * lower, C * upper)
        coefficients[index, used] = solution[merged] * share
        # With no free vector a range of intercepts is optimal: take its middle, as libsvm does.
        errors, rounding = signs - values, 1e-12 * np.abs(solution).sum()
        at_least = errors[solution < C * upper - np.minimum(rounding, C * mass / 2)].max()
        at_most = errors[solution > C * lower + np.minimum(rounding, C * mass / 2)].min()
        intercepts[index] = (at_least + at_most) / 2
    return coefficients, intercepts


def rbf_sums(queries: np.ndarray, X: np.ndarray, gamma: float, coefficients: np.ndarray) -> np.ndarray:
    """Return kernel(queries, X) @ coefficients, holding only a block of the kernel at a time."""
    centre = X.mean(axis=0)
    rows, places = X - centre, queries - centre
    norms = np.einsum("ij,ij->i", rows, rows)
    sums = np.empty((len(places), *coefficients.shape[1:]))
    for part in blocks(len(places), 64):
        kernel = (2 * places[part]) @ rows.T
        kernel -= norms
        kernel -= np.einsum("ij,ij->i", places[part], places[part])[:, None]
        kernel *= gamma
        sums[part] = np.exp(kernel, out=kernel) @ coefficients
    return sums


def _guess(features: np.ndarray, signs: np.ndarray, mass: np.ndarray) -> tuple[np.ndarray, int]:
    """Guess the solution at a small C: all of the lighter class, and the heavier one's rows nearest to it."""
    heavy = signs == (1 if signs @ mass > 0 else -1)
    light_mass = mass[~heavy].sum()
    away = features @ np.where(heavy, mass / mass[heavy].sum(), -mass / light_mass)
    order = np.flatnonzero(heavy)[np.argsort(away @ features[:, heavy], kind="stable")]
    before = np.cumsum(mass[order]) - mass[order]
    amounts = mass.copy()
    amounts[order] = np.clip(light_mass - before, 0, mass[order])
    return signs * amounts, int(order[np.flatnonzero(amounts[order])[-1]])
