"""Make a DataFrame of cells. All columns are handled end to end, so that their number costs little."""

from collections.abc import Collection, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from xmodes.tables.numerals import NUMBER_LIKE, parse_numbers
from xmodes.tables.sheets import Column, is_numeric

# "None" is not here: it is a level of many a treatment.
MISSING = [
    "",
    ".",
    "-",
    "NA",
    "na",
    "N/A",
    "n/a",
    "#N/A",
    "<NA>",
    "NaN",
    "nan",
    "NAN",
    "NULL",
    "null",
    "#NULL!",
]
_ROWS_PROBED = 3


def to_frame(
    columns: Sequence[Column],
    names: Sequence[str],
    index: np.ndarray,
    delimiter: str,
    *,
    text: Collection[int],
    ids: Collection[int],
) -> pd.DataFrame:
    """Type the columns, and leave out empty rows.

    The columns at the positions in `text` stay text. In those among them that are `ids`, only an
    empty cell is missing, for "NA" may be someone's initials.
    """
    stored = [at for at, cells in enumerate(columns) if is_numeric(cells.type) and at not in text]
    written = np.delete(np.arange(len(columns)), stored)
    cells = _trimmed(_end_to_end([columns[at] for at in written.tolist()], pa.large_string()))
    values = np.empty((len(columns), len(index)))
    stored_values = _end_to_end([columns[at] for at in stored], pa.float64()).to_numpy(zero_copy_only=False)
    values[stored] = stored_values.reshape(len(stored), len(index))

    lengths = _matrix(pc.binary_length(cells).fill_null(0), len(written), len(index))
    blank = ~lengths.any(axis=0) & np.isnan(values[stored]).all(axis=0)
    # Few cells of a table of measurements are short enough to be worth looking up.
    missing = lengths == 0
    short = np.flatnonzero((lengths <= max(map(len, MISSING))) & ~np.isin(written, list(ids))[:, None])
    missing.flat[short] |= np.asarray(pc.is_in(cells.take(short), pa.array(MISSING, cells.type)))
    cells = pc.if_else(missing.ravel(), None, cells) if missing.any() else cells

    numeric = np.ones(len(columns), bool)
    numeric[written] = _opens_with_numbers(cells, len(written), len(index))
    numeric[list(text)] = False
    if (tried := numeric[written]).any():
        candidates = cells if tried.all() else cells.filter(np.repeat(tried, len(index)))
        parsed, _ = parse_numbers(candidates, int(tried.sum()), delimiter)
        values[written[tried]] = parsed
        numeric[written[tried]] = (np.isnan(parsed) == _matrix(candidates.is_null(), *parsed.shape)).all(
            axis=1
        )

    words = {
        at: _composed(cells.slice(place * len(index), len(index)).filter(~blank)).to_pandas()
        for place, at in zip(np.flatnonzero(~numeric[written]), written[~numeric[written]], strict=True)
    }
    frame = _assembled(values[:, ~blank] if blank.any() else values, numeric, words)
    frame.index, frame.columns = pd.Index(index[~blank]), pd.Index(names)
    return frame


def _trimmed(cells: pa.Array) -> pa.Array:
    """Take off spaces, and the quotation marks that Arrow leaves on a cell if a space comes before them."""
    if pc.any(pc.starts_with(cells, ' "')).as_py():
        cells = pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
    return pc.utf8_trim_whitespace(cells)


def _assembled(values: np.ndarray, numeric: np.ndarray, words: dict[int, pd.Series]) -> pd.DataFrame:
    """Put columns of floats, of whole numbers and of text in their order."""
    whole = numeric & (values[:, :1] == np.trunc(values[:, :1])).all(axis=1)
    suspects = values[whole]
    whole[whole] = ((suspects == np.trunc(suspects)) & (np.abs(suspects) < 2**53)).all(axis=1)
    parts = [
        pd.DataFrame(values[chosen].astype(kind, copy=False).T, columns=np.flatnonzero(chosen), copy=False)
        for chosen, kind in ((numeric & ~whole, float), (whole, np.int64))
    ]
    return pd.concat([*parts, pd.DataFrame(words, index=parts[0].index)], axis=1).sort_index(axis=1)


def _opens_with_numbers(cells: pa.Array, n_columns: int, n_rows: int) -> np.ndarray:
    """Rule out the columns whose first cells are words, before the costlier parsing."""
    probed = min(n_rows, _ROWS_PROBED)
    first = cells.take((np.arange(n_columns)[:, None] * n_rows + np.arange(probed)).ravel())
    fitting = pc.match_substring_regex(first, NUMBER_LIKE).fill_null(True)
    return np.all(_matrix(fitting, n_columns, probed), axis=1)


def _end_to_end(columns: Sequence[Column], kind: pa.DataType) -> pa.Array:
    chunks = [chunk for cells in columns for chunk in getattr(cells, "chunks", [cells])]
    if len({chunk.type for chunk in chunks}) != 1:
        chunks = [pa.array([], kind), *(chunk.cast(kind, safe=False) for chunk in chunks)]
    return pa.concat_arrays(chunks).cast(kind, safe=False)


def _matrix(cells: pa.Array, n_columns: int, n_rows: int) -> np.ndarray:
    return cells.to_numpy(zero_copy_only=False).reshape(n_columns, n_rows)


def _composed(cells: pa.Array) -> pa.Array:
    """Spell alike what looks alike: accents that macOS stores apart, and no-break spaces."""
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    # Arrow's own NFC takes accents apart in some of the versions that we support.
    coded = cells.dictionary_encode()
    words = [
        normalize("NFC", word).replace("\N{NO-BREAK SPACE}", " ") for word in coded.dictionary.to_pylist()
    ]
    return pa.array(words, cells.type).take(coded.indices)
