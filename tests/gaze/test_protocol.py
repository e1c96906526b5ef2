"""Nothing about a test subject may reach its own score."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import xmodes
from xmodes.evaluation.folds import deal_folds
from xmodes.evaluation.runner import Runner
from xmodes.gaze.cohort import GazeData
from xmodes.gaze.protocol import Protocol, Splitting
from xmodes.gaze.search import Search
from xmodes.gaze.words import held_out_words

LEARNERS = ["kmeans", "class_kmeans", "mean_shift", "class_mean_shift", "doersch", "dual_mode_seek", "aoi"]
EVERY_VIEW = "position+motion+turn+sequence+count"


def protocol_of(fixations, learner="dual_mode_seek", classifier="svm", scheme="kfold", views=EVERY_VIEW):
    cohort = GazeData(fixations, "ASD").cohort()
    lists = {"n_words": [8], "relative_bandwidth": [0.3], "views": [views], "gamma": [1], "C": [4]}
    search = Search.of(xmodes.make(learner, random_state=0), xmodes.make(classifier), set(), lists, [])
    return Protocol(cohort.scanpaths, cohort.positive, search, Splitting(scheme, 3, 2), True, seed=0)


@pytest.mark.parametrize("classifier", ["svm", "logistic"])
@pytest.mark.parametrize("learner", LEARNERS)
def test_a_score_ignores_its_own_label_and_the_other_test_subjects(fixations, learner, classifier):
    protocol = protocol_of(fixations, learner, classifier)
    fold, setting = protocol.folds()[0], protocol.search.dictionaries[0]
    scores = protocol.fold_scores(fold, setting)["scores"]

    relabelled = replace(protocol, positive=protocol.positive ^ protocol.scanpaths.members(fold.test[:1]))
    np.testing.assert_array_equal(relabelled.fold_scores(fold, setting)["scores"], scores)

    other = fixations["subject"] == protocol.scanpaths.names[fold.test[-1]]
    fixations.loc[other, ["x", "y", "duration"]] *= [3, -2, np.nan]
    changed = fixations.drop(fixations.index[other][::3])
    again = protocol_of(changed, learner, classifier).fold_scores(fold, setting)["scores"]
    np.testing.assert_allclose(again[:, :-1], scores[:, :-1], rtol=0, atol=1e-9)
    assert again[0, -1] != scores[0, -1]


def test_a_fold_is_what_a_plain_script_gives(fixations):
    protocol = replace(protocol_of(fixations, "aoi", views="position"), balanced=False)
    fold, setting = protocol.folds()[0], protocol.search.dictionaries[0]
    trains = fixations["subject"].isin(protocol.scanpaths.names[fold.train])
    points, labels = fixations[["x", "y"]], fixations["group"] == "ASD"
    words = xmodes.make("aoi", n_words=8).fit(points[trains], labels[trains]).predict(points)
    trials = pd.crosstab([trains, labels, fixations["subject"], fixations["trial"]], words, normalize="index")
    svm = SVC(C=4, gamma=1, tol=1e-9).fit(trials.loc[True], trials.loc[True].index.get_level_values(0))
    tests = trials.loc[False]
    expected = pd.Series(svm.decision_function(tests), tests.index).groupby("subject").mean()
    np.testing.assert_allclose(protocol.fold_scores(fold, setting)["scores"][0], expected, atol=1e-4)


def test_a_nested_score_ignores_the_labels_of_its_fold(fixations):
    protocol = protocol_of(fixations, scheme="nested", views="position")
    folds = protocol.folds()
    candidates = np.random.default_rng(0).normal(size=(1, len(protocol.positive)))
    flipped = replace(protocol, positive=protocol.positive ^ protocol.scanpaths.members(folds[0].test))
    first, second = (one._nested_margins(folds, candidates, Runner()) for one in (protocol, flipped))
    np.testing.assert_array_equal(first[folds[0].test], second[folds[0].test])
    assert not np.allclose(first, second)


@given(st.integers(3, 25), st.integers(3, 25), st.sampled_from(["kfold", "loso"]), st.integers(0, 99))
def test_folds_test_everyone_once_and_train_on_the_same_make_up(n_positive, n_negative, scheme, seed):
    positive = np.repeat([True, False], [n_positive, n_negative])
    folds = Splitting(scheme).folds(positive, True, seed)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(positive)))
    assert not any(set(fold.train) & set(fold.test) for fold in folds)
    assert len({tuple(np.bincount(positive[fold.train])) for fold in folds}) == 1
    assert len(folds) == (len(positive) if scheme == "loso" else min(10, n_positive, n_negative))


def test_words_are_measured_by_equations_1_to_5_on_the_other_half(fixations):
    protocol = protocol_of(fixations, "kmeans")
    words = held_out_words(protocol)[0].query("fold == 0")
    others = protocol.scanpaths.names[deal_folds(protocol.positive, 2, protocol.seed) == 0]
    held = fixations[fixations["subject"].isin(others)]
    nearest = cdist(held[["x", "y"]], words[["x", "y"]]).argmin(axis=1)
    rates = pd.crosstab([held["group"], held["subject"]], nearest, normalize="index")
    plus, minus = rates.groupby("group").mean().reindex(columns=words["word"], fill_value=0).to_numpy() / 2
    np.testing.assert_allclose(words["coverage"], plus + minus)
    np.testing.assert_allclose(words["quality"], np.abs(plus - minus))
    np.testing.assert_allclose((words["purity"] * words["coverage"]).fillna(0), words["quality"])
