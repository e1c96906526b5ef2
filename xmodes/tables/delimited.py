"""Text files with a separator between the cells."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from xmodes.errors import InputError
from xmodes.tables.header import Header, Row, filled, is_number
from xmodes.tables.sheets import MOST_COLUMNS, OPENING_ROWS, Body, Sheet, columns_of, damaged, empty

# Given every encoding, the detector takes a Western name in a sea of numbers for Chinese or Czech.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BYTES_EXAMINED = 1 << 25
_OPENING_CHARACTERS = 1 << 18
_FIGURES = re.compile(r"[\d.-]+")


class TextSheet(Sheet):
    """A CSV or TSV file. Files that open with the same line as `like` share its separator."""

    path: Path

    def __init__(self, path: Path, like: Sheet | None = None) -> None:
        import chardet

        self.path = path
        with path.open("rb") as file:
            start = file.read(min(_BYTES_EXAMINED, path.stat().st_size))
        found = chardet.detect(start, max_bytes=len(start), include_encodings=_ENCODINGS)["encoding"]
        if found is None:
            raise InputError(f"{path} is not text. Export it as CSV, TSV, xlsx, Parquet or ASC.")
        self.encoding = "utf-8" if found == "ascii" else found
        self.lines, self._whole = self._opening_lines()
        if not any(map(str.strip, self.lines)):
            raise empty(path)
        if isinstance(like, TextSheet) and "delimiter" in vars(like) and like._shape == self._shape:
            self.delimiter = like.delimiter

    def open(self) -> TextIO:
        return self.path.open(encoding=self.encoding, newline="")

    def _opening_lines(self) -> tuple[list[str], bool]:
        """Return the first lines, and whether they are all there is."""
        with self.open() as file:
            lines = list(islice(file, 3))
            size = sum(map(len, lines))
            for line in file:
                if len(lines) >= OPENING_ROWS or size > _OPENING_CHARACTERS:
                    return lines, False
                lines.append(line)
                size += len(line)
        return lines, True

    @property
    def _shape(self) -> str:
        return _FIGURES.sub("", self.lines[0])

    @cached_property
    def delimiter(self) -> str:  # type: ignore[override]
        import clevercsv

        # In a narrow table of words, spaces are as regular as its true separator.
        candidates = list(",;\t| " if self.path.suffix.lower() in (".txt", ".dat") else ",;\t|")
        try:
            dialect = clevercsv.Detector().detect("".join(self.lines[:50])[:30_000], candidates)
        except clevercsv.Error as error:
            raise damaged(self.path, "table", error) from None
        if dialect is None:
            raise InputError(f"{self.path} has no clear separator between its cells. Save it again as CSV.")
        return dialect.delimiter or ","

    @cached_property
    def opening(self) -> list[Row]:
        # The opening lines of a longer file may stop inside a quoted cell.
        rows = self._split(self.lines, 1, strict=self._whole)
        if max(map(len, rows)) > MOST_COLUMNS:
            raise InputError(
                f"{self.path} has more than {MOST_COLUMNS:,} columns, the most that xmodes reads."
            )
        return rows

    def _split(self, lines: Iterable[str], first: int, strict: bool = True) -> list[Row]:
        rows: list[Row] = []
        try:
            rows.extend(csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=strict))
        except csv.Error:
            raise self._open_quote(first + len(rows)) from None
        return rows

    def _open_quote(self, number: int) -> InputError:
        return InputError(
            f"{self.path}, row {number}: a quoted cell does not end where it should. "
            "Mend its quotation marks or, if the file is cut off, export it again."
        )

    def header(self, index: int, ragged: bool = False) -> Header:
        header = super().header(index, ragged)
        rows = [row for row in self.opening[header.above :] if row]
        # R's write.table gives its row names no heading. Among commas, the extra cell may be decimals.
        longer = all(len(row) == len(header.names) + 1 and row[-1].strip() for row in rows)
        if longer and self.delimiter != "," and len({row[0] for row in rows}) == len(rows) > 1:
            return replace(header, names=("", *header.names))
        return header

    def body(self, header: Header, wanted: Sequence[int]) -> Body:
        if not self._whole:
            return self._long_body(header, wanted)
        rows = dict(enumerate(self.opening[header.above :], header.above + 1))
        return self._fitted(rows, header, wanted, len(self.opening))

    def _long_body(self, header: Header, wanted: Sequence[int]) -> Body:
        """Let Arrow parse the rows of the usual length, and put the others back among them."""
        lengths = Counter(len(row) for row in self.opening[header.above :] if len(row) > max(wanted))
        width = max(lengths, key=lengths.__getitem__, default=len(header.names))
        beyond = range(len(header.names), width)
        positions = sorted({*wanted, *beyond, width - 1})
        table, odd = self._parse(width, positions)
        count = len(table) + len(odd)
        numbers = np.delete(np.arange(1, count + 1), np.array(list(odd), int) - 1)
        above = int(np.searchsorted(numbers, header.above, side="right"))
        columns = dict(zip(positions, table.slice(above).columns, strict=True))
        # An open quote swallows the rest of the file, with its last line break.
        if count and count not in odd and table[-1][-1].as_py().endswith(("\n", "\r")):
            raise self._open_quote(count)
        for index in () if header.ragged else beyond:
            used = np.flatnonzero(pc.not_equal(pc.utf8_trim_whitespace(columns[index]), ""))
            if len(used):
                raise self._misfit(numbers[above + used[0]], width, header)
        regular = [columns[index] for index in wanted]
        rows = {
            n: self._split(StringIO(text, newline=""), n)[0] for n, text in odd.items() if n > header.above
        }
        mended, mended_numbers = self._fitted(rows, header, wanted, count)
        numbers = np.concatenate([numbers[above:], mended_numbers])
        if not len(mended_numbers):
            return regular, numbers
        order = np.argsort(numbers)
        joined = (pa.chunked_array([*a.chunks, b]) for a, b in zip(regular, mended, strict=True))
        return [cells.take(order) for cells in joined], numbers[order]

    def _parse(self, width: int, wanted: list[int]) -> tuple[pa.Table, dict[int, str]]:
        """Return the wanted columns, and the text of rows that are not `width` long by row number."""
        odd: dict[int, str] = {}

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            odd[row.number] = row.text
            return "skip"

        names = [str(index) for index in wanted]
        encoding = codecs.lookup(self.encoding).name.removesuffix("-sig")
        # Each column has a fixed cost in each block, so that wide tables need long blocks.
        block = max(1 << 20, min(256 * max(map(len, self.lines)), 1 << 29))
        try:
            with pa.OSFile(bytes(self.path)) as file:
                table = pyarrow.csv.read_csv(
                    file,
                    # Only on one thread does Arrow know the number of a row.
                    pyarrow.csv.ReadOptions(
                        use_threads=False,
                        block_size=block,
                        column_names=list(map(str, range(width))),
                        encoding=encoding,
                    ),
                    pyarrow.csv.ParseOptions(
                        delimiter=self.delimiter,
                        newlines_in_values=True,
                        ignore_empty_lines=False,
                        invalid_row_handler=set_aside,
                    ),
                    pyarrow.csv.ConvertOptions(
                        include_columns=names, column_types=dict.fromkeys(names, pa.string())
                    ),
                )
        except pa.ArrowInvalid as error:
            raise damaged(self.path, "table", error) from None
        return table, odd

    def _fitted(self, rows: dict[int, Row], header: Header, wanted: Sequence[int], last: int) -> Body:
        """Bring rows, given by their number, to the header's length, or say why one does not fit."""
        width = len(header.names)
        odd = {number: row for number, row in rows.items() if len(row) != width}
        if odd:
            self._check_lengths(odd, header, last)
        for number, row in odd.items():
            if _is_remark(row):
                del rows[number]
            else:
                rows[number] = [*row, *[""] * (width - len(row))]
        return columns_of(list(rows.values()), wanted), np.array(list(rows), int)

    def _check_lengths(self, odd: dict[int, Row], header: Header, last: int) -> None:
        width = len(header.names)
        named = max((index + 1 for index, name in enumerate(header.names) if name), default=width)
        odd = {number: row for number, row in odd.items() if not _is_remark(row)}
        short = {number: len(row) for number, row in odd.items() if len(row) < named}
        stands_out = last in short if header.ragged else list(odd) == [last] and len(odd[last]) < width
        if (stands_out or list(short) == [last]) and not self._ends_with_line_break():
            raise InputError(
                f"{self.path}, row {last}: the file stops after {len(odd[last])} of {width} cells. "
                "It is cut off: export or copy it again."
            )
        if header.ragged:
            return
        # People leave off empty remarks at the end of a row. A row that lacks a number may have shifted.
        data = self.opening[header.above :]
        refused = {
            length
            for length in set(short.values())
            if length == 1 or any(is_number(cell) for row in data for cell in row[length:named])
        }
        for number, row in odd.items():
            if filled(row[width:]) or len(row) in refused:
                raise self._misfit(number, len(row), header)

    def _misfit(self, number: int, length: int, header: Header) -> InputError:
        return InputError(
            f"{self.path}, row {number}: the table has {len(header.names)} columns and this row {length}. "
            f"Mend or delete it; a cell that holds {self.delimiter!r} needs quotation marks."
        )

    def _ends_with_line_break(self) -> bool:
        with self.path.open("rb") as file:
            file.seek(max(0, self.path.stat().st_size - 4))
            return file.read().rstrip(b"\0").endswith((b"\n", b"\r"))


def _is_remark(row: Row) -> bool:
    return not filled(row) or row[0].startswith("#")
