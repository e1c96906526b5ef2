import os
import signal
import time

import pandas as pd
import pytest

from xmodes.tracking.folder import Run

# Notes each fit, and stands still at the number of fits given in the file `pause`.
PAUSING = """
import time
from pathlib import Path

import xmodes


@xmodes.register("pausing")
class Pausing(xmodes.Regressor):
    def __init__(self, shrink=1):
        self.shrink = shrink

    def fit_standardised(self, X, y, groups):
        fits, pause = Path("fits"), Path("pause")
        while pause.exists() and fits.stat().st_size == int(pause.read_text()):
            Path("paused").touch()
            time.sleep(0.05)
        fits.write_text(fits.read_text() + ".")
        self.slopes_ = X.T @ y / X.size / self.shrink

    def predict_standardised(self, X):
        return X @ self.slopes_
"""
SWEEP = (
    "regress -m regressor=pausing regressor.shrink=1,2 n_jobs=1 data.n_samples=40 cv.n_folds=4 figures=false"
)


def start_and_pause(lab, command, fits):
    lab.add_plugin("pausing", PAUSING)
    (lab.path / "fits").touch()
    (lab.path / "pause").write_text(str(fits))
    process = lab.start(command)
    wait_until(lambda: (lab.path / "paused").exists() or process.poll() is not None)
    assert process.poll() is None, process.communicate()
    return process


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def statuses(lab):
    return {run.info.run_name: run.info.status for run in lab.logged()}


@pytest.mark.parametrize(
    ("number", "command"),
    [(signal.SIGINT, "regress regressor=pausing n_jobs=1 data.n_samples=40"), (signal.SIGTERM, SWEEP)],
    ids=["ctrl-c", "sigterm"],
)
def test_a_signal_leaves_no_run_running(lab, number, command):
    process = start_and_pause(lab, command, fits=1)
    os.killpg(process.pid, number)
    _, stderr = process.communicate()
    assert process.returncode == 128 + number
    assert "Traceback" not in stderr
    assert ".dir=runs/" in stderr
    assert set(statuses(lab).values()) == {"KILLED"}


def test_a_killed_sweep_goes_on_to_the_numbers_of_a_whole_one(lab):
    command = f"{SWEEP} hydra.sweep.dir=runs/killed"
    process = start_and_pause(lab, command, fits=7)  # the first job's five fits, and two of the second's
    wait_until(lambda: (lab.runs / "mlflow.db").exists() and statuses(lab).get("shrink=2") == "RUNNING")
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert sorted(statuses(lab).values()) == ["FINISHED", "KILLED", "KILLED"]
    # As after a power cut, which leaves nobody to tell the store.
    for run in lab.logged():
        if run.info.status == "KILLED":
            lab.client().update_run(run.info.run_id, "RUNNING")
            lab.client().set_tag(run.info.run_id, "xmodes.state", "running None")

    (lab.path / "pause").unlink()
    lab.run(f"{SWEEP} hydra.sweep.dir=whole")
    assert sorted(statuses_of_all(lab)) == ["FINISHED"] * 4 + ["KILLED"] * 2

    (lab.path / "fits").write_text("")
    lab.run(command)
    assert (lab.path / "fits").read_text() == "..."
    assert statuses_of_all(lab) == ["FINISHED"] * 6
    for table in ("leaderboard.csv", "1/predictions.csv"):
        resumed, whole = (pd.read_csv(lab.path / folder / table) for folder in ("runs/killed", "whole"))
        pd.testing.assert_frame_equal(resumed, whole, check_exact=True)

    record = Run(lab.runs / "killed").record
    lab.add_plugin("pausing", PAUSING.replace("/ X.size", "/ len(X)"))
    assert "method's code has changed" in lab.run(command, status=1).stderr
    assert Run(lab.runs / "killed").record == record


def statuses_of_all(lab):
    return [run.info.status for run in lab.logged()]


def test_four_sweeps_at_once_lose_no_run(lab):
    lab.add_plugin("nearest")
    command = f"regress -m regressor=nearest seed=0,1 {lab.tiny_regression}"
    for process in [lab.start(command) for _ in range(4)]:
        _, stderr = process.communicate()
        assert (process.returncode, "MLflow" in stderr) == (0, False), stderr
    assert statuses_of_all(lab) == ["FINISHED"] * 12
    parents = pd.Series([run.data.tags.get("mlflow.parentRunId") for run in lab.logged()])
    assert parents.value_counts().tolist() == [2] * 4
