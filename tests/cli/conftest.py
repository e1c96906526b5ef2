"""Run the real command in scratch folders. A command takes seconds, so the tests share what they can."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

DOCS = Path(__file__).parents[2] / "docs"
TINY_REGRESSION = "data.n_samples=40 cv.n_folds=4"
TINY_GRID = "cv.n_folds=3 search.n_words=[5] search.relative_bandwidth=[0.4] search.gamma=[1] search.C=[1,8]"

# Loaded by every Python that a command starts. It notes each use of the network, and refuses it.
NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and not isinstance(arguments[1], (str, bytes)):
        with open(os.environ["NETWORK_LOG"], "a") as log:
            print(event, arguments, file=log)
        raise OSError("no network")

sys.addaudithook(refuse)
"""


class Lab:
    """A user's working folder."""

    tiny_regression = TINY_REGRESSION
    tiny_grid = TINY_GRID

    def __init__(self, path):
        self.path = path
        self.runs = path / "runs"
        self.environment = {key: value for key, value in os.environ.items() if "MLFLOW" not in key}

    def start(self, command, **environment):
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "xmodes", *shlex.split(command)],
            cwd=self.path,
            env=self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )

    def run(self, command, status=0, **environment):
        process = self.start(command, **environment)
        stdout, stderr = process.communicate(timeout=600)
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(command, status, stdout, stderr)

    def add_plugin(self, name, source=None):
        """Drop in a plugin; by default the one of that name in the manual."""
        manual = (DOCS / "plugins.md").read_text("utf-8")
        source = source or re.search(rf"`plugins/{name}.py`:\s+```python\n(.*?)```", manual, re.DOTALL)[1]
        (self.path / "plugins").mkdir(exist_ok=True)
        (self.path / "plugins" / f"{name}.py").write_text(source, "utf-8")
        return source

    def cut_network(self):
        (self.path / ".site").mkdir()
        (self.path / ".site" / "sitecustomize.py").write_text(NO_NETWORK)
        self.network_log = self.path / ".site" / "network.log"
        self.environment |= {"PYTHONPATH": str(self.path / ".site"), "NETWORK_LOG": str(self.network_log)}

    def client(self, uri=None):
        from mlflow import MlflowClient
        from sqlalchemy import URL

        return MlflowClient(
            uri or URL.create("sqlite", database=str(self.runs / "mlflow.db")).render_as_string()
        )

    def logged(self, uri=None):
        client = self.client(uri)
        return client.search_runs([experiment.experiment_id for experiment in client.search_experiments()])


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


@pytest.fixture(scope="session")
def gaze_sweep(tmp_path_factory):
    """A joblib sweep, with no network, of every learner and of plugins good and bad, on simulated viewers."""
    lab = Lab(tmp_path_factory.mktemp("étude 100%20?"))
    lab.subjects = ["<script>", "=1+1", "$x_$", "007", "-3", *(f"S{number}" for number in range(7))]
    rng = np.random.default_rng(0)
    rows = [
        (subject, ["007", "7"][number % 2], stimulus, *rng.normal(200 + 25 * (number % 2), 40, 2), 200)
        for number, subject in enumerate(lab.subjects)
        for stimulus in "abc"
        for _ in range(12)
    ]
    lab.fixations = pd.DataFrame(rows, columns=["subject", "group", "stimulus", "x", "y", "duration"])
    lab.fixations.to_csv(lab.path / "fix, v=2 (é) [a].csv", index=False)
    source = lab.add_plugin("peaks")
    lab.add_plugin("buggy", source.replace('"peaks"', '"buggy"').replace("words = []", "words = 1 / 0"))
    lab.add_plugin("broken", "import no_such_library")
    lab.cut_network()
    command = "classify -m learner=glob(*) 'data.path=fix, v=2 (é) [a].csv' data.positive=007"
    lab.result = lab.run(f"{command} {TINY_GRID} hydra/launcher=joblib hydra.launcher.n_jobs=2", status=1)
    (lab.sweep,) = lab.runs.glob("*_classify")
    return lab
