"""Named areas of interest, from a table with one row for each corner."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xmodes import tables
from xmodes.errors import InputError, suggestion
from xmodes.tables.files import expanded

SHAPES = ("rectangle", "ellipse", "polygon")


@dataclass
class Area:
    """A rectangle or an ellipse has two opposite corners of its box; a polygon has all of its own."""

    name: str
    shape: str
    corners: np.ndarray

    def holds(self, points: np.ndarray) -> np.ndarray:
        if self.shape == "polygon":
            return self._polygon_holds(*points.T)
        low, high = self.corners.min(axis=0), self.corners.max(axis=0)
        if self.shape == "rectangle":
            return ((points >= low) & (points <= high)).all(axis=1)
        return (((2 * points - low - high) / (high - low)) ** 2).sum(axis=1) <= 1

    def _polygon_holds(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """A point is inside if a ray from it crosses an odd number of edges."""
        inside = np.zeros(len(x), dtype=bool)
        for (x0, y0), (x1, y1) in zip(self.corners, np.roll(self.corners, 1, axis=0), strict=True):
            if y0 != y1:
                inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
        return inside


def read_areas(file: str | Path) -> list[Area]:
    """Read the columns name, shape, x and y. The areas keep the file's order."""
    path = expanded(file)
    table = tables.read_table(path, text=["name"])
    name, shape, x, y = (tables.column(table, wanted, path) for wanted in ("name", "shape", "x", "y"))
    corners = np.column_stack([tables.numbers(table, axis, path) for axis in (x, y)])
    # In a spreadsheet, people write the name and shape beside an area's first corner alone.
    names = tables.labels(table[name]).ffill()
    for row in table.index[np.isnan(corners).any(axis=1) | names.isna()]:
        raise InputError(f"{path}, row {row}: a corner needs a name, an x and a y.")
    areas = []
    for title in names.unique():
        rows = (names == title).to_numpy()
        kinds = {tables.fold(str(kind)) for kind in table[shape][rows].dropna()}
        if len(kinds) != 1:
            raise InputError(f"{path}: give the area {title!r} one shape.")
        kind, own = kinds.pop(), corners[rows]
        if kind not in SHAPES:
            raise InputError(f"{path}: there is no shape {kind!r}. {suggestion(kind, SHAPES)}")
        if (len(own) < 3 if kind == "polygon" else len(own) != 2) or not np.ptp(own, axis=0).all():
            needs = "three or more corners" if kind == "polygon" else "two opposite corners of its box"
            raise InputError(f"{path}: the {kind} {title!r} needs {needs}, one a row, that span an area.")
        areas.append(Area(str(title), kind, own))
    return areas
