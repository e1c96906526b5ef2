"""Give each subject one spelling and one group."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from xmodes.errors import InputError, listed
from xmodes.gaze.reading.fixations import Place
from xmodes.gaze.reading.formats import STUDY_COLUMNS
from xmodes.gaze.reading.layout import ColumnLookup
from xmodes.gaze.reading.rows import KEPT
from xmodes.tables import fold, labels, read_table
from xmodes.tables.names import matches

_IDS = (*STUDY_COLUMNS["subject"], "id", "code", "RECORDING_SESSION_LABEL", "recording id")
_GROUPS = (*STUDY_COLUMNS["group"], "class", "label", "condition")


def read_participants(path: Path, chosen: dict[str, str | int], keep: Sequence[str]) -> pd.DataFrame:
    """Return subject, group if there is one, and the columns to keep that the table has."""
    named = {role: name for role, name in chosen.items() if isinstance(name, str)}
    ids = (*filter(None, [named.get("subject")]), *_IDS)
    groups = (named["group"],) if "group" in named else _GROUPS
    table = read_table(path, text=groups, ids=ids)
    lookup = ColumnLookup(list(table.columns))
    subject, group = lookup.find(ids), lookup.find(groups)
    if not subject:
        raise InputError(
            f"{path} has no column of subjects among {listed(table.columns)}. Call it 'subject'."
        )
    people = pd.DataFrame({"subject": table.iloc[:, subject[0]]})
    if group:
        people["group"] = table.iloc[:, group[0]]
    for name in keep:
        if found := matches(table.columns, name):
            people[KEPT + name] = table[found[0]]
    unnamed = people["subject"].isna()
    if group and (lost := unnamed & people["group"].notna()).any():
        raise InputError(
            f"{path}, row {lost.idxmax()}: this group has no subject. Fill it in, or delete the row."
        )
    return people[~unnamed]


def with_groups(rows: pd.DataFrame, place: Place, hint: str = "") -> pd.DataFrame:
    """Unify spellings, and give all of a subject's rows the one group that any of them has."""
    if (unnamed := rows["subject"].isna()).any():
        raise InputError(f"{place(unnamed.idxmax())}: the subject is missing. Fill it in on every row.")
    rows = rows.assign(subject=labels(rows["subject"]), group=labels(rows["group"]))
    pairs = rows[["subject", "group"]].dropna().drop_duplicates()
    if (second := pairs["subject"].duplicated()).any():
        subject = pairs["subject"][second].iloc[0]
        own = pairs["group"][pairs["subject"] == subject]
        raise InputError(
            f"Subject {subject!r} is in two groups: {own.iloc[0]!r} ({place(own.index[0])}) and "
            f"{own.iloc[1]!r} ({place(own.index[1])}). {hint or 'Correct one, or give each its own id.'}"
        )
    if len(pairs) and rows["group"].isna().any():
        rows = rows.assign(group=rows["subject"].map(pairs.set_index("subject")["group"]))
    return rows


def join_participants(
    rows: pd.DataFrame, people: pd.DataFrame, path: Path, place: Place, notes: list[str]
) -> pd.DataFrame:
    """Add the groups and further columns of a participants table."""
    if "group" in people:
        people = with_groups(people, lambda row: f"{path}, row {row}")
    elif rows["group"].isna().all():
        raise InputError(
            f"{path} has no column of groups. Name it exactly, with data.columns={{group:NAME}}."
        )
    people = people.assign(key=people["subject"].map(fold))
    varying = people.groupby("key").nunique().drop(columns="subject").gt(1).stack()
    if varying.any():
        subject, name = varying.idxmax()
        raise InputError(
            f"{path} gives subject {subject!r} two values of {name.removeprefix(KEPT)!r}. Keep one."
        )
    people = people.groupby("key", sort=False).first()

    codes, subjects = pd.factorize(rows["subject"])
    keys = [fold(subject) for subject in subjects]
    if absent := people["subject"][~people.index.isin(keys)].tolist():
        padded = {key.lstrip("0") for key in keys} & {fold(subject).lstrip("0") for subject in absent}
        hint = " Ids are text, so leading zeros count." if padded else ""
        notes.append(f"{path} lists subjects who have no fixations: {listed(absent, 50)}.{hint}")
    added = people.drop(columns="subject").reindex(keys).iloc[codes].set_axis(rows.index)
    if "group" in added and rows["group"].notna().any():
        both = pd.DataFrame({"file": rows["group"], "table": added["group"]}).dropna().drop_duplicates()
        for label, own, other in both.itertuples():
            if fold(own) != fold(other):
                raise InputError(
                    f"Subject {rows['subject'][label]!r} is in two groups: {own!r} ({place(label)}) and "
                    f"{other!r} ({path}). Correct one."
                )
        added["group"] = labels(added["group"].astype(object).fillna(rows["group"]).infer_objects())
    return rows.assign(**{name: added[name] for name in added if name == "group" or name not in rows})
