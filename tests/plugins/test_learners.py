import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

import xmodes
from xmodes import core


@pytest.fixture(scope="module")
def two_habits():
    """Both classes look at (0, 0) most. One also looks at (6, 0), and the other at (0, 6)."""
    rng = np.random.default_rng(0)
    y = np.arange(6000) % 2
    own = np.where(y[:, None], [6, 0], [0, 6]) * (rng.random((6000, 1)) < 0.3)
    return own + rng.normal(0, 0.7, (6000, 2)), y


@pytest.mark.parametrize(
    "name", ["kmeans", "class_kmeans", "mean_shift", "class_mean_shift", "dual_mode_seek"]
)
def test_each_classes_own_place_gets_a_word(name, two_habits):
    learner = xmodes.make(name, n_words=4 if "kmeans" in name else 20, bandwidth=0.8, random_state=0)
    assert cdist([[6, 0], [0, 6]], learner.fit(*two_habits).cluster_centers_).min(axis=1).max() < 0.3


@pytest.mark.parametrize("name", ["doersch", "dual_mode_seek"])
def test_discriminative_words_tell_the_classes_apart_as_well_as_can_be(name, two_habits):
    points, y = two_habits
    words = xmodes.make(name, n_words=10, bandwidth=0.8, random_state=0).fit(points, y).predict(points)
    assert np.abs(np.bincount(words, 2 * y - 1)).sum() / len(y) > 0.28


def test_seeds_that_meet_give_fewer_words(two_habits):
    assert (
        len(xmodes.make("mean_shift", bandwidth=1.0, random_state=0).fit(*two_habits).cluster_centers_) == 3
    )


def test_weights_move_the_words():
    points, weights = np.array([[0.0, 0], [4, 0], [9, 9]]), [3, 1, 0]
    learner = xmodes.make("kmeans", n_words=1).fit(points, [0, 1, 1], sample_weight=weights)
    np.testing.assert_allclose(learner.cluster_centers_, [[1, 0]])


def test_the_strongest_modes_on_real_faces_are_the_nose_and_the_eyes(real_data):
    table = pd.read_csv(real_data / "gaze" / "faces.csv")
    points, first = table[["x", "y"]].to_numpy(), table["group"] == "dataset1"
    weights = 1 / table.groupby("subject")["x"].transform("size")
    learner = xmodes.make("dual_mode_seek", bandwidth=15, random_state=0).fit(points, first, weights)
    quality = core.signed_kde(points, np.where(first, weights, -weights), learner.cluster_centers_, 15)
    strongest = np.argsort(-np.abs(quality))[:3]
    gaps = cdist([[192, 232], [160, 172], [236, 172]], learner.cluster_centers_[strongest])
    assert gaps.min(axis=1).max() < 10
    assert np.sign(quality[strongest][gaps.argmin(axis=1)]).tolist() == [-1, 1, 1]


def test_logistic_minimises_its_penalised_loss():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(3, 2, (60, 4)), rng.uniform(0.5, 2, 60)
    signs = np.sign(X[:, 0] - 4 + rng.normal(size=60))
    variance = np.trace(np.cov(X.T, aweights=weights, bias=True))

    def loss(w):
        return variance * w[1:] @ w[1:] / 2 + 5 * weights @ np.logaddexp(0, -signs * (X @ w[1:] + w[0]))

    best, model = minimize(loss, np.zeros(5)).x, xmodes.make("logistic", C=5).fit(X, signs, weights)
    np.testing.assert_allclose([model.intercept_, *model.coef_], best, atol=1e-3)


def test_the_svms_grid_gives_what_each_fit_gives(two_habits):
    X, signs, weights = two_habits[0][:80], 2.0 * two_habits[1][:80] - 1, np.linspace(0.5, 2, 80)
    grid = [{"gamma": gamma, "C": C} for C in (8, 1) for gamma in (1, 0.1)]
    singly = [xmodes.make("svm", **one).fit(X, signs, weights).decision_function(X + 0.1) for one in grid]
    np.testing.assert_allclose(
        xmodes.make("svm").grid_scores(grid, X, signs, weights, X + 0.1), singly, atol=1e-6
    )
