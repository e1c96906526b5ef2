"""Workbooks: xlsx, xls and ods."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from xmodes.errors import InputError
from xmodes.tables.header import Header, Row, filled, find_header
from xmodes.tables.sheets import OPENING_ROWS, Body, Sheet, columns_of, damaged, empty

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


class WorkbookSheet(Sheet):
    """One sheet. Only the cells that are asked for are turned into text."""

    def __init__(self, path: Path, cells: "CalamineSheet") -> None:
        super().__init__(path, [list(map(_spelled, row)) for row in islice(cells.iter_rows(), OPENING_ROWS)])
        self.cells = cells

    def body(self, header: Header, wanted: Sequence[int]) -> Body:
        below = islice(self.cells.iter_rows(), header.above, None)
        rows = [[_spelled(row[at]) for at in wanted] for row in below]
        return columns_of(rows, range(len(wanted))), np.arange(len(rows)) + header.above + 1

    def names(self) -> Row:
        return self.opening[find_header(self.opening)]


def open_workbook(path: Path) -> Sheet:
    """Open the fullest visible sheet, unless another has the same columns."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_path(path) as book:
            shown = [
                about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible
            ]
            found = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
    except (CalamineError, OSError) as error:
        raise damaged(path, "workbook", error) from None
    sheets = [WorkbookSheet(path, cells) for cells in found if cells.height]
    sheets = [sheet for sheet in sheets if any(map(filled, sheet.opening))]
    if not sheets:
        raise empty(path)
    fullest = max(sheets, key=lambda sheet: sheet.cells.height * sheet.cells.width)
    twins = [sheet.cells.name for sheet in sheets if sheet.names() == fullest.names()]
    if len(twins) > 1:
        raise InputError(
            f"{path} has the same columns on sheets {twins[0]!r} and {twins[1]!r}. "
            "Put the rows on one sheet, or save each sheet as a file."
        )
    return fullest


def _spelled(cell: object) -> str:
    text = str(cell)
    if isinstance(cell, float):
        # A fourth decimal keeps 1.234 from being taken for a thousand and more.
        return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")
    return text
