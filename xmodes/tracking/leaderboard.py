"""A sweep's summary: its runs ranked, and compared wherever they share data and folds."""

import math
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd

from xmodes.errors import listed
from xmodes.evaluation.comparison import DIRECTION, compare, winner_score
from xmodes.evaluation.study import Picture, Result
from xmodes.tracking.folder import Record, Run
from xmodes.tracking.report import readable


def summarise_sweep(runs: list[Run], record: Record, folder: Path) -> Result:
    """Rank a sweep's finished runs. The table "leaderboard" gives each one's place in `folder`."""
    records = [run.record for run in runs]
    result = Result(record.name[0].upper() + record.name[1:], headline=records[0].headline)
    repeats = Counter(one.name for one in records)
    sets: dict[tuple[str, str], dict[str, Run]] = defaultdict(dict)
    for run, one in zip(runs, records, strict=True):
        name = one.name if repeats[one.name] == 1 else f"{one.name} ({run.path.name})"
        sets[one.hashes["data"], one.hashes["folds"]][name] = run
    if not result.headline:
        result.notes = [
            *(f"{one.name}: {run.path}" for run, one in zip(runs, records, strict=True)),
            *_notes(records),
        ]
        return result

    boards = []
    for number, paired in enumerate(sets.values(), 1):
        board = _rank(paired, result.headline, folder).assign(set=number)
        boards.append(board)
        suffix = "" if len(sets) == 1 else f"_set_{number}"
        where = "" if len(sets) == 1 else f"Set {number}: "
        if len(paired) > 1:
            result.notes.append(where + _verdict(board, result.headline))
            if record.task == "classify":
                for name, picture in _gaze_pictures({name: paired[name] for name in board["run"]}).items():
                    result.pictures[name + suffix] = Picture(where + picture.caption, picture.draw)
    if len(sets) > 1:
        result.notes.append("Runs in different sets differ in their data or folds, and are not compared.")
    table = result.tables["leaderboard"] = pd.concat(boards, ignore_index=True)
    result.shown = {"leaderboard": "Leaderboard"}
    result.pictures = {"leaderboard": _forest(table, result.headline), **result.pictures}
    result.notes += _notes(records)
    return result


def _notes(records: list[Record]) -> list[str]:
    """Gather the runs' notes, such as of a confound. Those that differ only in figures appear once."""
    alike = defaultdict(list)
    for record in records:
        for note in record.notes:
            alike[re.sub(r"\d+", "", note)].append((record.name, note))
    notes = []
    for (name, note), *others in alike.values():
        if len(others) + 1 == len(records) and all(other == note for _, other in others):
            notes.append(note)
        else:
            also = f" (and much the same of {listed(other for other, _ in others)})" if others else ""
            notes.append(f"Of {name!r}{also}: {note}")
    return notes


def _rank(paired: dict[str, Run], headline: str, folder: Path) -> pd.DataFrame:
    metrics = pd.DataFrame.from_dict({name: run.metrics for name, run in paired.items()}, orient="index")
    board = metrics.reindex(columns=[headline, f"{headline}_low", f"{headline}_high"])
    if len(paired) > 1:
        draws = {name: run.table("draws") for name, run in paired.items()}
        worst = -DIRECTION[headline] * math.inf
        board = compare(draws, board[headline].fillna(worst).to_dict(), headline).join(board)
        board["verdict"] = ["best", *board["worse"].iloc[1:].map({True: "worse", False: "tied"})]
        board.iloc[0, :3] = math.nan
        board.loc[board.index[0], "as_winner"] = _as_winner(draws, board[headline], headline)
    differences = ["difference", "difference_low", "difference_high"]
    board = board.reindex(
        columns=[headline, f"{headline}_low", f"{headline}_high", *differences, "verdict", "as_winner"]
    )
    board["verdict"] = board["verdict"].astype(object).fillna("unpaired")
    others = [
        name for name in ("accuracy", "sensitivity", "specificity", "auc", "mae", "r2") if name != headline
    ]
    board = board.join(metrics.filter(others))
    board["folder"] = [os.path.relpath(paired[name].path, folder) for name in board.index]
    return board.rename_axis("run").reset_index()


def _as_winner(draws: dict[str, pd.DataFrame], ranked: pd.Series, headline: str) -> float:
    """Take off the best run's score what picking it has cost on units that had no say in the choice."""
    best = ranked.index[0]
    cost = DIRECTION[headline] * (winner_score({best: draws[best]}, headline) - winner_score(draws, headline))
    return ranked[best] - DIRECTION[headline] * max(cost, 0)


def _verdict(board: pd.DataFrame, headline: str) -> str:
    best = repr(board["run"].iloc[0])
    tied, worse = (board.loc[board["verdict"] == verdict, "run"].tolist() for verdict in ("tied", "worse"))
    if not worse:
        finding = f"{best} leads, but these {len(board)} runs cannot be told apart."
    elif not tied:
        finding = f"{best} is better than every other run."
    else:
        finding = f"{best} beats {listed(worse)}, but cannot be told apart from {listed(tied)}."
    winner = readable(board["as_winner"].iloc[0])
    return f"{finding} Corrected for the choice of a winner, its {headline.upper()} is {winner}."


def _gaze_pictures(paired: dict[str, Run]) -> dict[str, Picture]:
    from xmodes.gaze.figures import sweep_pictures

    return sweep_pictures({name: {t: run.table(t) for t in ("roc", "words")} for name, run in paired.items()})


def _forest(table: pd.DataFrame, headline: str) -> Picture:
    from xmodes.tracking.figures import draw_leaderboard

    caption = (
        f"Each run's {headline.upper()} with its 95% interval, and its paired difference from the best. "
        "The differences' intervals hold for all pairs at once, so they allow for the choice of a winner."
    )
    return Picture(caption, lambda: draw_leaderboard(table, headline))
