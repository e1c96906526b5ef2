"""Sources of cells. Each shows its opening rows, and reads the columns asked for below a header."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from xmodes.errors import InputError
from xmodes.tables.header import Header, Row

OPENING_ROWS = 100
MOST_COLUMNS = 1_000_000

Column: TypeAlias = pa.Array | pa.ChunkedArray
# Columns, and each row's number in its file.
Body: TypeAlias = tuple[list[Column], np.ndarray]


class Sheet:
    """Rows of text held in memory."""

    # What separates the cells also hints at the decimal mark.
    delimiter = ","

    def __init__(self, path: str | Path, rows: list[Row], numbers: Sequence[int] | None = None) -> None:
        self.path, self._rows = path, rows
        self._numbers = range(1, len(rows) + 1) if numbers is None else numbers

    @property
    def opening(self) -> list[Row]:
        return self._rows[:OPENING_ROWS]

    def header(self, index: int, ragged: bool = False) -> Header:
        """Take one of the opening rows as the header."""
        names = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in self.opening[index]]
        return Header(tuple(names), index + 1, ragged)

    def body(self, header: Header, wanted: Sequence[int]) -> Body:
        """Read the columns at the `wanted` positions."""
        return columns_of(self._rows[header.above :], wanted), np.array(self._numbers[header.above :], int)


class TypedSheet(Sheet):
    """Columns that carry their names and types: a Parquet file or a DataFrame."""

    def __init__(self, path: str | Path, table: pa.Table) -> None:
        super().__init__(path, [table.column_names])
        self._table = table

    def body(self, header: Header, wanted: Sequence[int]) -> Body:
        return self._table.select(list(wanted)).columns, np.arange(1, len(self._table) + 1)


def columns_of(rows: Sequence[Row], wanted: Sequence[int]) -> list[pa.Array]:
    cells = pa.array([row[index] for index in wanted for row in rows], pa.string())
    return [cells.slice(place * len(rows), len(rows)) for place in range(len(wanted))]


def open_workbook(path: Path) -> Sheet:
    """Open the fullest visible sheet of a workbook."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_path(path) as book:
            shown = [
                entry.name for entry in book.sheets_metadata if entry.visible == SheetVisibleEnum.Visible
            ]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
    except (CalamineError, OSError) as error:
        raise damaged(path, "workbook", error) from None
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise InputError(f"{path} is empty. Save or export it again.")
    fullest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    rows = fullest.to_python(skip_empty_area=False)
    twins = [sheet.name for sheet in sheets if sheet.to_python(skip_empty_area=False, nrows=1) == rows[:1]]
    if len(twins) > 1 and any(rows[0]):
        raise InputError(
            f"{path} has the same columns on sheets {twins[0]!r} and {twins[1]!r}. "
            "Put the rows on one sheet, or save each sheet as a file."
        )
    return Sheet(path, [[cell if type(cell) is str else _spelled(cell) for cell in row] for row in rows])


def _spelled(cell: object) -> str:
    text = str(cell)
    if isinstance(cell, float):
        # A fourth decimal keeps 1.234 from being taken for a thousand and more.
        return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")
    return text


def open_parquet(path: Path) -> Sheet:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            table = file.read()
        table.validate(full=True)
        # pandas stores an index that has no name as a column.
        kept = [index for index, name in enumerate(table.column_names) if "__index_level_" not in name]
    except (pa.ArrowException, OSError, ValueError) as error:
        raise damaged(path, "Parquet file", error) from None
    return TypedSheet(path, table.select(kept))


def damaged(path: str | Path, kind: str, error: Exception) -> InputError:
    cause = " ".join(str(error).split())[:100].rstrip(".")
    return InputError(f"{path} is cut off, damaged or not a {kind} ({cause}). Save or export it again.")
