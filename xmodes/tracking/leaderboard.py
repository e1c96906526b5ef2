"""A sweep's summary: its runs ranked, and compared wherever they share data and folds."""

import math
from collections import Counter, defaultdict

import pandas as pd

from xmodes.errors import listed
from xmodes.evaluation.comparison import DIRECTION, compare, winner_score
from xmodes.evaluation.study import Picture, Result
from xmodes.tracking.folder import Record, Run
from xmodes.tracking.report import readable


def summarise_sweep(runs: list[Run], sweep: Run, record: Record) -> Result:
    """Rank a sweep's finished runs. The table "leaderboard" has a row for each."""
    records = [run.record for run in runs]
    result = Result(record.name[0].upper() + record.name[1:], headline=records[0].headline)
    # What every run says holds for the sweep: that the data is simulated, or the tool's limits.
    shared_notes = [note for note in records[0].notes if all(note in other.notes for other in records)]
    repeats = Counter(one.name for one in records)
    sets: dict[tuple[str, str], dict[str, Run]] = defaultdict(dict)
    for run, one in zip(runs, records, strict=True):
        name = one.name if repeats[one.name] == 1 else f"{one.name} ({run.path.name})"
        sets[one.hashes["data"], one.hashes["folds"]][name] = run
    if not result.headline:
        result.notes = [
            *(f"{one.name}: {run.path}" for run, one in zip(runs, records, strict=True)),
            *shared_notes,
        ]
        return result

    boards = []
    for number, paired in enumerate(sets.values(), 1):
        board = _rank(paired, result.headline, sweep).assign(set=number)
        boards.append(board)
        suffix = "" if len(sets) == 1 else f"_set_{number}"
        where = "" if len(sets) == 1 else f"Set {number}: "
        if len(paired) > 1:
            winner = winner_score({name: run.table("draws") for name, run in paired.items()}, result.headline)
            result.metrics[f"winner{suffix}/{result.headline}"] = winner
            result.notes.append(where + _verdict(board, result.headline, winner))
            if record.task == "classify":
                for name, picture in _gaze_pictures({name: paired[name] for name in board["run"]}).items():
                    result.pictures[name + suffix] = Picture(where + picture.caption, picture.draw)
    if len(sets) > 1:
        result.notes.append("Runs in different sets differ in their data or folds, and are not compared.")
    table = result.tables["leaderboard"] = pd.concat(boards, ignore_index=True)
    result.shown = {"leaderboard": "Leaderboard"}
    result.pictures = {"leaderboard": _forest(table, result.headline), **result.pictures}
    result.notes += shared_notes
    return result


def _rank(paired: dict[str, Run], headline: str, sweep: Run) -> pd.DataFrame:
    metrics = pd.DataFrame.from_dict({name: run.metrics for name, run in paired.items()}, orient="index")
    board = metrics.reindex(columns=[headline, f"{headline}_low", f"{headline}_high"])
    if len(paired) > 1:
        draws = {name: run.table("draws") for name, run in paired.items()}
        worst = -DIRECTION[headline] * math.inf
        board = compare(draws, board[headline].fillna(worst).to_dict(), headline).join(board)
        board["verdict"] = ["best", *board["worse"].iloc[1:].map({True: "worse", False: "tied"})]
        board.iloc[0, :3] = math.nan
    differences = ["difference", "difference_low", "difference_high"]
    board = board.reindex(columns=[headline, f"{headline}_low", f"{headline}_high", *differences, "verdict"])
    board["verdict"] = board["verdict"].astype(object).fillna("unpaired")
    others = [
        name for name in ("accuracy", "sensitivity", "specificity", "auc", "mae", "r2") if name != headline
    ]
    board = board.join(metrics.filter(others))
    board["folder"] = [paired[name].path.relative_to(sweep.path).as_posix() for name in board.index]
    return board.rename_axis("run").reset_index()


def _verdict(board: pd.DataFrame, headline: str, winner: float) -> str:
    best = repr(board["run"].iloc[0])
    tied, worse = (board.loc[board["verdict"] == verdict, "run"].tolist() for verdict in ("tied", "worse"))
    if not worse:
        finding = f"These {len(board)} runs cannot be told apart: {best} leads by no more than chance allows."
    elif not tied:
        finding = f"{best} is better than every other run."
    else:
        finding = f"{best} leads, but cannot be told apart from {listed(tied)}. It beats {listed(worse)}."
    return f"{finding} Allowing for its having been picked, the winner's {headline.upper()} is {readable(winner)}."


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
