import numpy as np
import pandas as pd
import pytest

import xmodes
from xmodes.drawing import save_figure
from xmodes.gaze.simulated import simulate_cohort


def apart(fixations, by=60):
    """Move one group's gaze, so that the groups plainly differ."""
    return fixations.assign(x=fixations["x"] + by * (fixations["group"] == "ASD"))


def test_a_run_reports_all_that_it_promises(fixations, classify, tmp_path):
    result = classify(apart(fixations), permutations=9)
    metrics, predictions = result.metrics, result.tables["predictions"]
    assert metrics["auc_low"] < metrics["auc"] <= metrics["best_on_test/auc"]
    assert metrics["auc"] > 0.95
    assert metrics["p_value"] == 0.1
    assert metrics["purity"] > 2 * metrics["purity_shuffled"]
    assert (metrics["n_subjects"], metrics["n_trials"], metrics["n_fixations"]) == (18, 108, len(fixations))
    assert list(predictions) == ["subject", "group", "fold", "score"]
    assert len(result.tables["scores"]) == 18 * 4
    assert result.model.predict(apart(fixations))["prediction"].tolist() == predictions["group"].tolist()
    assert set(result.pictures) == {"quality_map", "words", "roc", "purity", "seeds", "svm_grid"}
    for name, picture in result.pictures.items():
        save_figure(picture.draw, tmp_path / name)
    assert len(list(tmp_path.glob("*.p??"))) == 12


@pytest.mark.parametrize("experiment", [None, "scanpath"])
def test_threads_units_and_the_order_of_subjects_change_nothing(fixations, classify, experiment):
    first = classify(fixations, experiment=experiment, n_jobs=1)
    reordered = fixations.sort_values("subject", ascending=False, kind="stable")
    second = classify(reordered, experiment=experiment, n_jobs=3)
    assert first.metrics == second.metrics
    pd.testing.assert_frame_equal(first.tables["scores"], second.tables["scores"], check_exact=True)
    scaled = classify(
        fixations.assign(x=1000 * fixations["x"], y=1000 * fixations["y"]), experiment=experiment
    )
    assert scaled.metrics["auc"] == pytest.approx(first.metrics["auc"], abs=0.02)


def test_methods_share_their_folds_and_a_set_value_is_not_searched(fixations, classify):
    first = classify(fixations, learner={"name": "mean_shift", "bandwidth": 20}, classifier={"C": 3})
    second = classify(fixations, learner="kmeans", classifier="logistic")
    assert first.tables["predictions"]["fold"].equals(second.tables["predictions"]["fold"])
    (member,) = first.model.members
    assert (member.classifier.C, member.dictionaries[0].learner.bandwidth_) == (3, 20)
    assert len(first.tables["scores"]) == 18


def test_scanpath_finds_a_difference_in_order_alone(fixations, classify):
    sweeping = (fixations["group"] == "ASD") * fixations["x"]
    ordered = fixations.iloc[np.lexsort([sweeping, fixations["trial"]])]
    assert classify(ordered, experiment="scanpath").metrics["auc"] > 0.95
    words = classify(ordered, classifier="logistic", search={"views": "motion", "n_words": 6}).tables
    assert "saccade" in words["telling_words"].query("view == 'motion'")["meaning"].iloc[0]


@pytest.mark.parametrize("control", ["count", "stimuli"])
def test_a_confound_is_named(fixations, classify, control):
    autistic = fixations["group"] == "ASD"
    confounded = {
        "count": fixations[~autistic | (fixations.index % 2 == 0)],
        "stimuli": fixations.assign(stimulus=fixations["stimulus"] + fixations["group"]),
    }
    result = classify(confounded[control])
    assert result.metrics[f"control/{control}_auc"] > 0.95
    assert sum("explains as much as the method" in note for note in result.notes) == 1


def test_the_smallest_study_runs_under_every_scheme(classify):
    tiny = simulate_cohort(3, 3, n_trials=1, n_fixations=8).drop(columns=["duration", "stimulus", "trial"])
    for cv in ("kfold", "loso", "nested"):
        for experiment in (None, "scanpath"):
            metrics = classify(tiny, cv=cv, experiment=experiment).metrics
            assert metrics["auc_high"] - metrics["auc_low"] > 0.4


def test_real_faces_differ_at_the_nose_and_the_eyes(real_data, classify):
    result = classify(real_data / "gaze" / "faces.csv")
    regions = result.tables["regions"].set_index("looked at more by")[["x", "y"]]
    assert np.hypot(*(regions.loc[["dataset2"]] - [192, 232]).to_numpy().T).max() < 15
    x, y = regions.loc[["dataset1"]].to_numpy().T
    assert np.hypot(abs(x - 198) - 38, y - 172).max() < 15


def test_the_real_stimulus_confound_is_flagged(real_data):
    notes = xmodes.classify(real_data / "gaze" / "autism.csv").notes
    assert any("which stimuli were seen" in note and "explains as much" in note for note in notes)
