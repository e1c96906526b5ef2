"""Read fixations into one tidy table."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from xmodes.errors import InputError, suggestion
from xmodes.gaze.reading.formats import ROLES
from xmodes.gaze.reading.gathering import COLUMNS, FROM_PATH, Gathering
from xmodes.gaze.reading.layout import Layouts
from xmodes.gaze.reading.options import Columns, column_choices, eye_choice, region_edges, screen_size
from xmodes.gaze.reading.paths import File, find_files
from xmodes.gaze.reading.rows import KEPT, Loaded, load, place
from xmodes.gaze.reading.subjects import join_participants, read_participants
from xmodes.tables import fold
from xmodes.tables.files import expanded, reading
from xmodes.tables.sheets import TypedSheet


def read_fixations(
    path: str | Path,
    *,
    keep: Iterable[str] = (),
    columns: Columns | None = None,
    participants: str | Path | None = None,
    eye: str | None = None,
    region: Sequence[float] | None = None,
    screen: Sequence[float] | None = None,
) -> pd.DataFrame:
    """Read a tracker's export or any table of fixations.

    Parameters
    ----------
    path
        A file, a folder, a glob, or a pattern such as ``{group}/{subject}/image_{stimulus}.tsv``.
    keep
        Further columns to return: of the files, the pattern or the participants table.
    columns
        For each role that is not found by itself, a column's name or its number from 1, as
        ``{"stimulus": "imagetest"}``; or the roles in the file's order, as ``["x", "y", "duration"]``.
    participants
        A table of subjects and their groups.
    eye
        "left" or "right". By default the left, and the right in trials that lack it.
    region
        Keep the fixations within (left, top, right, bottom), edges included.
    screen
        The (width, height) that turns fractions of the screen into pixels.

    Returns
    -------
    One row a fixation, trial by trial and in viewing order: subject, group, stimulus, trial (a number
    unique over the table), x, y (from the top left), duration (ms) and `keep`. Group and duration are
    missing where the files have none. ``attrs["notes"]`` says what was left out.
    """
    keep = [
        name for name in ([keep] if isinstance(keep, str) else dict.fromkeys(keep)) if name not in COLUMNS
    ]
    chosen = column_choices(columns)
    gathering = Gathering(path, eye_choice(eye), screen_size(screen), region_edges(region))
    table = None if participants is None else expanded(participants)
    people = None if table is None else read_participants(table, chosen, keep)
    with reading(path):
        files = find_files(expanded(path), gathering.notes, but=table)
        in_folder = expanded(path).is_dir()
    for name in files[0].fields:
        if name not in ROLES and (close := suggestion(name, FROM_PATH)).startswith("Did"):
            raise InputError(f"The pattern has the unknown field {{{name}}}. {close}")

    loaded = load(files, Layouts(chosen, keep, people is not None), in_folder, gathering.notes)
    rows = gathering.fixations(loaded, keep)
    if table is not None and people is not None:
        rows = join_participants(rows, people, table, partial(place, loaded.files), gathering.notes)
    for name in keep:
        if KEPT + name not in rows:
            names = [name for layout, _ in loaded.batches for name in layout.names]
            raise InputError(f"{path} has no column {name!r}. {suggestion(name, names)}")
    result = gathering.result(rows, keep, people is not None)
    result.attrs["read"] = _understood(loaded)
    return result


def tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """Check and number a table of fixations made in Python, as `read_fixations` does for a file."""
    name, frame = "The table", frame.rename(columns=str)
    cells = [_arrow(frame.iloc[:, at]) for at in range(frame.shape[1])]
    loaded, gathering = Loaded(), Gathering(name)
    loaded.add(
        File(Path(name)), TypedSheet(name, pa.table(cells, list(frame.columns))), Layouts({}, (), False)
    )
    rows = gathering.fixations(loaded, ())
    others = frame.loc[:, [fold(column) not in COLUMNS for column in frame.columns]].iloc[rows.index - 1]
    rows = rows.assign(**{KEPT + column: values.array for column, values in others.items()})
    return gathering.result(rows, list(others.columns), False)


def _arrow(cells: pd.Series) -> pa.Array:
    if cells.dtype.kind not in "iuf" and not isinstance(cells.dtype, pd.StringDtype):
        cells = cells.astype("string")
    return pa.array(cells, from_pandas=True)


def _understood(loaded: Loaded) -> dict[str, str]:
    """Say which formats and columns were read, for `describe`."""
    layouts = list(dict.fromkeys(layout for layout, _ in loaded.batches))
    sources = {role: [f"{{{role}}} in the path"] for role in FROM_PATH if role in loaded.files[0].fields}
    for role in (role for role in ROLES if role not in sources):
        if names := [layout.names[layout.roles[role]] for layout in layouts if role in layout.roles]:
            sources[role] = list(dict.fromkeys(names))
    return {
        "format": ", ".join(dict.fromkeys(layout.format.name for layout in layouts)),
        "files": f"{len(loaded.files):,}",
        "columns": "; ".join(f"{role}: {' or '.join(sources[role])}" for role in ROLES if role in sources),
    }
