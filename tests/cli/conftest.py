"""Run the real command in scratch folders. A command takes seconds, so the tests share what they can."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"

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

    tiny_regression = "data.n_samples=40 cv.n_folds=4 figures=false"

    def __init__(self, path):
        self.path = path
        self.runs = path / "runs"
        # Without bytecode, each command would compile its libraries anew, which takes longer than its work.
        self.environment = {
            key: value for key, value in os.environ.items() if not re.search("MLFLOW|DONTWRITEBYTECODE", key)
        }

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


@pytest.fixture(scope="module")
def odd_lab(tmp_path_factory):
    """A folder for a whole module, with a name that URIs and shells get wrong."""
    return Lab(tmp_path_factory.mktemp("étude 100%20?"))
