"""Recognise a file's format from its header, and find the column for each role."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from xmodes.errors import InputError, listed, suggestion
from xmodes.gaze.reading.formats import ASC, FORMATS, PLAIN, STUDY_COLUMNS, Format
from xmodes.tables.frames import MISSING
from xmodes.tables.header import Header, Row, filled, find_header, first_row, is_number
from xmodes.tables.names import bare, fold, matches
from xmodes.tables.sheets import Sheet, empty

_MILLISECONDS = {
    "ms": 1,
    "msec": 1,
    "s": 1e3,
    "sec": 1e3,
    "secs": 1e3,
    "seconds": 1e3,
    "μs": 1e-3,
    "us": 1e-3,
}
_UNIT = re.compile(rf"[ _.(\[]+(dacs px|px|pix|pixels?|deg|{'|'.join(_MILLISECONDS)})[)\]]?$")
_ABOVE_HEADER = re.compile(r"(subject|participant|stimulus):[\s,;|]*(.*?)[\s,;|]*$", re.IGNORECASE)
# These may stand in the participants table instead.
_OF_PARTICIPANTS = ("group",)


class NoFixationsError(InputError):
    """A table has no columns of positions."""


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a header has each role, and each further column that was asked for."""

    format: Format
    names: tuple[str, ...]
    roles: dict[str, int]
    kept: dict[str, int]

    @property
    def milliseconds(self) -> float:
        unit = _UNIT.search(fold(self.names[self.roles["duration"]]))
        return _MILLISECONDS.get(unit[1] if unit else "", self.format.milliseconds)


class Layouts:
    """Finds layouts. Files with the same header get the same object."""

    def __init__(self, chosen: dict[str, str | int], keep: Sequence[str], has_participants: bool) -> None:
        self._chosen, self._keep = chosen, keep
        self._optional = _OF_PARTICIPANTS if has_participants else ()
        self._known: dict[tuple[str, ...], Layout] = {}

    def find(self, sheet: Sheet) -> tuple[Layout, Header]:
        if isinstance(self._chosen.get("x"), int) and isinstance(self._chosen.get("y"), int):
            header = self._numbered_header(sheet)
            return self._known.get(header.names) or self._layout(sheet, header, PLAIN), header
        for index, row in enumerate(sheet.opening):
            if filled(row) < 2:
                continue
            header = sheet.header(index)
            layout = self._known.get(header.names)
            if layout is None and (found := self._recognise(header.names)):
                layout = self._layout(sheet, header, found)
            if layout:
                return layout, Header(header.names, header.above, layout.format.ragged)
        raise self._unrecognised(sheet)

    def _recognise(self, names: Row) -> Format | None:
        lookup = ColumnLookup(names)
        for candidate in (*FORMATS, ASC):
            if all(lookup.find(candidate.columns[role]) for role in candidate.needs):
                return candidate
        axes = (
            self._choice(names, axis) if axis in self._chosen else lookup.find(PLAIN.columns[axis])
            for axis in "xy"
        )
        return PLAIN if all(axes) else None

    def _choice(self, names: Row, role: str) -> list[int]:
        column = self._chosen[role]
        if isinstance(column, int):
            return [column - 1] if column <= len(names) else []
        return _positions(names, column)

    def _layout(self, sheet: Sheet, header: Header, found: Format) -> Layout:
        names, lookup = header.names, ColumnLookup(header.names)
        roles = {}
        for role in STUDY_COLUMNS | found.columns:
            if role not in self._chosen:
                roles[role] = lookup.find((*found.columns.get(role, ()), *STUDY_COLUMNS.get(role, ())))
        for role, column in self._chosen.items():
            roles[role] = self._choice(names, role)
            if not roles[role] and (role not in self._optional or isinstance(column, int)):
                hint = f"It has {len(names)}." if isinstance(column, int) else suggestion(column, names)
                raise InputError(f"{sheet.path} has no column {column!r} for {role}. {hint}")
        kept = {name: _positions(names, name) for name in self._keep}
        for places in (*roles.values(), *kept.values()):
            if len(places) > 1:
                twins = listed(names[at] for at in places)
                raise InputError(f"{sheet.path} has the same column twice: {twins}. Rename or delete one.")
        first = ({name: places[0] for name, places in part.items() if places} for part in (roles, kept))
        layout = self._known[names] = Layout(found, names, *first)
        return layout

    def _numbered_header(self, sheet: Sheet) -> Header:
        """Find the header, or make one up, where the positions are given by column number."""
        x, y = (int(self._chosen[axis]) - 1 for axis in "xy")
        start = first_row(sheet.opening, lambda row: len(row) > max(x, y) and filled(row) > 1)
        if start is None:
            raise NoFixationsError(f"{sheet.path} has no column {max(x, y) + 1}. Check data.columns.")
        above = None
        for index, row in enumerate(sheet.opening[start:], start):
            cells = [row[at].strip() for at in (x, y) if at < len(row)]
            if any(map(is_number, cells)):
                break
            if len(cells) == 2 and not any(cell in MISSING for cell in cells):
                above = index
        if above is not None:
            return sheet.header(above)
        return Header(tuple(f"column {at + 1}" for at in range(len(sheet.opening[start]))), start)

    def _unrecognised(self, sheet: Sheet) -> InputError:
        if not any(map(filled, sheet.opening)):
            return empty(sheet.path)
        names = [name for name in sheet.header(find_header(sheet.opening)).names if name]
        if sum(map(is_number, names)) > 1:
            return NoFixationsError(
                f"{sheet.path} has no header. Name its columns in order, as in data.columns=[x,y,duration]."
            )
        for role, column in self._chosen.items():
            if role in ("x", "y") and not self._choice(names, role):
                return NoFixationsError(f"{sheet.path} has no column {column!r}. {suggestion(column, names)}")
        return NoFixationsError(
            f"{sheet.path} has no known columns for x and y among {listed(name[:40] for name in names)}. "
            "Name them, as in data.columns={x:NAME,y:NAME}."
        )


class ColumnLookup:
    """Finds columns whatever their letter case, punctuation or unit."""

    def __init__(self, names: Row) -> None:
        self._exact: dict[str, list[int]] = {}
        self._unitless: dict[str, list[int]] = {}
        for at, name in enumerate(names):
            self._exact.setdefault(bare(name), []).append(at)
            self._unitless.setdefault(bare(_UNIT.sub("", fold(name))), [at])

    def find(self, candidates: Iterable[str]) -> list[int]:
        """Return the positions of the first candidate that is there."""
        found = (self._exact.get(key) or self._unitless.get(key) for key in map(bare, candidates))
        return next(filter(None, found), [])


def _positions(names: Row, name: str) -> list[int]:
    found = matches(names, name)
    return [at for at, other in enumerate(names) if other in found]


def stated_above(sheet: Sheet, header: Header) -> dict[str, str]:
    """Return the subject and the stimulus that lines such as "Subject: P106" give above the header."""
    lines = (" ".join(row).strip("# ") for row in sheet.opening[: max(header.above - 1, 0)])
    stated = {match[1].lower(): match[2] for match in map(_ABOVE_HEADER.match, lines) if match and match[2]}
    if "participant" in stated:
        stated.setdefault("subject", stated.pop("participant"))
    return stated
