import numpy as np
import pytest
from sklearn import metrics as reference

from xmodes.regression.scores import damage_auc, score
from xmodes.regression.target import Target

NUMBER = Target("y")


def test_scores_match_scikit_learn():
    rng = np.random.default_rng(0)
    truth = 1e8 + 2.0 * rng.integers(2, size=50)
    guess = truth + rng.normal(size=50)
    found, draws = score(Target("y", [1e8, 1e8 + 2]), truth, guess, np.arange(50), 0)
    expected = {
        "rmse": reference.root_mean_squared_error(truth, guess),
        "mae": reference.mean_absolute_error(truth, guess),
        "r2": reference.r2_score(truth, guess),
        "accuracy": reference.accuracy_score(truth > 1e8, guess > 1e8 + 1),
        "auc": reference.roc_auc_score(truth > 1e8, guess),
    }
    for name, value in expected.items():
        assert found[f"{name}_low"] < found[name] == pytest.approx(value)
        assert value < found[f"{name}_high"]
    assert draws.mean().tolist() == pytest.approx([expected["rmse"]] * 2, rel=0.03)


def test_intervals_cover_the_true_rmse_when_errors_come_in_groups():
    rng, units, covered = np.random.default_rng(1), np.arange(120) // 6, []
    for _ in range(60):
        truth = rng.normal(size=120)
        errors = 0.8 * rng.normal(size=20)[units] + 0.6 * rng.normal(size=120)
        found, _ = score(NUMBER, truth, truth + errors, units, 0)
        covered.append(found["rmse_low"] < 1 < found["rmse_high"])
    assert np.mean(covered) >= 0.85


def test_repeating_rows_within_their_unit_does_not_narrow_the_interval():
    truth, guess = np.random.default_rng(2).normal(size=(2, 30))
    once, _ = score(NUMBER, truth, guess, np.arange(30), 0)
    often, _ = score(NUMBER, truth.repeat(9), guess.repeat(9), np.arange(30).repeat(9), 0)
    assert often == pytest.approx(once)


def test_a_large_table_gets_the_normal_interval():
    truth, errors = np.random.default_rng(3).normal(size=(2, 20_000))
    found, _ = score(NUMBER, truth, truth + errors, np.arange(20_000), 0)
    assert found["rmse_high"] - found["rmse_low"] == pytest.approx(2 * 1.96 / np.sqrt(40_000), rel=0.1)


def test_a_large_table_gets_the_binomial_interval():
    truth, guess = np.random.default_rng(4).integers(2, size=(2, 8000)).astype(float)
    found, _ = score(Target("y", [0, 1]), truth, guess, np.arange(8000), 0)
    assert found["accuracy_high"] - found["accuracy_low"] == pytest.approx(1.96 / np.sqrt(8000), rel=0.1)


def test_a_perfect_score_keeps_an_open_interval():
    truth = np.arange(20.0) % 2
    found, _ = score(Target("y", [0, 1]), truth, truth, np.arange(20), 0)
    assert found["rmse_high"] == 0
    assert max(found["accuracy_low"], found["auc_low"]) < 0.9


def test_damage_auc_compares_within_a_sample():
    confidence = np.array([[0.1, 0.2, 0.3, np.nan], [0.8, 0.7, 0.8, 0.9], [0, 0, 0, 0]])
    damaged = np.array([[1, 0, 0, 1], [1, 0, 0, 0], [0, 0, 0, 0]], dtype=bool)
    assert damage_auc(confidence, damaged) == (2 + 1.5) / 5
