"""Read tables as people save them."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from xmodes.errors import InputError, suggestion


def read_table(path: str | Path, *, text: Iterable[str] = ()) -> pd.DataFrame:
    """Read a CSV file. The index is each row's number in the file."""
    try:
        table = pd.read_csv(path, dtype=dict.fromkeys(text, str), float_precision="round_trip")
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    table.index += 2
    return table


def column(table: pd.DataFrame, name: str, path: str | Path) -> str:
    """Find a column in any letter case."""
    for found in table.columns:
        if found.casefold() == name.casefold():
            return found
    raise InputError(f"{path} has no column {name!r}. {suggestion(name, table.columns)}")


def numbers(table: pd.DataFrame, column: str, path: str | Path) -> np.ndarray:
    """Return a column as floats, with NaN for missing cells."""
    values = pd.to_numeric(table[column], errors="coerce").to_numpy(float)
    bad = table.index[~np.isfinite(values) & table[column].notna()]
    if len(bad):
        raise InputError(f"{path}, row {bad[0]}: {column!r} must be a finite number.")
    return values


def labels(series: pd.Series) -> pd.Series:
    """Give labels that differ only in case or padding one spelling."""
    stripped = series.astype("str").str.strip()
    return stripped.groupby(stripped.str.casefold()).transform("first")


def times(table: pd.DataFrame, column: str, path: str | Path) -> pd.Series:
    """Return a column as dates and times."""
    return pd.to_datetime(table[column], format="ISO8601")
