"""Check the options of `read_fixations` before any file is read."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral

from xmodes.errors import InputError, suggestion
from xmodes.gaze.reading.formats import ROLES
from xmodes.tables import fold

Columns = Mapping[str, str | int | None] | Sequence[str | None]

EYES = {"l": "left", "left": "left", "r": "right", "right": "right"}


def column_choices(columns: Columns | None) -> dict[str, str | int]:
    """Return, for each role that the user chose, a column's name or its number from 1."""
    if isinstance(columns, str) or not isinstance(columns, Iterable | None):
        raise InputError("data.columns is a mapping, as {stimulus:image}, or a list, as [x,y,duration].")
    if isinstance(columns, Mapping):
        chosen = {fold(role): column for role, column in columns.items() if column is not None}
    else:
        chosen = {fold(role): at for at, role in enumerate(columns or (), 1) if role not in (None, "_")}
    for role, column in chosen.items():
        if role not in ROLES:
            raise InputError(
                f"data.columns has no role {role!r}; write role:column. {suggestion(role, ROLES)}"
            )
        if isinstance(column, Integral) and int(column) < 1:
            raise InputError(f"data.columns counts columns from 1, so {role} cannot be column {column}.")
    return {role: int(name) if isinstance(name, Integral) else str(name) for role, name in chosen.items()}


def eye_choice(eye: str | None) -> str | None:
    if eye is not None and fold(eye) not in EYES:
        raise InputError(f"data.eye is left or right, not {eye!r}.")
    return None if eye is None else EYES[fold(eye)]


def screen_size(screen: Sequence[float] | None) -> list[float] | None:
    size = _measures(screen, 2)
    if size is not None and not (size and 0 < min(size) <= max(size) < math.inf):
        raise InputError(f"data.screen is [width,height] in pixels, as [1920,1080], not {screen!r}.")
    return size


def region_edges(region: Sequence[float] | None) -> list[float] | None:
    edges = _measures(region, 4)
    if edges is not None and not (edges and edges[0] < edges[2] and edges[1] < edges[3]):
        raise InputError(f"data.region is [left,top,right,bottom], as [0,0,800,600], not {region!r}.")
    return edges


def _measures(values: Sequence[float] | None, count: int) -> list[float] | None:
    """Return `count` numbers, None for None, and an empty list for anything else."""
    if values is None:
        return None
    try:
        measures = [] if isinstance(values, str) else [float(value) for value in values]
    except (TypeError, ValueError):
        return []
    return measures if len(measures) == count and not any(map(math.isnan, measures)) else []
