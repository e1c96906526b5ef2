"""Read faces' landmarks: from a table, or from .pts or .tem files beside the images."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from xmodes import tables
from xmodes.errors import InputError, listed
from xmodes.regression.sources.files import check_alike, file_names, locate, reading

COORDINATE = re.compile(r"([xy])[ _]?(\d+)", re.IGNORECASE)
SUFFIXES = (".pts", ".tem", ".PTS", ".TEM")


def landmark_columns(table: pd.DataFrame, where: str) -> np.ndarray | None:
    """Return the columns x0, y0, x1, y1, ... as shape (n_rows, n_landmarks, 2), if there are any."""
    found = {(int(m[2]), m[1].lower()): m[0] for m in map(COORDINATE.fullmatch, table.columns) if m}
    if len(found) < 6:  # x1, y1, x2, y2 would be a bounding box
        return None
    wanted = [(number, axis) for number in sorted({number for number, _ in found}) for axis in "xy"]
    if lacking := [f"{axis}{number}" for number, axis in wanted if (number, axis) not in found]:
        raise InputError(f"{where} lacks the landmark columns {listed(lacking)}.")
    return np.column_stack([tables.numbers(table, found[key], where) for key in wanted]).reshape(
        len(table), -1, 2
    )


def table_landmarks(path: Path, folder: Path) -> dict[Path, np.ndarray]:
    """Read a table of landmarks by image. Its names are relative to itself or, failing that, to `folder`."""
    table, where = tables.read_table(path, text=["file"]), str(path)
    points = landmark_columns(table, where)
    if points is None:
        raise InputError(
            f"{path} needs a row for each image, with the columns file, x0, y0, x1, y1 and so on."
        )
    by_image: dict[Path, np.ndarray] = {}
    for name, row, landmarks in zip(file_names(table, where), table.index, points, strict=True):
        image = locate(name, path.parent)
        image = (image if image.is_file() else locate(name, folder)).resolve()
        if not np.array_equal(by_image.setdefault(image, landmarks), landmarks, equal_nan=True):
            raise InputError(f"{path}, row {row}: {name!r} has other landmarks in an earlier row. Keep one.")
    return by_image


def file_beside(image: Path) -> Path | None:
    """Find an image's own file of landmarks."""
    return next((path for path in map(image.with_suffix, SUFFIXES) if path.is_file()), None)


def read_points(path: Path) -> np.ndarray:
    """Read a .pts file (a header, then points in braces) or a .tem file (a count, points, then lines)."""
    with reading(path, "landmarks"):
        text = path.read_text(encoding="utf-8-sig")
        pts = path.suffix.lower() == ".pts"
        found = re.search(
            r"n_points\s*:\s*(\d+)[^{]*\{([^}]*)\}" if pts else r"\A\s*(\d+)\s(.*)", text, re.DOTALL
        )
        if found is None:
            raise ValueError("it has no `n_points:` and braces" if pts else "it does not start with a count")
        count, lines = int(found[1]), [line.split() for line in found[2].splitlines() if line.strip()]
        lines = lines if pts else lines[:count]
        if [len(line) for line in lines] != [2] * count:
            raise ValueError(f"it does not hold {count} lines of x and y")
        return np.array(lines, dtype=float).reshape(count, 2)


def find_landmarks(
    table: pd.DataFrame, where: str, paths: np.ndarray, given: Path | None, folder: Path, count: int | None
) -> np.ndarray | None:
    """Return all images' landmarks, shape (n_images, n_landmarks, 2), or None if there are none.

    Each image's come from the table `given`, a file beside it or the labels' own columns, in that order.
    """
    by_image = {} if given is None else table_landmarks(given, folder)
    own = landmark_columns(table, where)
    points = []
    for index, path in enumerate(paths):
        found = by_image.get(path.resolve())
        if found is None and (beside := file_beside(path)):
            found = read_points(beside)
        points.append(own[index] if found is None and own is not None else found)
    known = [found for found in points if found is not None]
    if not known and given is None and count is None:
        return None
    if lacking := [path.name for path, found in zip(paths, points, strict=True) if found is None]:
        raise InputError(
            f"There are no landmarks for {listed(lacking)}{f' in {given}' if given else ''}. "
            "Give data.landmarks=TABLE with a row for each image, or put .pts or .tem files beside them."
        )
    check_alike(paths, [len(found) for found in known], count, "marked with {} landmarks".format)
    return np.array(known)
