"""What one sweep leaves behind: in the terminal, in its folders and in MLflow."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import xmodes
from xmodes import registry
from xmodes.tracking.folder import Run
from xmodes.tracking.models import load_model


def job(lab, name):
    return next(run for run in Run(lab.sweep).walk() if run.record.name.split()[0] == name)


def test_bad_plugins_stop_only_themselves(gaze_sweep):
    board = pd.read_csv(gaze_sweep.sweep / "leaderboard.csv")
    assert set(board["run"]) == {*registry.names("learner"), "peaks"}
    assert board["auc"].is_monotonic_decreasing
    assert "No module named 'no_such_library'" in gaze_sweep.result.stderr
    assert "words = 1 / 0" in gaze_sweep.result.stderr
    assert "'buggy' failed: ZeroDivisionError" in gaze_sweep.result.stdout


def test_progress_and_the_leaderboard_are_shown(gaze_sweep):
    assert " left" in gaze_sweep.result.stderr
    for row in pd.read_csv(gaze_sweep.sweep / "leaderboard.csv").itertuples():
        assert [row.run, f"{row.auc:.3f}"] in [
            line.split()[:2] for line in gaze_sweep.result.stdout.splitlines()
        ]


def test_nothing_tried_the_network(gaze_sweep):
    assert not gaze_sweep.network_log.exists(), gaze_sweep.network_log.read_text()


def test_mlflow_has_one_parent_and_a_child_for_each_job(gaze_sweep):
    logged = {run.info.run_name.split()[0]: run for run in gaze_sweep.logged()}
    parent = logged.pop("sweep")
    assert {run.data.tags["mlflow.parentRunId"] for run in logged.values()} == {parent.info.run_id}
    assert (parent.info.status, logged.pop("buggy").info.status) == ("FAILED", "FAILED")
    files = {file.path for file in gaze_sweep.client().list_artifacts(parent.info.run_id)}
    assert {"report.html", "leaderboard.csv", "leaderboard.tex", "figures"} <= files
    for name, run in logged.items():
        assert run.info.status == "FINISHED"
        assert (
            run.data.metrics["auc"]
            == json.loads((job(gaze_sweep, name).path / "metrics.json").read_text())["auc"]
        )
        assert (run.data.params["learner.name"], run.data.params["data.positive"]) == (name, "007")
        assert run.data.tags["xmodes.version"] == xmodes.__version__
    assert len({run.data.tags["xmodes.data_hash"] for run in logged.values()}) == 1


@pytest.mark.parametrize("name", ["kmeans", "sweep"])
def test_reports_stand_alone_and_say_what_xmodes_is_not(gaze_sweep, name):
    run = job(gaze_sweep, name)
    page = run.report.read_text("utf-8")
    assert "diagnostic" in page
    assert "<script" not in page
    assert page.count("src=") == page.count('src="data:image/png') == len(list(run.figures.glob("*.pdf"))) > 2


def test_subject_ids_are_safe_in_a_spreadsheet_and_come_back_whole(gaze_sweep):
    run = job(gaze_sweep, "kmeans")
    assert sorted(run.table("predictions")["subject"]) == sorted(gaze_sweep.subjects)
    for path in run.path.glob("*.csv"):
        assert not pd.read_csv(path, dtype=str, header=None).eq("=1+1").any(axis=None)


def test_a_saved_model_scores_unlabelled_subjects_as_the_fitted_one_does(gaze_sweep, tmp_path):
    from mlflow import pyfunc

    from xmodes.evaluation.runner import Runner
    from xmodes.gaze.task import prepare

    run, unlabelled = job(gaze_sweep, "dual_mode_seek"), gaze_sweep.fixations.drop(columns="group")
    config = run.config
    config["data"]["path"] = str(gaze_sweep.path / config["data"]["path"])
    expected = prepare(config).run(Runner()).model.predict(unlabelled).set_index("subject")["score"]

    unlabelled.to_csv(gaze_sweep.path / "new.csv", index=False)
    model = run.path.relative_to(gaze_sweep.path)
    assert (
        "<script>" in gaze_sweep.run(f"predict model={model} data.path=new.csv hydra.run.dir=scored").stdout
    )
    scored = Run(gaze_sweep.path / "scored")
    assert "<td>&lt;script&gt;</td>" in scored.report.read_text("utf-8")

    logged = next(one for one in gaze_sweep.logged() if one.info.run_name == "dual_mode_seek")
    location = (
        gaze_sweep.client().get_logged_model(logged.outputs.model_outputs[0].model_id).artifact_location
    )
    for table in (
        scored.table("predictions"),
        load_model(run.path).predict(unlabelled),
        pyfunc.load_model(location, dst_path=str(tmp_path)).predict(unlabelled),
    ):
        np.testing.assert_allclose(table.set_index("subject")["score"][expected.index], expected, atol=1e-9)


def test_a_plugins_model_needs_its_plugin(gaze_sweep):
    with pytest.raises(xmodes.InputError, match=r"xmodes_plugins\.peaks\.Peaks"):
        load_model(job(gaze_sweep, "peaks").path)


def test_figures_open_again_after_runs_has_moved(gaze_sweep, lab):
    shutil.copytree(gaze_sweep.runs, lab.runs)
    assert "Logged 0 of" in lab.run("sync").stdout
    logged = next(run for run in lab.logged() if run.info.run_name == "kmeans")
    figures = Path(lab.client().download_artifacts(logged.info.run_id, "figures"))
    assert logged.info.artifact_uri.startswith(lab.runs.as_uri())
    assert {path.name for path in figures.iterdir()} == {
        p.name for p in job(gaze_sweep, "kmeans").figures.iterdir()
    }
