import numpy as np
import pytest

import xmodes
from xmodes import registry
from xmodes.contract import contract


def failures(name):
    """scikit-learn's own checks are left to each method's tests."""
    found = {}
    for title, test in contract(name):
        if not title.startswith("scikit-learn"):
            try:
                test()
            except Exception as error:
                found[title] = error
    return found


@pytest.mark.parametrize("name", registry.names())
def test_built_in_methods_keep_the_contract(name):
    assert failures(name) == {}


class FixedScale(xmodes.DictionaryLearner):
    def find_words(self, points, signs, weights):
        return np.unique(points.clip(-1, 1), axis=0)[: self.n_words]


class Transductive(xmodes.Regressor):
    def fit_standardised(self, X, y, groups):
        self.slopes_ = X.T @ y / X.size

    def predict_standardised(self, X):
        return (X - X.mean(axis=0)) @ self.slopes_


class Unsavable(Transductive):
    def fit_standardised(self, X, y, groups):
        self.rule_ = lambda rows: rows @ X.T @ y / X.size

    def predict_standardised(self, X):
        return self.rule_(X)


@pytest.mark.parametrize(
    ("method", "fault"),
    [(FixedScale, "units"), (Transductive, "rows that come with it"), (Unsavable, "saved")],
)
def test_the_contract_catches(monkeypatch, method, fault):
    monkeypatch.setitem(registry._methods, "faulty", method)
    assert any(fault in title for title in failures("faulty"))
