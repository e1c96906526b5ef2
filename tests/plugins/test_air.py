"""Both members of the AIR family."""

import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.metrics import root_mean_squared_error as rmse

from xmodes import make
from xmodes.regression.corruption import corrupt


def simulate(n=160, p=120, noise=0.5, seed=0):
    """Return training and test rows whose first half of the columns follow y, and all three factors."""
    rng = np.random.default_rng(seed)
    y = rng.normal(size=n)
    X = np.outer(y, np.arange(p) < p // 2) + noise * rng.normal(size=(n, p))
    X += rng.normal(size=(n, 3)) @ rng.normal(0, 0.4, (3, p))
    return X[:100], y[:100], X[100:], y[100:]


def damage(kind, test, train, group_size=1):
    return corrupt(kind, test, train, 0.2, np.random.default_rng(0), group_size)


@pytest.mark.parametrize("group_size", [1, 4])
@pytest.mark.parametrize("name", ["air", "air_lowrank"])
def test_occlusion_is_found_and_survived(name, group_size):
    X, y, new, truth = simulate()
    model = make(name, group_size=group_size).fit(X, y)
    occluded, where = damage("occlude", new, X, group_size)
    confidence = model.confidence(occluded)
    assert confidence.shape == where.shape
    assert 0 <= confidence.min() <= confidence.max() <= 1
    assert roc_auc_score(~where.ravel(), confidence.ravel()) > 0.95
    assert rmse(truth, model.predict(occluded)) < 1.4 * rmse(truth, model.predict(new))


@pytest.mark.parametrize("name", ["air", "air_lowrank"])
def test_global_weights_fall_on_the_informative_covariates(name):
    X, y, _, _ = simulate()
    weights = make(name).fit(X, y).global_weights_
    assert weights.sum() == pytest.approx(1)
    assert weights[:60].sum() > 0.85


@pytest.mark.parametrize("name", ["air", "air_lowrank"])
def test_occluders_in_the_training_rows_do_little_harm(name):
    X, y, new, truth = simulate()
    dirty = np.vstack([damage("occlude", X[:30], X)[0], X[30:]])
    occluded, _ = corrupt("occlude", new, X, 0.2, np.random.default_rng(1))
    errors = [rmse(truth, make(name).fit(rows, y).predict(occluded)) for rows in (X, dirty)]
    assert errors[1] < 1.4 * errors[0]


@pytest.mark.parametrize("unbiased", [False, True])
@pytest.mark.parametrize("estimate", ["kernel", "mean"])
def test_dynamic_weights_help_under_occlusion(estimate, unbiased):
    X, y, new, truth = simulate()
    occluded, _ = damage("occlude", new, X)
    dynamic, fixed = (
        rmse(
            truth,
            make("air", estimate=estimate, unbiased=unbiased, weights=weights).fit(X, y).predict(occluded),
        )
        for weights in ("dynamic", "global")
    )
    assert dynamic < 0.6 * fixed


def test_air_is_kernel_regression_on_equation_4():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(50, 4))
    y = X @ [3, 2, 1, 0]
    u = (X - X.mean(axis=0)) / X.std(axis=0)
    r2 = (1 - (1 - np.corrcoef(X.T, y)[-1, :-1] ** 2) * 49 / 48).clip(0)
    w = r2 / (1 - r2) / (r2 / (1 - r2)).sum()
    kernel = np.exp(-((u[:, None] - u) ** 2) @ w / (2 * 0.5**2))
    air = make("air", weights="global", bandwidth=0.5).fit(X, y)
    np.testing.assert_allclose(air.global_weights_, w)
    np.testing.assert_allclose(air.predict(X), kernel @ y / kernel.sum(axis=1))


@pytest.mark.parametrize("name", ["air", "air_lowrank"])
def test_an_ordinary_value_is_distrusted_when_the_others_contradict_it(name):
    rng = np.random.default_rng(0)
    y = rng.normal(size=100)
    model = make(name).fit(y[:, None] + 0.1 * rng.normal(size=(100, 20)), y)
    query = np.where(np.arange(20) < 4, -1.0, 1.0)[None]
    confidence = model.confidence(query)[0]
    assert confidence[:4].max() < confidence[4:].min()
    assert model.predict(query) == pytest.approx(1, abs=0.15)


def test_air_holds_two_copies_of_wide_data_and_a_block():
    X = np.random.default_rng(0).normal(size=(400, 10_000))
    tracemalloc.start()
    make("air").fit(X, X[:, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3.5 * X.nbytes


@pytest.mark.parametrize("kind", ["occlude", "noise", "missing", "swap"])
def test_lowrank_repairs_nearly_collinear_rows(kind):
    X, y, new, truth = simulate(noise=1e-3)
    assert rmse(truth, make("air_lowrank").fit(X, y).predict(damage(kind, new, X)[0])) < 0.01


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, shape: rng.normal(size=shape),
        lambda rng, shape: rng.lognormal(size=shape),
        lambda rng, shape: 5.0 * (rng.random(shape) < 0.04),
    ],
    ids=["normal", "heavy tails", "rare events"],
)
def test_lowrank_is_as_accurate_as_ridge_on_clean_rows(draw):
    rng = np.random.default_rng(0)
    X = draw(rng, (400, 10))
    y = X.sum(axis=1) + rng.normal(size=400)
    ours, ridge = (
        rmse(y[200:], make(n).fit(X[:200], y[:200]).predict(X[200:])) for n in ("air_lowrank", "forward")
    )
    assert ours < 1.05 * ridge


def test_lowrank_follows_a_curve_that_ridge_cannot():
    rng = np.random.default_rng(0)
    y = rng.uniform(-2, 2, 800)
    X = np.tanh(2 * y)[:, None] + 0.01 * rng.normal(size=(800, 5))
    ours, ridge = (
        rmse(y[700:], make(n).fit(X[:700], y[:700]).predict(X[700:])) for n in ("air_lowrank", "forward")
    )
    assert ours < 0.5 * ridge


def test_wide_covariates_of_few_rows_do_not_interpolate_by_chance():
    rng = np.random.default_rng(0)
    y, X = rng.normal(size=116), rng.normal(size=(116, 30 * 19))
    X[:, :19] = y[:, None] + 0.2 * X[:, :19]
    air = make("air", group_size=19).fit(X[:16], y[:16])
    assert air.global_weights_[0] > 0.8
    assert air.score(X[16:], y[16:]) > 0.7
