"""A lab's tracking server, played by a real `mlflow server` on 127.0.0.1."""

import os
import signal
import socket
import subprocess
import sys
import time
from urllib.request import urlopen

import numpy as np
import pandas as pd
import pytest

from xmodes.tracking.folder import Run

PRIVATE = "Patient-Zero"


@pytest.fixture
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --workers 1 --backend-store-uri sqlite:///server.db"
    process = subprocess.Popen(
        [sys.executable, "-m", "mlflow", "server", *options.split()],
        cwd=folder,
        env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_MODEL_CATALOG_URI": ""},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    yield f"http://127.0.0.1:{port}", folder, process
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def wait_for(uri, process):
    while process.poll() is None:
        try:
            return urlopen(f"{uri}/health").close()
        except OSError:
            time.sleep(0.1)
    raise AssertionError("The server did not start.")


def test_a_dead_server_costs_no_result_and_sync_makes_up_for_it(lab):
    with socket.socket() as deaf:  # ours, and not listening
        deaf.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        command = f"regress regressor=forward {lab.tiny_regression} hydra.run.dir=runs/one"
        assert "xmodes sync" in lab.run(command, MLFLOW_TRACKING_URI=dead).stderr
    run = Run(lab.runs / "one")
    assert run.record.status == "finished"
    assert run.report.exists()

    assert "Logged 1 of 1" in lab.run("sync").stdout
    assert "Logged 0 of 1" in lab.run("sync").stdout
    (logged,) = lab.logged()
    assert logged.data.metrics == run.metrics
    assert len(logged.outputs.model_outputs) == 1


def test_a_server_gets_only_parameters_and_metrics_until_more_is_asked_for(lab, server):
    uri, folder, process = server
    source = lab.add_plugin("nearest").replace('"nearest"', '"leaky"')
    lab.add_plugin("leaky", source.replace("self.X_, self.y_ = X, y", f"raise ValueError({PRIVATE!r})"))
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=[*"aby"])
    table.assign(id=[f"{PRIVATE}{row}" for row in table.index]).to_csv(
        lab.path / f"{PRIVATE}.csv", index=False
    )
    data = f"data=table data.path={PRIVATE}.csv data.target=y data.id=id explain={PRIVATE}1 cv.n_folds=2"
    launch = f"hydra/launcher=submitit_local hydra.sweep.dir=runs/{PRIVATE} figures=false"
    wait_for(uri, process)
    result = lab.run(f"regress -m regressor=nearest,leaky {data} {launch}", status=1, MLFLOW_TRACKING_URI=uri)
    assert f"ValueError: {PRIVATE}" in result.stderr

    logged = {run.info.run_name: run for run in lab.logged(uri)}
    good = logged["nearest"]
    assert (good.info.status, logged["leaky"].info.status, len(logged)) == ("FINISHED", "FAILED", 3)
    assert good.data.params["regressor.n_neighbours"] == "3"
    assert good.data.metrics["rmse"] > 0
    assert not (lab.runs / "mlflow.db").exists()
    assert not [path for path in folder.glob("mlartifacts/**/*") if path.is_file()]
    assert PRIVATE.encode() not in (folder / "server.db").read_bytes()

    lab.run("sync --upload", MLFLOW_TRACKING_URI=uri)
    uploaded = {path.name for path in folder.glob("mlartifacts/**/*")}
    assert {"model.skops", "report.html", "predictions.csv", "leaderboard.png", "leaderboard.csv"} <= uploaded
    (parent,) = (run for run in lab.logged(uri) if run.info.run_name not in ("nearest", "leaky"))
    assert f"{PRIVATE}.csv" in parent.info.run_name
    assert (parent.data.params["data.path"], len(lab.logged(uri))) == (f"{PRIVATE}.csv", 3)
