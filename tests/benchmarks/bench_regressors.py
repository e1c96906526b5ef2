"""The regressors' kernels beside their peers, and their errors on real tables, clean and corrupt."""

import tracemalloc
import warnings
from collections import defaultdict

import numpy as np
import pandas as pd
from harness import DATA, Accuracy, Speed, seconds
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import RidgeCV
from sklearn.metrics import roc_auc_score, root_mean_squared_error
from sklearn.metrics.pairwise import nan_euclidean_distances
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from statsmodels.nonparametric.kernel_regression import KernelReg

from xmodes import make
from xmodes.core import conditional_density, weighted_distances
from xmodes.numerics.holdout import related_rows
from xmodes.numerics.kernel import KernelRegression
from xmodes.regression.corruption import corrupt

TABLES = {
    "gasoline": ("octane", []),
    "tecator": ("fat", ["water", "protein"]),
    "als": ("als", ["subjectID"]),
}
DAMAGE = {"occlude": "20% occluded", "swap": "20% swapped"}
SEEDS = range(10, 15)


def speed():
    rng = np.random.default_rng(0)
    yield distances(rng)
    yield confidence(rng)
    yield kernel_regression(rng)
    yield wide_fit(rng)


def distances(rng):
    A, B = np.where(rng.random((2, 2000, 1000)) < 0.1, np.nan, rng.normal(size=(2, 2000, 1000)))
    w_a, w_b = rng.random((2, 2000, 1000))
    return Speed(
        "Weighted distances, 2,000 × 2,000 × 1,000",
        "scikit-learn nan_euclidean_distances",
        seconds(lambda: weighted_distances(A, B, w_a, w_b)),
        seconds(lambda: nan_euclidean_distances(A, B, squared=True)),
    )


def confidence(rng):
    r = rng.uniform(0.05, 0.9, 10_000)
    noise, weights = 1 - r**2, r**2 / (1 - r**2)
    u = r + np.sqrt(noise) * rng.normal(size=len(r))

    def direct():
        # In blocks that stay in the cache, which is NumPy's fastest form of the sum.
        sums = [
            np.exp((guesses[:, None] - u / r) ** 2 * (-precisions[:, None] / 2)) @ weights
            for guesses, precisions in zip(np.split(u / r, 1000), np.split(weights, 1000), strict=True)
        ]
        return (np.concatenate(sums) - weights) / (weights.sum() - weights) / np.sqrt(2 * np.pi * noise)

    def binned():
        return conditional_density(u[None], r, noise, weights)[0]

    np.testing.assert_allclose(binned(), direct(), atol=1e-3)
    # A millisecond is easily disturbed, so both get more tries than usual.
    times = (seconds(work, repeats=15) for work in (binned, direct))
    return Speed("Confidence of 10,000 covariates", "direct NumPy sum", *times)


def kernel_regression(rng):
    X = rng.normal(size=(2000, 2))
    y = np.sin(2 * X[:, 0]) + X[:, 1] + 0.3 * rng.normal(size=2000)
    train, test = slice(1000), slice(1000, None)
    with warnings.catch_warnings(action="ignore"):
        theirs = seconds(lambda: KernelReg(y[train], X[train], "cc", "lc").fit(X[test]), repeats=1)
    return Speed(
        "Kernel regression with its bandwidth search, 1,000 × 2",
        "statsmodels KernelReg",
        seconds(lambda: KernelRegression().fit(X[train], y[train]).predict(X[test])),
        theirs,
    )


def wide_fit(rng):
    y, X = rng.normal(size=400), rng.normal(size=(400, 200_000))
    X[:, :2000] += y[:, None]
    tracemalloc.start()
    make("air").fit(X, y)
    peak = X.nbytes + tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Speed("`air` on 400 × 200,000: peak memory with the input", "a budget", peak / 1e9, 3, "GB")


def methods():
    def ridge(*steps):
        return make_pipeline(*steps, StandardScaler(), RidgeCV(np.logspace(-6, 6, 49)))

    return {
        "air_lowrank": make("air_lowrank"),
        "air": make("air"),
        "air without w_x": make("air", weights="global"),
        "forward": make("forward"),
        "scikit-learn ridge": ridge(),
        "ridge on clipped inputs": ridge(MinMaxScaler(clip=True)),
        "random forest": RandomForestRegressor(max_features=1 / 3, random_state=0),
    }


def out_of_fold(X, y, seed):
    """Yield (measure, method, value) for five folds, with the same damage for every method."""
    rng = np.random.default_rng(seed)
    predictions, doubts, damaged = defaultdict(list), defaultdict(list), defaultdict(list)
    folds = list(GroupKFold(5, shuffle=True, random_state=seed).split(X, y, related_rows(X)))
    for train, test in folds:
        rows = {"clean": X[test]}
        for kind, case in DAMAGE.items():
            rows[case], where = corrupt(kind, X[test], X[train], 0.2, rng)
            damaged[case].extend(where.ravel())
        for name, method in methods().items():
            method.fit(X[train], y[train])
            for case in rows:
                predictions[case, name].extend(method.predict(rows[case]))
                if case in damaged and name in ("air", "air_lowrank"):
                    doubts[case, name].extend(-method.confidence(rows[case]).ravel())
    truth = np.concatenate([y[test] for _, test in folds])
    for (case, name), values in predictions.items():
        yield f"RMSE, {case}", name, root_mean_squared_error(truth, values)
    for (case, name), values in doubts.items():
        yield f"AUC of low confidence, {case}", name, roc_auc_score(damaged[case], values)


def accuracy():
    for name, (target, others) in TABLES.items():
        table = pd.read_csv(DATA / "tables" / f"{name}.csv").drop(columns=others)
        y, X = table.pop(target).to_numpy(float), table.to_numpy().copy()
        scores = pd.DataFrame(
            [row for seed in SEEDS for row in out_of_fold(X, y, seed)], columns=["measure", "method", "value"]
        )
        for measure, rows in scores.groupby("measure", sort=False):
            yield Accuracy(name, measure, rows.groupby("method", sort=False)["value"].mean().to_dict())
