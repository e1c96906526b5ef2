import numpy as np
import pytest

from xmodes import InputError
from xmodes.gaze.cohort import GazeData
from xmodes.gaze.scanpaths import row_weights
from xmodes.gaze.views import VIEWS


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.drop(columns="x"), "no known columns for x and y"),
        (lambda f: f.drop(columns="group"), "no column 'group'"),
        (lambda f: f.assign(group="TD"), "one group only"),
        (lambda f: f.assign(group=f["group"].mask(f.index == 0, "TD")), "simulated_001"),
        (lambda f: f[f["subject"] > "simulated_006"], "Too few subjects: 'ASD' has 2"),
        (lambda f: f.assign(y=3.0), "every y is 3"),
        (
            lambda f: f.iloc[np.tile(f.index, 2)].assign(subject=[*f["subject"], *f["subject"] + "b"]),
            "the copy",
        ),
    ],
)
def test_data_that_can_give_no_score_is_refused(fixations, classify, change, message):
    with pytest.raises(InputError, match=message):
        classify(change(fixations))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": "ASC"}, "Did you mean 'ASD'"),
        ({"groups": ["ASD"]}, "one group only"),
        ({"query": "duraton > 3"}, "Did you mean 'duration'"),
        ({"query": "stimulus != 2"}, "Write '2'"),
        ({"query": "x >"}, "cannot be read"),
        ({"query": "x < -5"}, "keeps no fixation"),
        ({"postive": "ASD"}, "Did you mean 'positive'"),
        ({"background": "absent.png"}, "data.background"),
        ({"background": "~absent.png"}, "data.background"),
        ({"search": {"views": "moton"}}, "Did you mean 'motion'"),
        ({"search": {"C": [0]}}, "C must be"),
        ({"search": {"gama": [1]}}, "Did you mean 'gamma'"),
        ({"search": {"C": range(1, 9999)}}, "grid points"),
        ({"learner": {"n_words": 0}}, "n_words must be"),
        ({"cv": "future"}, "not for classify"),
    ],
)
def test_bad_options_are_refused(fixations, classify, options, message):
    with pytest.raises(InputError, match=message):
        classify(fixations, **options)


def test_groups_and_queries_select(fixations):
    fixations.loc[fixations["subject"] > "simulated_014", "group"] = "TD_IQ"
    with pytest.raises(InputError, match=r"data\.positive"):
        GazeData(fixations).cohort()
    cohort = GazeData(fixations, groups=["asd", "TD"], query="stimulus in ['1', '2']").cohort()
    assert (cohort.sides, np.bincount(cohort.positive).tolist()) == (("TD", "ASD"), [6, 8])
    assert len(cohort.scanpaths.trial_subject) == 14 * 2


def test_saccades_cross_neither_trials_nor_dropped_fixations(fixations):
    scanpaths = GazeData(fixations, query="duration > 150").cohort().scanpaths
    kept, trials = fixations["duration"] > 150, fixations["trial"]
    for name, length in {"sequence": 2, "motion": 2, "turn": 3}.items():
        expected = (kept.groupby(trials).rolling(length).sum() == length).sum()
        assert len(VIEWS[name]().rows(scanpaths)) == expected


def test_a_motion_word_is_put_in_plain_words(fixations):
    fixations.loc[1, ["x", "y", "duration"]] = *(fixations.loc[0, ["x", "y"]] - [20, 0]), 900
    scanpaths = GazeData(fixations).cohort().scanpaths
    view = VIEWS["motion"]().fit(scanpaths, np.ones(18, dtype=bool))
    meaning = view.meaning(view.vectors(scanpaths, np.array([1]))[0])
    assert meaning == "short leftward saccade (20), long fixation (900 ms)"


def test_balanced_weights_count_each_group_alike_and_each_subject_in_it():
    subject, positive = np.array([0, 0, 0, 1, 2, 2]), np.array([True, False, False, True])
    np.testing.assert_allclose(np.bincount(subject, row_weights(subject, positive, True)), [3, 1.5, 1.5])


def test_a_file_of_areas_may_begin_with_a_tilde(fixations, classify, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~areas.csv").write_text("name,shape,x,y\neyes,rectangle,260,180\neyes,rectangle,440,230\n")
    result = classify(fixations, learner={"name": "aoi", "file": "~areas.csv"})
    assert set(result.tables["telling_words"]["meaning"]) == {"eyes", "elsewhere"}
