import json

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import eigh, subspace_angles

from xmodes import make


@pytest.mark.parametrize(
    ("case", "eigenvalue_digits", "direction_digits"),
    [
        ("dr_vignette_8_slices", [4, 4, 4, 5], [6, 6, 5, 6]),
        ("sliced_test_11_slices", [9] * 4, [9] * 4),
    ],
)
def test_published_results_are_reproduced(real_data, case, eigenvalue_digits, direction_digits):
    published = json.loads((real_data / "tables/ais_sir_reference.json").read_text())[case]
    table = pd.read_csv(real_data / "tables/ais.csv")
    slicing = {"n_slices": 11} if "11" in case else {"slice_sizes": published["slice_sizes"]}
    sir = make("sir", **slicing).fit(np.log(table[published["predictors_natural_log"]]), table["LBM"])
    for k, direction in enumerate(published["directions"]):
        assert round(sir.eigenvalues_[k], eigenvalue_digits[k]) == published["eigenvalues"][k]
        found = sir.directions_[k] * np.sign(sir.directions_[k] @ direction)
        np.testing.assert_allclose(found, direction, rtol=0, atol=0.51 * 10.0 ** -direction_digits[k])


def test_it_solves_the_generalised_eigenproblem():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 4)) @ rng.normal(size=(4, 4))
    y = X[:, 0] + rng.normal(size=200)
    means = X[y.argsort()].reshape(5, 40, 4).mean(axis=1)
    values, vectors = eigh(np.cov(means.T, bias=True), np.cov(X.T, bias=True))
    sir = make("sir", n_slices=5).fit(X, y)
    np.testing.assert_allclose(sir.eigenvalues_, values[::-1])
    np.testing.assert_allclose(
        np.abs(sir.directions_), np.abs(vectors / np.linalg.norm(vectors, axis=0)).T[::-1]
    )


@pytest.mark.parametrize(
    ("link", "dimension"),
    [(lambda a, b: a**3 + a, 1), (lambda a, b: a / (0.5 + (b + 1.5) ** 2), 2)],
    ids=["one index", "two indices"],
)
def test_it_finds_the_subspace_and_its_dimension(link, dimension):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 8))
    sir = make("sir").fit(X, link(X[:, 0], X[:, 1]) + 0.1 * rng.normal(size=600))
    assert sir.transform(X).shape == (600, dimension)
    assert subspace_angles(sir.directions_[:dimension].T, np.eye(8)[:, :dimension]).max() < 0.3
    np.testing.assert_allclose(sir.transform(X).std(axis=0), 1)


def test_collinear_and_constant_columns_change_nothing():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 3))
    y = X[:, 0] + 0.3 * rng.normal(size=100)
    padded = np.column_stack([X, X[:, 0] - 2 * X[:, 1], np.full(100, 7)])
    plain, sir = make("sir").fit(X, y), make("sir").fit(padded, y)
    np.testing.assert_allclose(sir.eigenvalues_, plain.eigenvalues_)
    np.testing.assert_allclose(sir.predict(padded), plain.predict(X))
    assert not sir.directions_[:, -1].any()


def test_it_learns_with_more_columns_than_rows():
    rng = np.random.default_rng(0)
    y = rng.normal(size=140)
    X = np.outer(y, rng.normal(0, 0.5, 300)) + rng.normal(size=(140, 300))
    assert make("sir").fit(X[:40], y[:40]).score(X[40:], y[40:]) > 0.85
