"""Run folders and models that earlier releases wrote must still open, and give the same scores.

`python tests/tracking/test_stored.py` stores the present format, once: it is never written again.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest

import xmodes
from xmodes.cli.prediction import prepare_prediction
from xmodes.evaluation.runner import Runner
from xmodes.tracking.folder import FORMAT

STORED = Path(__file__).with_name("stored")
OPTIONS = {
    "classify": "data.positive=A cv.n_folds=3 search.n_words=[5] search.gamma=[1] search.C=[1,8]",
    "regress": "data=table data.target=y data.id=sample cv.n_folds=3",
}
HEADLINES = {"classify": "auc", "regress": "rmse"}


def simulated(task):
    rng = np.random.default_rng(0)
    if task == "classify":
        subject = np.repeat(np.arange(10), 24)
        x, y = rng.normal(200 + 25 * (subject % 2), 40, (2, len(subject))).round(1)
        group, stimulus = np.array(["A", "B"])[subject % 2], np.arange(len(subject)) // 8 % 3
        return pd.DataFrame({"subject": subject, "group": group, "stimulus": stimulus, "x": x, "y": y})
    y = rng.normal(size=24)
    features = pd.DataFrame(y[:, None] + rng.normal(size=(24, 6))).add_prefix("v")
    return features.assign(y=y, sample=[f"S{number}" for number in range(24)]).round(3)


def scores(folder, task):
    """Score the stored data with the stored model, as `xmodes predict` does."""
    config = {"model": folder / task, "trust": [], "data": {"path": str(folder / f"{task}.csv")}}
    return prepare_prediction(config).run(Runner()).tables["predictions"]


def store(folder):
    """Write, for each task, simulated data, a run on it and its model's scores."""
    with TemporaryDirectory() as name:
        scratch = Path(name)
        for task, options in OPTIONS.items():
            simulated(task).to_csv(scratch / f"{task}.csv", index=False)
            command = f"{task} data.path={task}.csv {options} figures=false tracking.experiment=null"
            arguments = [sys.executable, "-m", "xmodes", *command.split(), f"hydra.run.dir={task}"]
            subprocess.run(arguments, cwd=scratch, check=True)
            scores(scratch, task).to_csv(scratch / f"{task}_scores.csv", index=False)
        shutil.copytree(scratch, folder, ignore=shutil.ignore_patterns(".*"))


@pytest.fixture(params=range(1, FORMAT + 1), ids="format{}".format)
def folder(request):
    return STORED / f"format{request.param}"


@pytest.mark.parametrize("task", OPTIONS)
def test_a_stored_run_opens(folder, task):
    run = xmodes.Run(folder / task)
    record = run.record
    assert (record.task, record.status, run.config["task"]) == (task, "finished", task)
    assert run.metrics[HEADLINES[task]] > 0
    assert "fold" in run.table("predictions")
    for name in record.tables:
        run.table(name)


@pytest.mark.parametrize("task", OPTIONS)
def test_a_stored_model_gives_the_stored_scores(folder, task):
    stored = pd.read_csv(folder / f"{task}_scores.csv", dtype={"subject": str})
    pd.testing.assert_frame_equal(scores(folder, task)[stored.columns], stored, check_dtype=False, atol=1e-6)


if __name__ == "__main__":
    store(STORED / f"format{FORMAT}")
