"""Read a whole table."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from xmodes.errors import InputError
from xmodes.tables.files import expanded, open_sheet, reading
from xmodes.tables.frames import to_frame
from xmodes.tables.header import filled, find_header
from xmodes.tables.names import bare, fold
from xmodes.tables.sheets import empty

_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", "median", "sd", "std"}
_UNNAMED = ("", "Unnamed: 0")


def read_table(path: str | Path, *, text: Iterable[str] = (), ids: Iterable[str] = ()) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Parquet file.

    Columns of numbers come as numbers, with NaN for missing cells, and the others as stripped text.
    Columns named in `text`, in any letter case, stay text. So do those in `ids`, where even "NA" is
    an id.
    The index is each row's number in the file.
    """
    ids = list(ids)
    text = [*text, *ids]
    with reading(path):
        sheet = open_sheet(expanded(path))
        if not any(map(filled, sheet.opening)):
            raise empty(path)
        header = sheet.header(find_header(sheet.opening, text))
        columns, rows = sheet.body(header, range(len(header.names)))
    names = [name or f"column {at + 1}" for at, name in enumerate(header.names)]
    if len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        raise InputError(
            f"{path}, row {header.above}: two columns are named {twice!r}. Rename or delete one."
        )
    keys = list(map(bare, names)) if text else []
    table = to_frame(columns, names, rows, sheet.delimiter, text=_among(keys, text), ids=_among(keys, ids))
    if table.empty:
        raise InputError(f"{path} has no rows below its header. Save or export it again.")

    unnamed = [names[at] for at, name in enumerate(header.names) if name in _UNNAMED]
    idle = [name for name in unnamed if table[name].isna().all()]
    # The row numbers that pandas and R write would give away the target of a sorted table.
    if header.names[0] in _UNNAMED and pd.api.types.is_integer_dtype(table[names[0]]):
        idle.append(names[0])
    table = table.drop(columns=idle) if idle else table
    if table.empty:
        raise InputError(f"{path} has no named columns. Put their names in the first row.")
    refuse_summary(table.iloc[:, 0], lambda row: f"{path}, row {row}")
    return table


def _among(keys: list[str], names: list[str]) -> set[int]:
    wanted = set(map(bare, names))
    return {at for at, key in enumerate(keys) if key in wanted}


def refuse_summary(cells: pd.Series, place: Callable[[int], str]) -> None:
    """Refuse a last row that is labelled as the total or the mean of the others."""
    last = cells.iloc[-1]
    if isinstance(last, str) and fold(last).rstrip(":") in _SUMMARIES and (cells == last).sum() == 1:
        raise InputError(f"{place(cells.index[-1])}: {last!r} sums up the other rows. Delete that row.")
