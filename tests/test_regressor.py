"""What holds for every built-in regressor."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

import xmodes
from xmodes import InputError, make

pytestmark = pytest.mark.filterwarnings("error")

BUILT_IN = [make(name) for name in ("forward", "sir", "air", "air_lowrank", "pca_svm")]
VARIANTS = [
    make("forward", penalty="lasso"),
    make("forward", penalty="none"),
    make("air", estimate="mean"),
    make("air", weights="global", unbiased=True),
    make("air", group_size=3),
    make("air_lowrank", group_size=3),
]


@pytest.fixture(params=BUILT_IN + VARIANTS, ids=repr)
def regressor(request):
    return clone(request.param)


def simulate(n=60, p=12, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.normal(size=n)
    return np.outer(y, np.linspace(1, 2, p)) + rng.normal(size=(n, p)), 50 + 10 * y


@pytest.mark.filterwarnings("default")
@parametrize_with_checks(BUILT_IN)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_learns_despite_missing_values(regressor):
    X, y = simulate(150)
    X[np.random.default_rng(1).random(X.shape) < 0.1] = np.nan
    X[:, 0], X[0] = np.nan, np.nan
    assert regressor.fit(X[:100], y[:100]).score(X[100:], y[100:]) > 0.8


@pytest.mark.parametrize("far", [1e3, -1e12, 1e300])
def test_a_far_query_is_finite_and_only_lines_follow_it(regressor, far):
    X, y = simulate()
    prediction = regressor.fit(X, y).predict(np.full((1, 12), far)).item()
    assert np.isfinite(prediction)
    if hasattr(regressor, "confidence"):
        assert y.min() <= prediction <= y.max()
        assert regressor.confidence(np.full((1, 12), far)).max() < 0.01


def test_a_training_row_gets_about_its_target(regressor):
    X, y = simulate()
    assert np.abs(regressor.fit(X, y).predict(X) - y).max() < y.std()


def test_a_row_of_nan_gets_about_the_mean(regressor):
    X, y = simulate()
    blank = np.full((1, 12), np.nan)
    assert regressor.fit(X, y).predict(blank) == pytest.approx(y.mean(), abs=0.2 * y.std())
    if hasattr(regressor, "confidence"):
        assert not regressor.confidence(blank).any()


@pytest.mark.parametrize("value", [0, 0.1, 1e8])
def test_a_constant_target_is_predicted(regressor, value):
    X, _ = simulate()
    np.testing.assert_allclose(regressor.fit(X, np.full(60, value)).predict(X + 1), value)
    if hasattr(regressor, "global_weights_"):
        assert regressor.global_weights_.sum() == pytest.approx(1)


@pytest.mark.parametrize("value", [0.1, np.nan])
def test_constant_features_give_the_mean(regressor, value):
    X, y = simulate()
    predictions = regressor.fit(np.full(X.shape, value), y).predict(X)
    np.testing.assert_allclose(predictions, y.mean(), atol=0.1 * y.std())


@pytest.mark.parametrize("n", [2, 3, 5])
def test_a_few_rows_are_enough(regressor, n):
    X, y = simulate()
    predictions = regressor.fit(X[:n], y[:n]).predict(X)
    assert np.abs(predictions - y.mean()).max() < 6 * y.std()
    assert n < 5 or getattr(regressor, "penalty", "") == "lasso" or np.corrcoef(predictions, y)[0, 1] > 0.5


def test_an_offset_of_1e8_changes_nothing(regressor):
    X, y = simulate()
    plain = regressor.fit(X[:40], y[:40]).predict(X)
    np.testing.assert_allclose(regressor.fit(X[:40] + 1e8, y[:40]).predict(X + 1e8), plain, atol=1e-3)


@pytest.mark.parametrize("p", [12, 90])
def test_units_change_nothing(regressor, p):
    X, y = simulate(p=p)
    X[:40, 0], X[::9, 1], X[50:, 3:6] = 0.1, np.nan, 20
    units = np.logspace(-9, 9, p) * (-1) ** np.arange(p)
    plain = regressor.fit(X[:40], y[:40]).predict(X)
    scaled = regressor.fit(X[:40] * units, 1.8 * y[:40] + 32).predict(X * units)
    np.testing.assert_allclose(scaled, 1.8 * plain + 32, rtol=1e-6)


def test_one_useful_feature_is_found_among_noise(regressor):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 60))
    y = X[:, 7] + 0.05 * rng.normal(size=300)
    assert regressor.fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.9
    if hasattr(regressor, "global_weights_"):
        assert regressor.global_weights_[7 // regressor.group_size] > 0.9


def test_rows_are_predicted_apart_and_input_is_left_alone(regressor):
    X, y = simulate()
    X[40::2, :4], X[41, 5] = 30, np.nan
    kept = X.copy()
    together = regressor.fit(X[:40], y[:40]).predict(X[40:])
    np.testing.assert_allclose([regressor.predict(row[None])[0] for row in X[40:]], together, rtol=1e-9)
    np.testing.assert_array_equal(X, kept)


@pytest.mark.parametrize("name", ["forward", "sir", "air", "air_lowrank"])
@pytest.mark.parametrize("jitter", [0, 0.01], ids=["repeated rows", "repeated visits"])
def test_related_rows_do_not_flatter_the_tuning(name, jitter):
    rng = np.random.default_rng(0)
    subjects = np.arange(200) % 50
    X, y = rng.normal(size=(50, 45))[subjects] + jitter * rng.normal(size=(200, 45)), rng.normal(size=50)
    model = make(name).fit(X, y[subjects], groups=subjects if jitter else None)
    # Nothing can be learned, so new rows should get about the mean. Memorising spreads them as widely as y.
    assert model.predict(rng.normal(size=(200, 45))).std() < 0.6 * y.std()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("air", {"group_size": 5}, "does not divide the 12"),
        ("air", {"group_size": 0}, "group_size must be a whole number"),
        ("air", {"estimate": "median"}, "'kernel', 'mean'"),
        ("air", {"weights": "both"}, "'dynamic', 'global'"),
        ("air", {"unbiased": "no"}, "unbiased"),
        ("air", {"bandwidth": -1}, "bandwidth must be a number above 0"),
        ("air_lowrank", {"rank": 1.5}, "rank must be"),
        ("air_lowrank", {"rank": 12}, "rank must be below"),
        ("forward", {"penalty": "l1"}, "'ridge', 'lasso'"),
        ("forward", {"alpha": "big"}, "alpha must be"),
        ("sir", {"n_slices": 1}, "at least 2"),
        ("sir", {"slice_sizes": [30, 20]}, "60 training rows"),
        ("pca_svm", {"C": 0}, "C must be"),
    ],
)
def test_bad_parameters_are_named(name, options, message):
    with pytest.raises(InputError, match=message):
        make(name, **options).fit(*simulate())


def test_a_subclass_needs_only_its_own_arithmetic():
    class Nearest(xmodes.Regressor):
        def __init__(self, power=2):
            self.power = power

        def fit_standardised(self, X, y, groups):
            self.X_, self.y_ = X, y

        def predict_standardised(self, X):
            return self.y_[(np.abs(X[:, None] - self.X_) ** self.power).sum(axis=2).argmin(axis=1)]

    X, y = simulate()
    X[3, 3] = np.nan
    np.testing.assert_allclose(Nearest().fit(X, y).predict(X), y)
