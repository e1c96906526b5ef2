import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score, roc_curve

from xmodes.evaluation.bootstrap import draw_counts
from xmodes.evaluation.correction import best_on_test, choose, correct
from xmodes.evaluation.folds import deal_folds
from xmodes.evaluation.metrics import rate_interval, weighted_auc

SEEDS = st.integers(0, 10**6)
POSITIVE = np.arange(30) < 12


@given(SEEDS, st.integers(0, 3))
def test_the_weighted_auc_is_scikit_learns_with_ties(seed, decimals):
    rng = np.random.default_rng(seed)
    scores, weights = (rng.normal(size=30) + POSITIVE).round(decimals), rng.uniform(size=(3, 30))
    expected = [roc_auc_score(POSITIVE, scores, sample_weight=row) for row in weights]
    np.testing.assert_allclose(weighted_auc(scores, POSITIVE, weights), expected)


@given(SEEDS)
def test_the_choice_has_the_best_auc_and_youdens_threshold(seed):
    scores = np.random.default_rng(seed).normal(size=(5, 30)) + POSITIVE
    best, threshold, _ = choose(scores, POSITIVE)
    aucs = [roc_auc_score(POSITIVE, row) for row in scores]
    assert aucs[best] == pytest.approx(max(aucs)) == best_on_test(scores, POSITIVE)["best_on_test/auc"]
    alarms, hits, _ = roc_curve(POSITIVE, scores[best])
    above = scores[best] > threshold
    assert above[POSITIVE].mean() - above[~POSITIVE].mean() == pytest.approx((hits - alarms).max())


def test_correction_takes_away_the_luck_of_a_search():
    found = []
    for seed in range(60):
        noise = np.random.default_rng(seed).normal(size=(30, 30))
        metrics = correct(noise, POSITIVE, draw_counts(POSITIVE, seed, 100)).metrics()
        balanced = (metrics["sensitivity"] + metrics["specificity"]) / 2
        found.append([metrics["auc"], balanced, best_on_test(noise, POSITIVE)["best_on_test/auc"]])
    auc, balanced, optimistic = np.mean(found, axis=0)
    assert (auc, balanced) == pytest.approx((0.5, 0.5), abs=0.03)
    assert optimistic > 0.68


def test_a_subjects_score_owes_nothing_to_its_own_group():
    scores, counts = np.random.default_rng(0).normal(size=(8, 30)), draw_counts(POSITIVE, 0, 200)
    flipped = POSITIVE ^ (np.arange(30) == 20)
    first, second = (correct(scores, labels, counts).subject_scores() for labels in (POSITIVE, flipped))
    assert first[20] == pytest.approx(second[20])
    assert first[21] != pytest.approx(second[21])


def test_a_perfect_score_keeps_an_open_interval():
    metrics = correct(POSITIVE[None] + 0.0, POSITIVE, draw_counts(POSITIVE, 0, 100)).metrics()
    assert metrics["auc"] == metrics["accuracy"] == 1
    assert 0.7 < metrics["auc_low"] < 0.95


def test_the_area_under_the_roc_curve_is_the_corrected_auc():
    scores = (np.random.default_rng(0).normal(size=(4, 30)) + POSITIVE).round(1)
    honest = correct(scores, POSITIVE, draw_counts(POSITIVE, 0, 300))
    alarms, hits = honest.roc().to_numpy().T
    assert np.trapezoid(hits, alarms) == pytest.approx(honest.auc, abs=0.005)


@pytest.mark.parametrize("right", [0, 7, 20])
def test_a_rates_interval_is_wilsons(right):
    expected = binomtest(right, 20).proportion_ci(method="wilson")
    assert rate_interval(right / 20, 0, 20) == pytest.approx(expected, abs=2e-4)


@given(SEEDS, st.integers(2, 10))
def test_folds_spread_each_group_evenly(seed, count):
    numbers = deal_folds(POSITIVE, count, seed)
    assert all(np.ptp(np.bincount(numbers[side], minlength=count)) <= 1 for side in (POSITIVE, ~POSITIVE))
