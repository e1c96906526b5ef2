"""The regressors `forward` and `pca_svm`, against scikit-learn's pipelines."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from xmodes import make


def simulate(p):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, p)) * rng.uniform(1, 9, p) + 3
    return X, X[:, 0] / X[:, 0].std() + 0.3 * rng.normal(size=80)


@pytest.mark.parametrize("p", [6, 100])
@pytest.mark.parametrize(
    ("options", "peer"), [({"alpha": 3}, Ridge(3)), ({"penalty": "none"}, LinearRegression())]
)
def test_forward_is_linear_regression(options, peer, p):
    X, y = simulate(p)
    expected = make_pipeline(StandardScaler(), peer).fit(X[:50], y[:50]).predict(X)
    np.testing.assert_allclose(make("forward", **options).fit(X[:50], y[:50]).predict(X), expected)


def test_the_lasso_selects():
    coefficients = make("forward", penalty="lasso").fit(*simulate(100)).coef_
    assert coefficients[0] > 0.8
    assert np.count_nonzero(coefficients) < 30


def test_pca_svm_puts_the_classifiers_boundary_at_the_midpoint():
    X, y = simulate(6)
    diagnosis = np.where(y > np.quantile(y, 0.7), 2, 0)
    peer = make_pipeline(StandardScaler(), PCA(4), LinearSVC(C=600 / 6)).fit(X, diagnosis)
    predictions = make("pca_svm", n_components=4, C=600).fit(X, diagnosis).predict(X)
    np.testing.assert_array_equal(predictions > 1, peer.predict(X) == 2)
    assert 0 <= predictions.min() < predictions.max() <= 2
