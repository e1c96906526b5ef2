import numpy as np
import pandas as pd
import pytest

from xmodes.errors import InputError
from xmodes.regression.target import read_target, seasonal_curve


def read(cells, positive=None):
    return read_target(pd.DataFrame({"y": cells}), "y", positive, "t.csv")


@pytest.mark.parametrize(
    ("cells", "positive", "values", "classes"),
    [
        (["CN", "AD", None, "ad "], None, [1, 0, np.nan, 0], ["AD", "CN"]),
        (["CN", "AD", None, "ad "], "ad", [0, 1, np.nan, 1], ["CN", "AD"]),
        ([0, 2, 2], None, [0, 2, 2], [0, 2]),
        ([True, False], None, [1, 0], [0, 1]),
    ],
)
def test_two_values_are_cut_at_the_midpoint(cells, positive, values, classes):
    target, found = read(cells, positive)
    np.testing.assert_array_equal(found, values)
    assert target.classes(np.nanmax(values) * np.array([0.49, 0.51])).tolist() == classes


@pytest.mark.parametrize(
    ("cells", "positive", "message"),
    [
        (["a", "b", "c"], None, "numbers or two words"),
        (["1", "2", "3", "tall"], None, "row 3"),
        ([4, 4], None, "one value"),
        (["a", "a"], None, "one value"),
        ([np.nan], None, "is empty"),
        (["sick", "well"], "sik", "Did you mean 'sick'"),
        ([1, 2, 3], 3, "holds numbers"),
    ],
)
def test_a_useless_target_is_refused(cells, positive, message):
    with pytest.raises(InputError, match=message):
        read(cells, positive)


def test_the_seasonal_curve_carries_into_the_next_year():
    dates = pd.date_range("2019-01-01", periods=730).to_numpy()
    cycle = 9 + 7 * np.sin(2 * np.pi * np.arange(730) / 365.25 + 1)
    noisy = cycle + np.random.default_rng(0).normal(0, 1, 730)
    np.testing.assert_allclose(seasonal_curve(dates[:365], noisy[:365], dates[365:]), cycle[365:], atol=0.4)
