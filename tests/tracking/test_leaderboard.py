import numpy as np
import pandas as pd
import pytest

from xmodes.evaluation.study import Result
from xmodes.tracking.folder import Record, Run
from xmodes.tracking.leaderboard import summarise_sweep
from xmodes.tracking.results import save_result


def summarise(folder, *jobs):
    """Rank made-up regression runs, each given as its name, RMSE, data hash and folds hash."""
    rng = np.random.default_rng(0)
    luck = rng.normal(0, 1, 500)  # what a draw does to every run alike
    runs = []
    for number, (name, rmse, data, folds) in enumerate(jobs):
        runs.append(Run(folder / str(number)))
        draws = pd.DataFrame({part: rmse + luck + rng.normal(0, 0.1, 500) for part in ("drawn", "left_out")})
        metrics = {"rmse": rmse, "rmse_low": rmse - 2, "rmse_high": rmse + 2}
        with runs[-1].claim(Record("regress", name, hashes={"data": data, "folds": folds}), {}) as record:
            result = Result(name, metrics, headline="rmse", tables={"draws": draws})
            result.notes = ["Simulated.", *([f"A confound explains {rmse}."] if rmse > 5.5 else [])]
            save_result(result, runs[-1], record)
    return summarise_sweep(runs, Record("regress", "sweep"), folder)


def test_pairing_tells_runs_apart_whose_own_intervals_overlap(tmp_path):
    result = summarise(tmp_path, ("far", 6.0, "d", "f"), ("near", 5.05, "d", "f"), ("top", 5.0, "d", "f"))
    board = result.tables["leaderboard"]
    assert board["run"].tolist() == ["top", "near", "far"]
    assert board["verdict"].tolist() == ["best", "tied", "worse"]
    assert board["difference"].tolist()[1:] == pytest.approx([0.05, 1])
    assert "'top' beats 'far', but cannot be told apart from 'near'." in result.notes[0]


def test_the_winner_of_a_dead_heat_gets_no_credit(tmp_path):
    result = summarise(tmp_path, ("a", 5.0, "d", "f"), ("b", 5.1, "d", "f"), ("c", 5.1, "d", "f"))
    assert "these 3 runs cannot be told apart" in result.notes[0]
    assert 5.01 < result.tables["leaderboard"]["as_winner"][0] < 5.1


def test_the_runs_warnings_reach_the_sweep(tmp_path):
    result = summarise(tmp_path, ("a", 5.0, "d", "f"), ("b", 6.0, "d", "f"), ("c", 7.0, "d", "f"))
    assert result.notes[1:] == ["Simulated.", "Of 'b' (and much the same of 'c'): A confound explains 6.0."]


def test_only_runs_on_the_same_data_and_folds_are_paired(tmp_path):
    result = summarise(tmp_path, ("a", 5.0, "d", "f"), ("b", 9.0, "other", "f"), ("c", 9.0, "d", "other"))
    board = result.tables["leaderboard"]
    assert board["set"].tolist() == [1, 2, 3]
    assert set(board["verdict"]) == {"unpaired"}
    assert board["difference"].isna().all()


def test_names_stay_text_in_the_page_the_latex_and_the_figure(tmp_path):
    names = ["<script>", "=1+1", "$x_$"]
    result = summarise(tmp_path, *((name, 5.0 + rank, "d", "f") for rank, name in enumerate(names)))
    sweep = Run(tmp_path / "sweep")
    with sweep.claim(Record("regress", "sweep"), {}) as record:
        save_result(result, sweep, record)
    page, latex = (path.read_text("utf-8") for path in (sweep.report, sweep.path / "leaderboard.tex"))
    assert "<script>" not in page
    assert "<td>&lt;script&gt;</td>" in page
    assert r"\$x\_\$" in latex
    assert r"\textless{}script\textgreater{}" in latex
    assert r"95\% interval" in latex
    assert "\n'=1+1," in (sweep.path / "leaderboard.csv").read_text("utf-8")
    assert sweep.table("leaderboard")["run"].tolist() == names
