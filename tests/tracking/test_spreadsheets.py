import csv

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from xmodes.tracking.spreadsheets import read_csv, write_csv


def cells(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_formulas_are_guarded_in_cells_and_headers(tmp_path):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1"]
    write_csv(pd.DataFrame({"=x": formulas}), tmp_path / "t.csv")
    assert cells(tmp_path / "t.csv") == [[f"'{text}"] for text in ["=x", *formulas]]


def test_ordinary_ids_and_negative_numbers_are_untouched(tmp_path):
    ids = ["007", "P-1", "-3", "-1.5e-3", "O'Brien", "'t Hart", "NA", "Zoë"]
    write_csv(pd.DataFrame({"subject": ids, "score": -0.5}), tmp_path / "t.csv")
    assert cells(tmp_path / "t.csv")[1:] == [[name, "-0.5"] for name in ids]


@given(st.lists(st.text("'=+-@\t\r\n\",01NAé ", min_size=1), min_size=1))
def test_a_table_reads_back(tmp_path_factory, ids):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    table = pd.DataFrame({"=id": ids, "score": np.r_[np.nan, -np.arange(1, len(ids)) / 7]})
    restored = read_csv(path, write_csv(table, path))
    assert restored["=id"].tolist() == ids
    # Before 3.1, pandas may read the last digit of a float wrongly.
    np.testing.assert_allclose(restored["score"], table["score"], rtol=1e-14)
