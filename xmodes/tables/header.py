"""Find the row that names the columns, below any title."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from xmodes.tables.names import bare

Row = Sequence[str]

_NUMBER = re.compile(r"\s*[-+−]?[.,]?\d[\d.,\s]*([eE][-+]?\d+)?\s*")


@dataclass(frozen=True)
class Header:
    """The columns' names, and the number of rows above the data."""

    names: tuple[str, ...]
    above: int
    # Trackers that mix kinds of event in one table write rows of any length.
    ragged: bool = False


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def filled(row: Row) -> int:
    """Count the cells that hold something."""
    return len(row) - list(map(str.strip, row)).count("")


def first_row(rows: Iterable[Row], test: Callable[[Row], object]) -> int | None:
    return next((index for index, row in enumerate(rows) if test(row)), None)


def find_header(rows: Sequence[Row], expected: Iterable[str] = ()) -> int:
    """Return the index of the header among a file's opening rows. It may hold `expected` names."""
    counts = np.array([filled(row) for row in rows])
    # Weighted by cells, so that many short lines above a table do not count as the table.
    usual = np.quantile(counts, 0.5, weights=counts, method="inverted_cdf")
    wide = np.flatnonzero(counts > usual / 2).tolist()
    full = int(np.argmax(counts >= usual))
    known = {bare(name) for name in expected}
    # A table of two columns is no wider than the "name, value" lines above it.
    if known and usual == 2:
        named = [index for index in wide if known & set(map(bare, rows[index]))]
        if named:
            return named[0]
    # The first full row is data if a header with a gap, as above row numbers, comes before it.
    worded = [index for index in wide if index <= full and not any(map(is_number, rows[index]))]
    return max(worded, key=lambda index: counts[index], default=full)
