import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xmodes.errors import InputError
from xmodes.regression.folds import Splitting

N = 140
DAYS = pd.date_range("2021-01-04", periods=N)


def plan(contents=None, strata=None, seed=0, columns=None, **options):
    table = pd.DataFrame({"day": DAYS.astype(str), "step": np.arange(N) / 2, **(columns or {})})
    contents = np.arange(N, dtype=float) if contents is None else contents
    strata = np.zeros(N, dtype=bool) if strata is None else strata
    return Splitting(**options).plan(table, "t.csv", contents[:, None], None, strata, seed)


def never_split(found, groups):
    return all(not set(groups[fold.train]) & set(groups[fold.test]) for fold in found.folds.values())


@given(st.integers(0, 1000), st.sampled_from(["kfold", "loso"]))
def test_groups_and_twins_stay_together_and_every_row_is_tested_once(seed, name):
    rng = np.random.default_rng(seed)
    groups, contents = rng.integers(50, size=N), np.arange(N, dtype=float)
    contents[:10] = contents[rng.integers(10, N, size=10)]
    found = plan(contents, seed=seed, columns={"who": groups}, group="who", name=name)
    assert never_split(found, groups)
    assert never_split(found, contents)
    assert sorted(np.concatenate([fold.test for fold in found.folds.values()])) == list(range(N))
    assert all(len(fold.train) + len(fold.test) == N for fold in found.folds.values())


def test_a_repeating_subject_column_groups_the_rows_unless_told_not_to():
    subjects = np.arange(N) // 4
    assert never_split(plan(columns={"Subject_ID": subjects}), subjects)
    assert not never_split(plan(columns={"Subject_ID": subjects}, group=False), subjects)


def test_a_groups_spelling_does_not_split_it():
    names = [f"p{i % 20}" if i % 3 else f"P{i % 20} " for i in range(N)]
    assert never_split(plan(columns={"who": names}, group="WHO"), np.arange(N) % 20)


def test_each_class_is_spread_over_the_folds():
    rare = np.arange(N) < 10
    assert [rare[fold.test].sum() for fold in plan(strata=rare).folds.values()] == [1] * 10


@pytest.mark.parametrize(("options", "length"), [({"time": "day"}, 7), ({"time": "step", "n_folds": 5}, 14)])
def test_blocks_of_time_are_the_units(options, length):
    found = plan(**options)
    np.testing.assert_array_equal(found.units, np.arange(N) // length)
    assert never_split(found, found.units)


def test_given_folds_keep_their_names_and_train_on_no_twin_or_fellow():
    contents, who = np.r_[1.0, 1:N], np.r_[0 : N - 1, N - 2]
    found = plan(contents, columns={"part": ["a", "b"] * 70, "who": who}, column="part", group="who")
    assert found.folds["b"].test.tolist() == list(range(1, N, 2))
    assert found.folds["b"].train.tolist() == list(range(2, N - 2, 2))


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ({"time": "day"}, 105),
        ({"time": "day", "start": "2021-02-01"}, 28),
        ({"time": "step", "start": 10}, 20),
    ],
)
def test_the_past_trains_and_the_future_tests(options, first):
    (fold,) = plan(name="future", **options).folds.values()
    assert (fold.train.tolist(), fold.test.tolist()) == (list(range(first)), list(range(first, N)))


def test_the_first_year_trains():
    dates = pd.date_range("2020-03-01 11:00", periods=N, freq="5D")
    (fold,) = plan(name="first_year", time="when", columns={"when": dates}).folds.values()
    assert dates[fold.train].max() < pd.Timestamp("2021-03-01") < dates[fold.test].min()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "nested"}, "not for regress"),
        ({"name": "future"}, "cv.time=COLUMN"),
        ({"name": "future", "time": "day", "start": "soon"}, "cv.start must be a date"),
        ({"name": "first_year", "time": "day"}, "nothing to test"),
        ({"name": "loso", "column": "day"}, "both set the folds"),
        ({"block_days": 3}, "needs blocks of time"),
        ({"n_folds": 1}, "at least 2"),
        ({"group": "who", "columns": {"who": 1}}, "0 rows to train on"),
        ({"group": "who", "columns": {"who": [None, *range(N - 1)]}}, "row 0: 'who' is empty"),
        ({"column": "part", "n_folds": 3, "columns": {"part": [0, 1] * 70}}, "gives 2 folds"),
    ],
)
def test_impossible_folds_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        plan(**options)
