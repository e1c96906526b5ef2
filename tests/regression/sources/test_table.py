import re

import numpy as np
import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser

from xmodes.errors import InputError


@pytest.mark.parametrize(
    ("name", "make", "fault"),
    [
        ("site", lambda t: ["x", "y"] * 30, "holds text"),
        ("größe, (cm)", lambda t: "tall", "holds text"),
        ("n", lambda t: np.random.default_rng(0).permutation(60) + 100, "is an id"),
        ("n", lambda t: np.cumsum(np.arange(60) % 3 + 1), "is an id"),
        ("patientID", lambda t: np.arange(60) // 3, "is an id"),
        ("fahrenheit", lambda t: (1.8 * t.y + 32).round(2), "gives the target away"),
        ("growth", lambda t: np.exp(-t.y), "gives the target away"),
        ("some", lambda t: t.y.where(t.c > 0), "gives the target away"),
    ],
)
def test_a_column_that_is_no_feature_is_named_with_an_override_that_works(run, rows, name, make, fault):
    table = rows.assign(**{name: make})
    with pytest.raises(InputError, match=re.escape(f"{name!r} {fault}")) as refusal:
        run(path=table, drop="d")
    override = re.search(r"'(data\.drop=.*)'", str(refusal.value))[1]
    assert OverridesParser.create().parse_override(override).value() == ["d", name]


def test_a_column_that_is_blank_for_one_class_gives_it_away(run, rows):
    with pytest.raises(InputError, match="'score' gives the target away"):
        run(path=rows.assign(score=rows.c.where(rows.y > 0), y=rows.y > 0))


def test_honest_features_pass(run, rows):
    rng = np.random.default_rng(1)
    table = rows.assign(
        age=rng.integers(20, 80, 60), lipid=rng.integers(9, size=60), close=rows.y + rng.normal(0, 0.05, 60)
    )
    result = run(path=table.assign(same=1, blank=np.nan, dose=np.arange(60)), keep="dose")
    assert result.metrics["n_covariates"] == 10


@pytest.mark.parametrize("cell", ["oops", "inf"])
def test_a_bad_cell_is_named_by_its_row(run, rows, tmp_path, cell):
    rows.astype({"c": object}).assign(c=lambda t: t.c.mask(t.index == 5, cell)).to_csv(tmp_path / "t.csv")
    with pytest.raises(InputError, match=r"row 7.*'c'"):
        run(path=tmp_path / "t.csv")


def test_columns_of_ids_and_folds_are_no_features(run, rows, tmp_path):
    table = rows.assign(name=[f"{i:03}" for i in range(60)], part=np.arange(60) % 2, home=np.arange(60) % 12)
    table.to_csv(tmp_path / "t.csv", index=False)
    result = run(path=tmp_path / "t.csv", id="Name", cv={"column": "part", "group": "home"}, regressor="air")
    assert result.tables["weights"].covariate.tolist() == list("abcd")
    assert result.tables["predictions"][["sample", "fold"]].to_numpy().tolist()[7] == ["007", 1]


def test_new_rows_are_matched_by_column_name(run, rows):
    model = run(path=rows).model
    shuffled = rows[list("dcba")].rename(columns=str.upper).assign(note="x")
    np.testing.assert_array_equal(model.predict(shuffled), model.predict(rows))
    with pytest.raises(InputError, match="no column 'b'"):
        model.predict(rows.drop(columns="b"))
