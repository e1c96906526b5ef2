import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from xmodes import InputError
from xmodes.numerics.cleaning import clean
from xmodes.numerics.factors import FactorModel
from xmodes.numerics.holdout import inner_folds, related_rows
from xmodes.numerics.kernel import BANDWIDTHS, KernelRegression
from xmodes.numerics.linear import TunedRidge
from xmodes.numerics.reductions import WeakReductions, minimum_variance_weights
from xmodes.numerics.slices import even_slices, given_slices


@given(st.lists(st.floats(0.1, 10), min_size=1, max_size=8))
def test_lemma_1_minimises_the_variance(variances):
    count = len(variances)
    best = minimize(
        lambda w: w**2 @ variances,
        np.full(count, 1 / count),
        bounds=[(0, 1)] * count,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-14,
    )
    np.testing.assert_allclose(minimum_variance_weights(np.array(variances)), best.x, atol=1e-5)


def test_guesses_are_unbiased_and_weighted_by_their_precision():
    rng = np.random.default_rng(0)
    y = rng.normal(size=20_000)
    y = (y - y.mean()) / y.std()
    X = np.outer(y, [1, 1, -1, 0, 0, 0]) + rng.normal(size=(20_000, 6))
    model = WeakReductions(2).fit(X - X.mean(axis=0), y)
    guesses = model.transform(X)[:, :2] / model.slopes_[:2]
    np.testing.assert_allclose(y @ guesses / len(y), 1, atol=0.01)
    np.testing.assert_allclose(model.weights_, [2 / 3, 1 / 3, 0], atol=0.02)


@pytest.mark.parametrize("p", [3, 50])
@pytest.mark.parametrize("groups", [np.arange(30), np.arange(30) % 3, np.arange(30).clip(0, 20)])
def test_ridges_held_out_residuals_equal_refitting(p, groups):
    rng = np.random.default_rng(0)
    X, y = rng.normal(1, 1, (30, p)), rng.normal(2, 1, 30)
    ridge = TunedRidge(0.7).fit(X, y, groups)
    refitted = cross_val_predict(Ridge(0.7), X, y, groups=groups, cv=LeaveOneGroupOut())
    np.testing.assert_allclose(ridge.residuals_, y - refitted)
    np.testing.assert_allclose(ridge.predict(X), Ridge(0.7).fit(X, y).predict(X))


def test_the_bandwidth_has_the_least_held_out_error():
    rng = np.random.default_rng(0)
    x, groups = rng.normal(size=(80, 1)), np.arange(80) // 2
    y = np.sin(3 * x[:, 0]) + 0.3 * rng.normal(size=80)
    bandwidths = BANDWIDTHS[BANDWIDTHS > 0.03]
    kernels = np.exp(-((x - x.T) ** 2) / (2 * bandwidths[:, None, None] ** 2)) * (groups[:, None] != groups)
    errors = ((kernels @ y / kernels.sum(axis=2) - y) ** 2).mean(axis=1)
    assert KernelRegression().fit(x, y, groups).bandwidth_ == bandwidths[errors.argmin()]


def test_kernel_regression_holds_only_a_block_of_distances():
    x = np.linspace(-2, 2, 8000)[:, None]
    tracemalloc.start()
    predictions = KernelRegression().fit(x, x[:, 0] ** 2).predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 8000**2 / 5
    np.testing.assert_allclose(predictions, x[:, 0] ** 2, atol=0.02)


def test_misfits_are_the_gaussian_conditional_z_scores():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(61, 2)) @ rng.normal(size=(2, 8)) + 0.3 * rng.normal(size=(61, 8))
    model, y = FactorModel(rank=2), X[1:, 0] - X[1:, 0].mean()
    model.fit_misfits(X[1:], y, np.ones((60, 8), bool), inner_folds(y, np.arange(60)))
    trust = np.array([[1.0, 1, 1, 0, 1, 1, 0, 1]])
    _, misfits = model.reconstruct(X[:1], trust, model.mean_)
    covariance, x = model.loadings_ @ model.loadings_.T + np.diag(model.noise_), X[0] - model.mean_
    for j in range(8):
        others = np.flatnonzero(trust[0] * (np.arange(8) != j))
        slopes = np.linalg.solve(covariance[np.ix_(others, others)], covariance[others, j])
        variance = covariance[j, j] - slopes @ covariance[others, j]
        assert misfits[0, j] ** 3 == pytest.approx((x[j] - slopes @ x[others]) ** 2 / variance)


def test_repairing_a_training_row_does_not_write_its_target_into_it():
    rng = np.random.default_rng(0)
    y, X = rng.normal(size=60), rng.normal(size=(60, 3)) @ rng.normal(size=(3, 1500))
    X += 2 * rng.normal(size=X.shape)
    X[rng.random(X.shape) < 0.3] = np.nan
    y -= y.mean()
    assert clean(X / 2.6, y, np.arange(60), 4, 1).error > 0.9 * y @ y


def test_repeats_and_labels_join_rows():
    X = np.array([[1, np.nan], [2, 0], [1, np.nan], [3, 0], [4, 0]])
    assert related_rows(X).tolist() == [0, 1, 0, 2, 3]
    assert related_rows(X, list("abbcc")).tolist() == [0, 0, 0, 1, 1]
    assert related_rows(X, [7] * 5).tolist() == [0, 1, 0, 2, 3]
    with pytest.raises(InputError, match="each of the 5 rows"):
        related_rows(X, [1, 2])


def test_inner_folds_keep_groups_whole():
    groups = np.arange(40) % 13
    folds = inner_folds(np.sin(np.arange(40)), groups)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(40))
    assert not any(set(groups[train]) & set(groups[test]) for train, test in folds)


@given(st.lists(st.integers(0, 30), min_size=2, max_size=60), st.integers(2, 12))
def test_slices_follow_y_and_keep_ties(values, count):
    y = np.sort(values)
    slices = even_slices(y, count)
    assert set(np.diff(slices)) <= {0, 1}
    assert not np.diff(slices)[np.diff(y) == 0].any()
    assert min(2, len(set(values))) <= slices.max() + 1 <= count


def test_given_slices_keep_ties_too():
    assert given_slices(np.array([4, 1, 2, 2, 3]), [2, 2, 1]).tolist() == [2, 0, 0, 0, 1]
