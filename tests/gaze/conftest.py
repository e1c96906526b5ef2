from functools import partial

import pytest

import xmodes
from xmodes.gaze.simulated import simulate_cohort


@pytest.fixture
def fixations():
    return simulate_cohort(8, 10, n_trials=6, n_fixations=12)


@pytest.fixture
def classify():
    """`xmodes.classify` on a small grid."""
    search = {"n_words": [12], "relative_bandwidth": [0.2, 0.4], "gamma": [1], "C": [1, 16]}
    return partial(xmodes.classify, search=search, cv={"n_folds": 3})
