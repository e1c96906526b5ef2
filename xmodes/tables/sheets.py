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
        columns = self._table.select(list(wanted)).columns
        for place, cells in enumerate(columns):
            try:
                columns[place] = cells if is_numeric(cells.type) else cells.cast(pa.string())
            except pa.ArrowException:
                name = header.names[wanted[place]]
                raise InputError(
                    f"{self.path}: column {name!r} holds neither numbers nor text. Remove it."
                ) from None
        return columns, np.arange(1, len(self._table) + 1)


def is_numeric(kind: pa.DataType) -> bool:
    return pa.types.is_floating(kind) or pa.types.is_integer(kind)


def columns_of(rows: Sequence[Row], wanted: Sequence[int]) -> list[pa.Array]:
    cells = pa.array([row[index] for index in wanted for row in rows], pa.string())
    return [cells.slice(place * len(rows), len(rows)) for place in range(len(wanted))]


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


def empty(path: str | Path) -> InputError:
    return InputError(f"{path} is empty. Save or export it again.")


def damaged(path: str | Path, kind: str, error: Exception) -> InputError:
    cause = " ".join(str(error).split())[:100].rstrip(".")
    return InputError(f"{path} is cut off, damaged or not a {kind} ({cause}). Save or export it again.")
