"""CSV files whose text no spreadsheet takes for a formula, and which read back as they were."""

import re
from pathlib import Path

import pandas as pd

# Text that begins with apostrophes gains one more too, so that taking one off always undoes it.
_FORMULA = re.compile(r"(?![-+][\d.]+(?:[eE][-+]?\d+)?\Z)'*[-+=@\t\r]")
_GUARDED = re.compile(r"'+[-+=@\t\r]")


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguard(cell: object) -> object:
    return cell[1:] if isinstance(cell, str) and _GUARDED.match(cell) else cell


def write_csv(table: pd.DataFrame, path: Path) -> list[str]:
    """Write a table without its index. Return the text columns, which `read_csv` needs."""
    text = table.select_dtypes(exclude=["number", "bool"]).columns
    safe = table.copy(deep=False)
    for column in text:
        safe[column] = table[column].astype(object).map(_guard)
    # With this line end, text that holds either of its characters is quoted and starts no row.
    safe.rename(columns=_guard).to_csv(path, index=False, lineterminator="\r\n")
    return [str(column) for column in text]


def read_csv(path: Path, text: list[str]) -> pd.DataFrame:
    """Read what `write_csv` wrote."""
    table = pd.read_csv(
        path,
        dtype={_guard(column): str for column in text},
        keep_default_na=False,
        na_values=[""],
    ).rename(columns=_unguard)
    for column in text:
        table[column] = table[column].map(_unguard)
    return table
