"""Open a file as the kind of sheet that it is."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISREG

from xmodes.errors import InputError
from xmodes.tables.delimited import TextSheet
from xmodes.tables.sheets import Sheet, empty, open_parquet
from xmodes.tables.workbooks import open_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
MOST_TABLE_BYTES = 2 * 10**9
MOST_WORKBOOK_BYTES = 250 * 10**6

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


def expanded(path: str | Path) -> Path:
    """Expand a leading ~. Unlike pathlib, this leaves a name such as "~draft.csv" as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def reading(path: str | Path) -> Iterator[None]:
    """Turn a failure to read `path` into one line."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None
    except UnicodeError:
        raise InputError(f"{path} is cut off or in an unknown encoding. Save it again as UTF-8.") from None


def open_sheet(path: Path, like: Sheet | None = None, most_text_bytes: int = MOST_TABLE_BYTES) -> Sheet:
    """Open a workbook, a Parquet file or, under any other extension, text."""
    status, suffix = path.stat(), path.suffix.lower()
    if not S_ISREG(status.st_mode):
        raise InputError(f"{path} is not a file. Name the table itself.")
    if not status.st_size:
        raise empty(path)
    if suffix == ".xls":
        # EyeLink Data Viewer gives this extension to its tab-separated reports.
        with path.open("rb") as file:
            suffix = suffix if file.read(len(_XLS_SIGNATURE)) == _XLS_SIGNATURE else ".tsv"
    most = (
        MOST_WORKBOOK_BYTES
        if suffix in WORKBOOKS
        else MOST_TABLE_BYTES
        if suffix in PARQUET
        else most_text_bytes
    )
    if status.st_size > most:
        raise InputError(
            f"{path} has {status.st_size / 1e6:,.0f} MB, over the limit of {most / 1e6:,.0f} MB. "
            "Export fewer columns or rows to a file."
        )
    if suffix in WORKBOOKS:
        return open_workbook(path)
    return open_parquet(path) if suffix in PARQUET else TextSheet(path, like)
