"""Turn text into numbers, with either decimal mark, and never by a guess."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from xmodes.errors import InputError

_OTHER_MARK = {".": ",", ",": "."}
# Matches more than numbers; what it does not match is surely none.
NUMBER_LIKE = r"(?i)^([-+−.,'’e\p{Nd}\p{Zs}．－]+|[-+]?inf(inity)?)$"


def parse_numbers(cells: pa.Array, n_columns: int, delimiter: str = "") -> tuple[np.ndarray, np.ndarray]:
    """Read columns of text that lie end to end.

    Returns their values, and which cells could mean two numbers, both of shape (n_columns, n_rows).
    Missing cells, text and such ambiguous cells are NaN.
    """
    shape = (n_columns, len(cells) // n_columns)
    plain = _plain_numbers(cells)
    if plain is not None:
        return plain.reshape(shape), np.zeros(shape, bool)
    cells = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
    by_point, by_comma = (_numbers_with(mark, cells).reshape(shape) for mark in ".,")
    no_point, no_comma = np.isnan(by_point), np.isnan(by_comma)
    twofold = ~no_point & ~no_comma & (by_point != by_comma)

    # 1,234 follows the cells that show their mark: in its column, else in the table.
    shows_point, shows_comma = (no_comma & ~no_point).any(axis=1), (no_point & ~no_comma).any(axis=1)
    silent = ~shows_point & ~shows_comma
    point = np.where(silent, shows_point.any(), shows_point)
    comma = np.where(silent, shows_comma.any(), shows_comma)
    # Where nothing shows it, a point is decimal unless it sits among hundreds (736, 1.467),
    # and a comma is decimal between semicolons.
    has_point, has_comma = (
        (twofold & less).any(axis=1) for less in (by_point < by_comma, by_comma < by_point)
    )
    hundreds = ((by_point == by_comma) & (np.abs(by_point) >= 100)).any(axis=1)
    undecided = silent & (point == comma)
    point = np.where(undecided, has_point & (~hundreds | (delimiter == ",")), point)
    comma = np.where(undecided, has_comma & (delimiter == ";"), comma)

    values = np.where(no_point | (twofold & comma[:, None]), by_comma, by_point)
    ambiguous = twofold & (point == comma)[:, None]
    return np.where(ambiguous, np.nan, values), ambiguous


def _plain_numbers(cells: pa.Array) -> np.ndarray | None:
    """The quick way, for cells that are all numbers with one evident decimal mark and no grouping."""
    sample = cells.take(np.linspace(0, len(cells) - 1, min(len(cells), 500), dtype=int))
    evident = r"(^-?0|\d{4})MARK\d|MARK(\d\d?|\d{4,})$"
    shown = [
        mark for mark in ".," if _any(pc.match_substring_regex(sample, evident.replace("MARK", f"[{mark}]")))
    ]
    # A cast refuses commas by itself.
    if shown != ["."] and _any(pc.match_substring(cells, ".")):
        return None
    with suppress(pa.ArrowInvalid):
        return _floats(pc.replace_substring(cells, ",", ".") if shown == [","] else cells)
    return None


def _numbers_with(mark: str, cells: pa.Array) -> np.ndarray:
    """Read the cells that are numbers if `mark` is the decimal mark."""
    grouping = f"[{_OTHER_MARK[mark]} '’]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({grouping}\d{{3}})+)"
    form = rf"(?i)^[-+]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?|inf(inity)?)$"
    fitting = pc.if_else(pc.match_substring_regex(cells, form), cells, None)
    return _floats(
        pc.replace_substring(pc.replace_substring_regex(fitting, rf"{grouping}|^\+", ""), mark, ".")
    )


def _any(mask: pa.Array) -> bool:
    return bool(pc.any(mask).as_py())


def _floats(cells: pa.Array) -> np.ndarray:
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)


def finite_numbers(cells: pd.Series, name: str, place: Callable[[Hashable], str]) -> np.ndarray:
    """Return floats with NaN for missing cells, or raise. `place` words an index label for the message."""
    if pd.api.types.is_numeric_dtype(cells):
        values, ambiguous = cells.to_numpy(float, na_value=np.nan), np.zeros(len(cells), bool)
    else:
        text = pa.array(cells.map(str, na_action="ignore"), pa.string(), from_pandas=True)
        values, ambiguous = (part[0] for part in parse_numbers(pa.chunked_array(text).combine_chunks(), 1))
    wrong = ~np.isfinite(values) & cells.notna().to_numpy()
    if not wrong.any():
        return values
    at = int(np.argmax(wrong & ~ambiguous if (wrong & ~ambiguous).any() else wrong))
    if ambiguous[at]:
        fault = (
            "could have a decimal mark or a thousands separator. Save the file without thousands separators"
        )
    elif np.isinf(values[at]):
        fault = "is infinite. Correct it, or leave the cell empty"
    else:
        fault = "is not a number. Correct it, leave the cell empty or delete the row"
    raise InputError(f"{place(cells.index[at])}: {str(cells.iloc[at])[:40]!r} in column {name!r} {fault}.")


def numbers(table: pd.DataFrame, column: str, path: str | Path) -> np.ndarray:
    """Return a column as floats, with NaN for missing cells. Any other cell must be a finite number."""
    return finite_numbers(table[column], column, lambda row: f"{path}, row {row}")
