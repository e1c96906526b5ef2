import pandas as pd
import pytest

from xmodes.errors import InputError
from xmodes.tables import times


def read(*cells):
    return times(pd.DataFrame({"time": cells}, index=range(2, len(cells) + 2)), "time", "t.csv")


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-02-01 11:30", "2024-03-25"),
        ("2024/02/01 11:30", "2024/03/25"),
        ("01/02/2024 11:30", "25/03/2024"),
        ("2/1/24 11:30 AM", "3/25/24"),
        ("01.02.2024 11:30", "25.03.2024"),
        ("1 Feb 2024 11:30", "March 25, 2024"),
        ("2024-02-01T12:30+01:00", "2024-03-25T00:00Z"),
    ],
)
def test_spellings(cells):
    assert read(*cells, None).tolist() == [
        pd.Timestamp(2024, 2, 1, 11, 30),
        pd.Timestamp(2024, 3, 25),
        pd.NaT,
    ]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (("01/01/2024", "01/02/2024"), "row 3: .* day or the month first"),
        (("13/01/2024", "01/13/2024"), "day or the month first"),
        (("2024-01-01", "11:30"), "row 3: .* not a date"),
        (("2024-01-01", "2024-02-30"), "row 3: .* not a date"),
        ((45322, 45323), "row 2: .* not a date"),
    ],
)
def test_nothing_is_guessed(cells, message):
    with pytest.raises(InputError, match=message):
        read(*cells)
