"""Turn text into dates, and never by a guess."""

from pathlib import Path

import pandas as pd

from xmodes.errors import InputError

_YEAR_LAST = r"^(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b"
_WHOLE_DATE = (
    rf"{_YEAR_LAST}|^\d{{4}}[./-]\d\d?|^(19|20)\d{{6}}(T|$)|[A-Za-z]{{3}}.*\d{{4}}|\d-[A-Za-z]{{3}}-\d"
)
_FIX = "Write dates as 2024-01-31."


def times(table: pd.DataFrame, column: str, path: str | Path) -> pd.Series:
    """Return a column as dates and times, with NaT for missing cells. Those with an offset come in UTC."""
    cells = table[column].dropna().astype(str)

    def fault(wrong: pd.Series, what: str) -> InputError:
        row = wrong.idxmax()
        return InputError(f"{path}, row {row}: {cells[row][:40]!r} in column {column!r} {what}. {_FIX}")

    parts = cells.astype(object).str.extract(_YEAR_LAST)
    first, second = (pd.to_numeric(parts[at]) for at in (0, 2))
    day_first, month_first = (first > 12).any() or (parts[1] == ".").any(), (second > 12).any()
    if day_first == month_first and (twofold := (first - second).abs() > 0).any():
        raise fault(twofold, "could have the day or the month first")
    # pandas is told one order for the whole column; left alone, it would choose cell by cell.
    ordered = cells.astype(object).str.replace(
        _YEAR_LAST, r"\3/\1/\4" if day_first else r"\1/\3/\4", regex=True
    )
    # Nor may it complete a bare time or number from today's date.
    complete = ordered.astype(object).str.count(_WHOLE_DATE) > 0
    parsed = pd.to_datetime(ordered.where(complete), format="mixed", errors="coerce", utc=True)
    if parsed.isna().any():
        raise fault(parsed.isna(), "is not a date")
    return parsed.dt.tz_localize(None).reindex(table.index)
