"""Turn a batch of rows into fixations, each counted once."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

import numpy as np
import pandas as pd

from xmodes.errors import InputError
from xmodes.gaze.reading.formats import PLAIN, Format
from xmodes.gaze.reading.layout import Layout
from xmodes.gaze.reading.options import EYES
from xmodes.tables import fold
from xmodes.tables.numerals import finite_numbers
from xmodes.tables.table import refuse_summary

Place = Callable[[Hashable], str]

RECORDING = ("file", "subject", "session", "block")


def select_fixations(
    rows: pd.DataFrame, layout: Layout, eye: str | None, place: Place, left_out: Counter[str]
) -> pd.DataFrame:
    """Return one row a fixation that has a position on a stimulus, with durations in ms."""
    form = layout.format
    if len(rows):
        refuse_summary(rows[min(layout.roles, key=layout.roles.__getitem__)], place)
    if form.recorded and "stimulus" in rows and rows["stimulus"].notna().any():
        # Rows of key presses and the like name no stimulus, and do not end a viewing.
        rows = rows[rows[present(rows, ("event", "fixation", "x"))].notna().any(axis=1)]
        rows = rows.assign(viewing=_runs(rows, ["stimulus"]))
    rows = _with_stand_ins(rows[_is_fixation(rows, form)])
    measures = {
        role: finite_numbers(rows[role], layout.names[layout.roles[role]], place)
        for role in present(rows, ("x", "y", "duration"))
    }
    if "duration" in measures:
        if (negative := measures["duration"] < 0).any():
            raise InputError(
                f"{place(rows.index[negative][0])}: the duration is negative. Correct or empty it."
            )
        # Dividing by 1000 is exact where multiplying by 0.001 is not.
        unit = layout.milliseconds
        measures["duration"] = (
            measures["duration"] * unit if unit >= 1 else measures["duration"] / round(1 / unit)
        )
    rows = rows.assign(**measures)

    rows = rows.assign(off=_is_off_stimulus(rows, form), nowhere=rows["x"].isna() | rows["y"].isna())
    if form.repeats:
        rows = _counted_once(rows, form.repeats)
    if "eye" in rows:
        rows = _one_eye(rows, eye, left_out)
    left_out["on no stimulus"] += int(rows["off"].sum())
    left_out["with no position"] += int((rows["nowhere"] & ~rows["off"]).sum())
    rows = rows[~(rows["off"] | rows["nowhere"])]
    return rows.assign(y=1 - rows["y"]) if form.origin == "bottom left" else rows


def present(rows: pd.DataFrame, roles: Sequence[str]) -> list[str]:
    return [role for role in roles if role in rows]


def numbered(rows: pd.DataFrame, roles: Sequence[str]) -> np.ndarray:
    """Number the combinations of the roles' values, in the order in which they first appear."""
    codes = np.zeros(len(rows), np.int64)
    for role in present(rows, roles):
        own, values = pd.factorize(rows[role], use_na_sentinel=False)
        codes = pd.factorize(codes * len(values) + own)[0]
    return codes


def _with_stand_ins(rows: pd.DataFrame) -> pd.DataFrame:
    """Use the columns that stand for the subject or the stimulus only if they prove to."""
    # A column called "id" may as well number the rows, which would make each a subject.
    if (
        "subject" not in rows
        and "id" in rows
        and (np.diff(_runs(rows, ["id"])) == 0).sum() * 2 >= len(rows) - 1
    ):
        rows = rows.assign(subject=rows["id"])
    if "stimulus" not in rows and "image" in rows:
        rows = rows.assign(stimulus=rows["image"])
    # An export may have the column although the study defined no stimuli.
    if "stimulus" in rows and "viewing" not in rows and rows["stimulus"].isna().all():
        rows = rows.drop(columns="stimulus")
    return rows


def _folded(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Return a code for each cell, and each code's text in lower case."""
    codes, values = pd.factorize(cells, use_na_sentinel=False)
    return codes, [fold(value) for value in values]


def _is_among(cells: pd.Series, wanted: Sequence[str]) -> np.ndarray:
    codes, values = _folded(cells)
    return np.array([value in wanted for value in values], bool)[codes]


def _is_fixation(rows: pd.DataFrame, form: Format) -> np.ndarray:
    if "event" in rows:
        marked = _is_among(rows["event"], form.events)
        # In a table of unknown origin, a column called "event" may be about anything.
        return marked if marked.any() or form is not PLAIN else ~marked
    if not form.repeats:
        return np.ones(len(rows), bool)
    # An index that is shared with other kinds of event cannot tell which rows are fixations.
    telling = "fixation" if "fixation" in rows and "event" not in form.columns else "x"
    return rows[telling].notna().to_numpy()


def _is_off_stimulus(rows: pd.DataFrame, form: Format) -> np.ndarray:
    off = np.zeros(len(rows), bool)
    if "stimulus" in rows:
        off |= rows["stimulus"].isna().to_numpy()
        if form.no_stimulus:
            off |= _is_among(rows["stimulus"], [fold(form.no_stimulus)])
    if "on_stimulus" in rows:
        off |= ~_is_among(rows["on_stimulus"], ["true", "1", "1.0"])
    return off


def _runs(rows: pd.DataFrame, roles: Sequence[str]) -> np.ndarray:
    """Number the stretches of each recording over which the roles keep their values."""
    recording = numbered(rows, RECORDING)
    values = pd.Series(numbered(rows, roles))
    return values.groupby(recording).diff().ne(0).groupby(recording).cumsum().to_numpy()


def _counted_once(rows: pd.DataFrame, which: str) -> pd.DataFrame:
    """Keep the first or the last of each fixation's rows, among those that place it on a stimulus."""
    if "fixation" in rows and rows["fixation"].dtype.kind != "O" and rows["fixation"].notna().all():
        fixation = _runs(rows, ["fixation"])
    else:
        fixation = _runs(rows, ["x", "y", "duration"] if which == "first" else ["x", "y"])
    fixation = numbered(rows.assign(fixation=fixation), (*RECORDING, "fixation"))
    order = np.arange(len(rows))
    ranked = np.lexsort((order if which == "first" else -order, rows["nowhere"], rows["off"], fixation))
    return rows.iloc[np.sort(ranked[np.diff(fixation[ranked], prepend=-1) != 0])]


def _one_eye(rows: pd.DataFrame, eye: str | None, left_out: Counter[str]) -> pd.DataFrame:
    """Keep the eye asked for; by default the left one, and the right in trials that lack it."""
    codes, values = _folded(rows["eye"])
    eyes = np.array([EYES.get(value.rpartition(" ")[2], "") for value in values], str)[codes]
    other = "left" if eye == "right" else "right"
    unwanted = eyes == other
    if eye is None:
        trial = numbered(rows, (*RECORDING, "trial", "stimulus"))
        unwanted &= np.isin(trial, trial[(eyes == "left") & ~rows["nowhere"].to_numpy()])
    left_out[f"of the {other} eye"] += int(unwanted.sum())
    return rows[~unwanted]
