"""The `data` options of a gaze study: read the fixations, select some, and check what is left."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xmodes.errors import InputError, listed, suggestion
from xmodes.gaze import simulated
from xmodes.gaze.query import Query
from xmodes.gaze.reading import read_fixations, tidy
from xmodes.gaze.scanpaths import Scanpaths
from xmodes.options import as_names
from xmodes.tables import fold
from xmodes.tables.files import expanded

FEWEST_SUBJECTS = 3  # in a group
READING_OPTIONS = ("columns", "participants", "eye", "region", "screen")
CONTROL_NAMES = {"0", "false", "no", "td", "nt", "hc", "ctrl", "control", "controls", "healthy", "typical"}


@dataclass(frozen=True)
class Background:
    """The stimulus in grey levels, and the (left, top, right, bottom) that it spans."""

    picture: np.ndarray
    edges: tuple[float, ...]


@dataclass(frozen=True)
class Cohort:
    """Two groups of subjects. `groups` and `positive` have a value for each subject."""

    title: str
    scanpaths: Scanpaths
    groups: np.ndarray
    positive: np.ndarray
    background: Background | None
    notes: list[str]

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the negative side and the positive one."""
        return " + ".join(sorted(set(self.groups[~self.positive]))), self.groups[self.positive][0]


@dataclass(frozen=True)
class GazeData:
    """The `data` group of the config. `path` may also be a DataFrame."""

    path: Any = None
    positive: Any = None
    groups: Any = None
    query: str | None = None
    background: str | None = None
    columns: Any = None
    participants: str | None = None
    eye: str | None = None
    region: Any = None
    screen: Any = None

    @property
    def title(self) -> str:
        if self.path is None:
            return "the simulated cohort"
        return "a table" if isinstance(self.path, pd.DataFrame) else Path(self.path).name

    def read(self) -> tuple[pd.DataFrame, list[str]]:
        """Return the fixations that `query` keeps, and notes on what was left out."""
        query = None if self.query is None else Query(self.query)
        options = {name: getattr(self, name) for name in READING_OPTIONS if getattr(self, name) is not None}
        if self.path is not None and not isinstance(self.path, pd.DataFrame):
            fixations = read_fixations(str(self.path), keep=query.columns if query else (), **options)
        elif options:
            raise InputError(f"data.{next(iter(options))} says how to read a file. Give one as data.path.")
        elif self.path is None:
            fixations = simulated.simulate_cohort()
            fixations.attrs["notes"] = ["The data is simulated. Give your own as data.path=FILE."]
        else:
            fixations = tidy(self.path)
        notes = list(fixations.attrs.get("notes", []))
        fixations = fixations.reset_index(drop=True)
        if query:
            for name in set(query.columns) - set(fixations):
                raise InputError(f"data.query names no column {name!r}. {suggestion(name, fixations)}")
            kept = query.keep(fixations)
            notes.append(f"data.query keeps {len(kept):,} of {len(fixations):,} fixations.")
            fixations = kept
        return fixations, notes

    def cohort(self) -> Cohort:
        """Read the data, and refuse any that cannot give a score."""
        fixations, notes = self.read()
        present = sorted(fixations["group"].dropna().unique())
        if not present:
            raise InputError(
                f"{self.title} has no column 'group'. Add one, name it as data.columns={{group:NAME}}, "
                "or give a table of groups as data.participants."
            )
        kept = sorted({_group(name, present, "data.groups") for name in as_names(self.groups)}) or present
        if len(kept) < 2:
            raise InputError(
                f"There is one group only, {kept[0]!r}. Give data with two, and keep both in data.groups "
                "and data.query."
            )
        name = self._positive(kept)
        fixations = fixations[fixations["group"].isin(kept)]
        scanpaths = Scanpaths.of(fixations)
        groups = fixations.groupby("subject")["group"].first().loc[scanpaths.names].to_numpy(object)
        cohort = Cohort(self.title, scanpaths, groups, groups == name, self._background(), notes)
        _check(cohort)
        if self.path is not None and (self.positive is None or len(kept) > 2):
            notes.append(f"{name!r} is the positive group, against {cohort.sides[0]!r} (data.positive).")
        return cohort

    def _positive(self, groups: list[str]) -> str:
        if self.positive is not None:
            return _group(str(self.positive), groups, "data.positive")
        if len(groups) > 2:
            raise InputError(f"The groups are {listed(groups)}. Name the one to detect as data.positive.")
        return min(groups, key=lambda name: fold(name) in CONTROL_NAMES)

    def _background(self) -> Background | None:
        if self.background is not None:
            picture = _read_picture(expanded(self.background))
        elif self.path is None:
            picture = simulated.drawn_face()
        else:
            return None
        return Background(picture, tuple(self.region or (0, 0, *(self.screen or picture.shape[::-1]))))


def _group(typed: str, groups: list[str], option: str) -> str:
    for name in groups:
        if fold(name) == fold(typed):
            return name
    raise InputError(f"{option}: there is no group {typed!r}. {suggestion(typed, groups)}")


def _read_picture(path: Path) -> np.ndarray:
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as image:
            return np.asarray(ImageOps.exif_transpose(image).convert("F"))
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"data.background cannot be read as a picture: {error}") from None


def _check(cohort: Cohort) -> None:
    scanpaths = cohort.scanpaths
    for side, size in zip(cohort.sides, np.bincount(cohort.positive), strict=True):
        if size < FEWEST_SUBJECTS:
            raise InputError(
                f"Too few subjects: {side!r} has {size}. Give at least {FEWEST_SUBJECTS} in each group."
            )
    for axis, values in zip("xy", scanpaths.points.T, strict=True):
        if np.ptp(values) == 0:
            raise InputError(
                f"The coordinates are constant: every {axis} is {values[0]:g}. Check the column, "
                "or name the right one in data.columns."
            )
    # A copy of a test subject among the training subjects would give its group away.
    seen: dict[bytes, str] = {}
    for name, points in zip(scanpaths.names, scanpaths.points_by_subject(), strict=True):
        if len(points) >= 10 and (first := seen.setdefault(points.tobytes(), name)) != name:
            raise InputError(f"The subjects {first!r} and {name!r} have the same fixations. Remove the copy.")
