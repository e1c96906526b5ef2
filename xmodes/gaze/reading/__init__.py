"""Read fixations."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from xmodes.tables import read_table

COLUMNS = ["subject", "group", "stimulus", "trial", "x", "y", "duration"]


def read_fixations(path: str | Path, *, keep: Iterable[str] = (), **options: object) -> pd.DataFrame:
    """Read a CSV file with one row a fixation."""
    return tidy(read_table(path, text=["subject", "group", "stimulus"]))[[*COLUMNS, *keep]]


def tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """Number the trials of a table of fixations."""
    keys = [name for name in ("subject", "stimulus", "session", "trial") if name in frame]
    frame = frame.assign(trial=frame.groupby(keys, sort=False).ngroup())
    frame = frame.reindex(columns=[*COLUMNS, *frame.columns.difference(COLUMNS)]).reset_index(drop=True)
    frame.attrs["notes"] = []
    return frame
