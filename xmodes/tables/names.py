"""Match names and labels however they were typed."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from xmodes.errors import InputError, suggestion

_PUNCTUATION = re.compile(r"[\W_]+")


def fold(text: object) -> str:
    """Return what spellings that differ in letter case, spacing or Unicode form have in common."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).casefold().split())


def bare(name: object) -> str:
    """Return a column's name without case or punctuation: "Subject ID" is "subject_id"."""
    return _PUNCTUATION.sub("", fold(name))


def matches(names: Iterable[str], name: str) -> list[str]:
    """Return the names closest to `name`: as typed, else in any case, else with any punctuation."""
    known = list(names)
    for spelling in (str, fold, bare):
        wanted = spelling(name)
        if found := [other for other in known if wanted and spelling(other) == wanted]:
            return found
    return []


def column(table: pd.DataFrame, name: str, path: str | Path) -> str:
    """Find a column in any letter case."""
    if name in table.columns:
        return name
    found = matches(table.columns, name)
    if len(found) != 1:
        raise InputError(f"{path} has no column {name!r}. {suggestion(name, found or table.columns)}")
    return found[0]


def labels(series: pd.Series) -> pd.Series:
    """Give labels that differ in case, spacing or a last period, as `asd` and `ASD `, one spelling."""
    if pd.api.types.is_numeric_dtype(series):
        return series
    counts = series.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    chosen: dict[str, str] = {}
    spelling = {
        label: chosen.setdefault(fold(label).rstrip("."), str(label).strip()) for label in counts.index
    }
    return series if all(old == new for old, new in spelling.items()) else series.map(spelling)
