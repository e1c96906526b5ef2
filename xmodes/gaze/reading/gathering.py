"""Gather the fixations of all files into one table of trials."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from xmodes.errors import InputError, listed
from xmodes.gaze.reading.fixations import RECORDING, numbered, present, select_fixations
from xmodes.gaze.reading.formats import PLAIN
from xmodes.gaze.reading.layout import Layout
from xmodes.gaze.reading.paths import File, name_files
from xmodes.gaze.reading.rows import KEPT, Loaded, place
from xmodes.gaze.reading.subjects import with_groups
from xmodes.tables import fold

COLUMNS = ["subject", "group", "stimulus", "trial", "x", "y", "duration"]
ONLY_STIMULUS = "stimulus"

_TRIAL = (*RECORDING, "trial", "stimulus", "viewing")
FROM_PATH = ("subject", "group", "stimulus")


class Gathering:
    """Gathers the fixations of all batches, and the notes on what was left out."""

    def __init__(
        self,
        source: str | Path,
        eye: str | None = None,
        screen: list[float] | None = None,
        region: list[float] | None = None,
    ) -> None:
        self.source, self.eye, self.screen, self.region = source, eye, screen, region
        self.notes: list[str] = []
        self.left_out: Counter[str] = Counter()
        self.subjects_from_names = False

    def fixations(self, loaded: Loaded, keep: Sequence[str]) -> pd.DataFrame:
        where = partial(place, loaded.files)
        name_files(loaded.files)
        parts, in_fractions = [], {}
        for batch in loaded.batches.values():
            rows = select_fixations(batch.frame(), batch.layout, self.eye, where, self.left_out)
            if rows.empty:
                continue
            fractions = _in_fractions(rows, batch.layout, self.screen is not None)
            if fractions and self.screen:
                rows = rows.assign(x=rows["x"] * self.screen[0], y=rows["y"] * self.screen[1])
            in_fractions[fractions] = loaded.files[rows["file"].iloc[0]].path
            parts.append(self._with_ids(rows, loaded, keep))
        if not parts:
            raise self._nothing_left()
        if len(in_fractions) > 1 and not self.screen:
            raise InputError(
                f"{in_fractions[True]} has fractions of the screen and {in_fractions[False]} has pixels. "
                "Give data.screen=[width,height]."
            )
        if self.screen and True not in in_fractions:
            self.notes.append("data.screen was not used: the positions are not fractions of the screen.")
        rows = pd.concat(parts).sort_index() if len(parts) > 1 else parts[0]
        if self.subjects_from_names and len(loaded.files) > 1:
            self.notes.append("Files with no column of subjects are each one subject, named after the file.")
        hint = "No column of subjects was found: name it with data.columns={subject:NAME}."
        rows = with_groups(rows, where, hint if self.subjects_from_names else "")
        return self._without_copies(rows, loaded.files) if len(loaded.files) > 1 else rows

    def _with_ids(self, rows: pd.DataFrame, loaded: Loaded, keep: Sequence[str]) -> pd.DataFrame:
        """Fill in what the path says, which comes before the columns, and what the files lack."""
        files, stated = loaded.files, loaded.stated

        def by_file(values: Sequence[str | None]) -> object:
            return pd.Series(values).array.take(rows["file"].to_numpy())

        added = {}
        for name in files[0].fields:
            for label in [name] * (name in FROM_PATH) + [KEPT + kept for kept in keep if fold(kept) == name]:
                added[label] = by_file([file.fields[name] for file in files])
        there = {*rows.columns, *added}
        if "subject" not in there:
            added["subject"] = by_file(
                [said.get("subject", file.name) for file, said in zip(files, stated, strict=True)]
            )
            unnamed = [files[at] for at in rows["file"].unique() if "subject" not in stated[at]]
            if unnamed and not unnamed[0].name:
                raise InputError(
                    f"{unnamed[0].path} names no subject. Say which part of its path does, with a pattern "
                    "such as FOLDER/{subject}/{stimulus}.csv."
                )
            self.subjects_from_names |= bool(unnamed)
        if "stimulus" not in there:
            added["stimulus"] = by_file([said.get("stimulus", ONLY_STIMULUS) for said in stated])
        if "group" not in there:
            added["group"] = rows.assign(**added)["subject"].where(np.zeros(len(rows), bool))
        if "duration" not in there:
            added["duration"] = np.nan
        return rows.assign(**added)

    def _without_copies(self, rows: pd.DataFrame, files: Sequence[File]) -> pd.DataFrame:
        """Leave out a file that repeats another's fixations, as a second export of one recording does."""
        content = pd.Series(numbered(rows, ("subject", "stimulus", "session", "trial")), rows.index)
        hashes = pd.util.hash_pandas_object(rows[["x", "y"]].assign(of=content), index=False)
        prints = hashes.groupby(rows["file"]).sum()
        seen = pd.Series([(mark, *files[at].fields.values()) for at, mark in prints.items()], prints.index)
        copies = seen.index[seen.duplicated()]
        if copies.empty:
            return rows
        self.notes.append(
            f"Left out files that repeat another's fixations: {listed(files[at].path for at in copies)}."
        )
        return rows[~rows["file"].isin(copies)]

    def result(self, rows: pd.DataFrame, keep: Sequence[str], has_participants: bool) -> pd.DataFrame:
        if self.region:
            rows = self._cropped(rows, *self.region)
        rows = rows.assign(trial=numbered(rows, _TRIAL))
        result = rows[[*COLUMNS, *(KEPT + name for name in keep)]].set_axis([*COLUMNS, *keep], axis=1)
        result = result.iloc[_viewing_order(rows)].reset_index(drop=True)
        ungrouped = result["group"].isna()
        if ungrouped.any() and (has_participants or not ungrouped.all()):
            self.notes.append(
                f"These subjects have no group: {listed(result['subject'][ungrouped].unique(), 50)}."
            )
        result.attrs["notes"] = [f"Left out {reason}." for reason in self._reasons()] + self.notes
        return result

    def _cropped(
        self, rows: pd.DataFrame, left: float, top: float, right: float, bottom: float
    ) -> pd.DataFrame:
        inside = rows["x"].between(left, right) & rows["y"].between(top, bottom)
        self.left_out["outside data.region"] = int((~inside).sum())
        if not inside.any():
            raise self._nothing_left()
        if len(gone := rows["subject"][~rows["subject"].isin(rows["subject"][inside].unique())].unique()):
            self.notes.append(f"These subjects have no fixations inside data.region: {listed(gone, 50)}.")
        return rows[inside]

    def _reasons(self) -> list[str]:
        return [f"{n:,} fixation{'s' * (n > 1)} {reason}" for reason, n in self.left_out.items() if n]

    def _nothing_left(self) -> InputError:
        if reasons := self._reasons():
            return InputError(
                f"{self.source} has only {' and '.join(reasons)}. Check the export and the options."
            )
        return InputError(f"{self.source} has no fixations. Save or export it again.")


def _in_fractions(rows: pd.DataFrame, layout: Layout, has_screen: bool) -> bool:
    """Whether positions are fractions. Of another table, that takes a screen and values that fit."""
    if layout.format is PLAIN and has_screen:
        return bool(rows[["x", "y"]].abs().median().max() <= 1)
    return layout.format.fractions


def _viewing_order(rows: pd.DataFrame) -> np.ndarray:
    """Keep the file's order within a trial, unless a column orders its fixations beyond doubt."""
    keys = rows[present(rows, ("trial", "order"))]
    if "order" in keys and (
        keys["order"].dtype.kind == "O" or keys["order"].hasnans or keys.duplicated().any()
    ):
        keys = keys[["trial"]]
    return np.lexsort([keys[name] for name in reversed(keys.columns)])
