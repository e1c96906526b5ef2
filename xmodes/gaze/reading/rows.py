"""Load the rows of many files, in one batch for each layout."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from xmodes.errors import InputError, listed
from xmodes.gaze.reading.asc import asc_sheet, is_asc
from xmodes.gaze.reading.layout import Layout, Layouts, NoFixationsError, stated_above
from xmodes.gaze.reading.paths import File
from xmodes.tables.delimited import TextSheet
from xmodes.tables.files import open_sheet, reading
from xmodes.tables.frames import to_frame
from xmodes.tables.header import Header
from xmodes.tables.sheets import Column, Sheet

MOST_EXPORT_BYTES = 16 * 10**9
# A further column's label, which no role can have.
KEPT = "kept "

_NUMERIC_ROLES = ("x", "y", "duration", "order", "fixation")
# A row's label is its file's place in the list times this, plus its number in the file.
_ROWS_A_FILE = 1 << 40


@dataclass
class Batch:
    """The rows of files that have one layout and one separator."""

    layout: Layout
    delimiter: str
    _columns: list[Sequence[Column]] = field(default_factory=list)
    _labels: list[np.ndarray] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._wanted = self.layout.roles | {KEPT + name: at for name, at in self.layout.kept.items()}

    def add(self, sheet: Sheet, header: Header, file: int) -> int:
        """Read a sheet's rows, and return how many it has."""
        columns, numbers = sheet.body(header, list(self._wanted.values()))
        if self.layout.format.repeats == "first" and len(numbers) > 1:
            # Most rows of a large export repeat the one above, and need not be looked at again.
            roles = columns[: len(self.layout.roles)]
            changes = [np.asarray(pc.not_equal(cells[1:], cells[:-1]).fill_null(True)) for cells in roles]
            new = np.append(True, np.logical_or.reduce(changes))
            columns, numbers = [cells.filter(new) for cells in columns], numbers[new]
        self._columns.append(columns)
        self._labels.append(numbers + file * _ROWS_A_FILE)
        return len(numbers)

    def frame(self) -> pd.DataFrame:
        """Return a column for each role, and `file`. The index holds the labels that `place` words."""
        names = list(self._wanted)
        columns = [_joined(parts) for parts in zip(*self._columns, strict=True)]
        text = [at for at, name in enumerate(self.layout.roles) if name not in _NUMERIC_ROLES]
        ids = [at for at, name in enumerate(names) if name in ("subject", "id")]
        frame = to_frame(columns, names, np.concatenate(self._labels), self.delimiter, text=text, ids=ids)
        if frame["x"].dtype.kind == "O":
            # Files that were joined end to end repeat their header.
            frame = frame[frame["x"] != self.layout.names[self.layout.roles["x"]]]
        return frame.assign(file=frame.index.to_numpy() // _ROWS_A_FILE)


def _joined(parts: Sequence[Column]) -> Column:
    if len({cells.type for cells in parts}) > 1:
        parts = [cells.cast(pa.string()) for cells in parts]
    return pa.chunked_array(
        [chunk for cells in parts for chunk in getattr(cells, "chunks", [cells])], parts[0].type
    )


def place(files: Sequence[File], label: Hashable) -> str:
    """Say where a row is, for a message."""
    file, number = divmod(int(str(label)), _ROWS_A_FILE)
    return f"{files[file].path}, row {number}"


@dataclass
class Loaded:
    """The files that hold fixations, what the lines above each one's header state, and their rows."""

    files: list[File] = field(default_factory=list)
    stated: list[dict[str, str]] = field(default_factory=list)
    batches: dict[tuple[Layout, str], Batch] = field(default_factory=dict)

    def add(self, file: File, sheet: Sheet, layouts: Layouts) -> int:
        layout, header = layouts.find(sheet)
        key = layout, sheet.delimiter
        if key not in self.batches:
            self.batches[key] = Batch(*key)
        count = self.batches[key].add(sheet, header, len(self.files))
        self.files.append(file)
        self.stated.append(stated_above(sheet, header))
        return count


def load(files: Sequence[File], layouts: Layouts, in_folder: bool, notes: list[str]) -> Loaded:
    """Read the files. In a folder, tables of other things are passed over."""
    loaded, sheet = Loaded(), None
    others: dict[str, InputError] = {}
    rowless = []
    for file in files:
        with reading(file.path):
            sheet = open_sheet(file.path, sheet, MOST_EXPORT_BYTES)
            if isinstance(sheet, TextSheet) and is_asc(sheet):
                sheet = asc_sheet(sheet)
            try:
                if not loaded.add(file, sheet, layouts):
                    rowless.append(file.path)
            except NoFixationsError as error:
                if not in_folder:
                    raise
                others[str(file.path)] = error
    if not loaded.files:
        raise next(iter(others.values()))
    if others:
        notes.append(f"Left out files with no columns of fixation positions: {listed(others)}.")
    if rowless:
        notes.append(f"These files have no fixations: {listed(rowless)}.")
    return loaded
