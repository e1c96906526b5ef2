"""Say what was understood of a study's files."""

from pathlib import Path
from typing import Any

import pandas as pd

from xmodes.errors import listed
from xmodes.gaze.reading.reader import read_fixations


def describe(path: str | Path, **options: Any) -> dict[str, str]:
    """Read as `read_fixations` does, and return a heading and a line for each thing worth checking."""
    table = read_fixations(path, **options)
    subjects = table.drop_duplicates("subject")
    groups = subjects["group"].value_counts(sort=False)
    stimuli, lengths = table["stimulus"].unique(), table["trial"].value_counts()
    return {
        **table.attrs["read"],
        "subjects": f"{len(subjects):,}: {listed(subjects['subject'], 5)}",
        "subjects a group": ", ".join(f"{name}: {count:,}" for name, count in groups.items()) or "no groups",
        "stimuli": f"{len(stimuli):,}: {listed(stimuli, 5)}",
        "trials": f"{len(lengths):,}",
        "fixations": f"{len(table):,}",
        "fixations a trial": _range(lengths),
        "x": _range(table["x"]),
        "y": _range(table["y"]),
        "duration (ms)": _range(table["duration"]),
        "left out": "\n".join(table.attrs["notes"]) or "nothing",
    }


def _range(values: pd.Series) -> str:
    if values.isna().all():
        return "none"
    return f"{values.min():g} to {values.max():g}, median {values.median():g}"
