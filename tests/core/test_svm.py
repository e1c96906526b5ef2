import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from xmodes.core import rbf_sums, svm_path

CS = 2.0 ** np.arange(17)


def histograms(rng, n, words=12, draws=6, shift=0.3):
    y = np.where(np.arange(n) % 3 == 0, 1, -1)
    chances = rng.dirichlet(np.full(words, 2))
    tilted = (1 - shift) * chances + shift * rng.dirichlet(np.ones(words))
    return rng.multinomial(draws, np.where(y[:, None] > 0, tilted, chances)) / draws, y


def worst_gap(X, y, gamma, Cs=CS, weights=None):
    """The largest relative duality gap, of solutions that are checked to be feasible."""
    coefficients, intercepts = svm_path(X, y, gamma, Cs, weights)
    weights = np.ones(len(y)) if weights is None else weights
    kernel, gaps = np.exp(-gamma * ((X[:, None] - X) ** 2).sum(axis=2)), []
    for C, a, b in zip(Cs, coefficients, intercepts, strict=True):
        assert (a * y >= 0).all()
        assert (a * y <= C * weights * (1 + 1e-12)).all()
        assert abs(a.sum()) <= 1e-7 * np.abs(a).sum()
        values = kernel @ a
        primal = a @ values / 2 + C * weights @ np.maximum(1 - y * (values + b), 0)
        gaps.append((primal - (a @ y - a @ values / 2)) / primal)
    return max(gaps)


@pytest.mark.parametrize("gamma", [2**-6, 2**-3, 1])
@pytest.mark.parametrize("case", ["plain", "identical rows", "opposite labels", "separable", "all alike"])
def test_the_duality_gap_is_small_at_every_C(case, gamma):
    X, y = histograms(np.random.default_rng(0), 240, draws=2 if case == "identical rows" else 20)
    if case == "opposite labels":
        X, y = np.vstack([X, X[:80]]), np.append(y, -y[:80])
    X = {"separable": X + (y[:, None] > 0), "all alike": 0 * X}.get(case, X)
    assert worst_gap(X, y, gamma) <= 1e-4


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(2, 170),
    words=st.integers(2, 20),
    draws=st.sampled_from([1, 3, 150]),
    gamma=st.sampled_from([2**-6, 2**-3, 1, 30]),
    balanced=st.booleans(),
)
def test_ties_and_balanced_weights_never_stall_the_path(seed, n, words, draws, gamma, balanced):
    X, y = histograms(np.random.default_rng(seed), n, words, draws)
    weights = n / 2 / np.where(y > 0, (y > 0).sum(), (y < 0).sum()) if balanced else None
    assert worst_gap(X, y, gamma, weights=weights) <= 1e-4


def test_small_C_agrees_with_libsvm_in_any_order_and_with_weights():
    rng = np.random.default_rng(1)
    X, y = histograms(rng, 200, draws=20)
    weights, Cs = rng.uniform(0.2, 3, 200) * (np.arange(200) > 5), [8, 0.5, 32]
    coefficients, intercepts = svm_path(X, y, 1.0, Cs, weights)
    for C, a, b in zip(Cs, coefficients, intercepts, strict=True):
        theirs = SVC(C=C, gamma=1.0, tol=1e-8).fit(X[6:], y[6:], weights[6:]).decision_function(X)
        np.testing.assert_allclose(rbf_sums(X, X, 1.0, a) + b, theirs, atol=1e-3)


def test_rbf_sums_match_the_whole_kernel_far_from_the_origin():
    rng = np.random.default_rng(2)
    X, queries, a = rng.normal(size=(50, 3)), rng.normal(size=(150, 3)), rng.normal(size=(50, 2))
    expected = rbf_kernel(queries, X, gamma=0.3) @ a
    np.testing.assert_allclose(rbf_sums(queries + 1e6, X + 1e6, 0.3, a), expected, atol=1e-7)


@pytest.mark.parametrize(
    "change",
    [{"y": [1, 1, 1]}, {"gamma": 0}, {"Cs": [-1]}, {"sample_weight": [1, 0, 1]}, {"X": [[np.nan]] * 3}],
)
def test_impossible_problems_are_refused(change):
    with pytest.raises(ValueError, match="must"):
        svm_path(**{"X": np.eye(3), "y": [1, -1, 1], "gamma": 1, "Cs": [1]} | change)
