"""What one sweep leaves behind: in the terminal, in its folders, in MLflow and in its web interface."""

import json
import re
import shutil
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import xmodes
from xmodes import registry
from xmodes.tracking.folder import Run
from xmodes.tracking.models import load_model

TINY_GRID = "cv.n_folds=3 search.n_words=[5] search.relative_bandwidth=[0.4] search.gamma=[1] search.C=[1,8]"
# Drawing takes longer than all the rest.
TWO_DRAW = "+drawn={dual_mode_seek:true,peaks:true} figures=${oc.select:drawn.${learner.name},false}"
CHROMIUM = shutil.which("chromium")
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)


@pytest.fixture(scope="module")
def gaze_sweep(odd_lab):
    """A joblib sweep, with no network, of every learner and of plugins good and bad, on simulated viewers."""
    lab = odd_lab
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
    lab.result = lab.run(
        f"{command} {TINY_GRID} {TWO_DRAW} hydra/launcher=joblib hydra.launcher.n_jobs=2", status=1
    )
    (lab.sweep,) = lab.runs.glob("*_classify")
    return lab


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


@pytest.mark.parametrize("name", ["peaks", "sweep"])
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
    logged = next(run for run in lab.logged() if run.info.run_name == "peaks")
    figures = Path(lab.client().download_artifacts(logged.info.run_id, "figures"))
    assert logged.info.artifact_uri.startswith(lab.runs.as_uri())
    assert {path.name for path in figures.iterdir()} == {
        p.name for p in job(gaze_sweep, "peaks").figures.iterdir()
    }


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
def test_the_printed_link_leads_to_the_learners_side_by_side_and_to_a_figure(gaze_sweep, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    board = pd.read_csv(gaze_sweep.sweep / "leaderboard.csv")
    server = gaze_sweep.start("ui --port 0")
    try:
        link = re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=CHROMIUM, args=[*QUIET.split(), "--disable-sync"]
            )
            page = browser.new_page(viewport={"width": 1600, "height": 900})
            page.set_default_timeout(120_000)
            page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
            page.goto(link)
            for run in board.itertuples():
                name = page.get_by_role("link", name=run.run, exact=True)
                row = page.locator("[role=row]", has=name).get_attribute("row-id")
                auc = page.locator(f"[row-id='{row}'] [col-id='metrics.`auc`']")
                expect(auc).to_be_in_viewport()
                assert float(auc.inner_text()) == pytest.approx(run.auc)
            page.screenshot(path=tmp_path / "runs.png")

            page.get_by_role("link", name="dual_mode_seek", exact=True).click()
            page.get_by_role("tab", name="Artifacts").click()
            page.get_by_text("figures", exact=True).first.click()
            page.get_by_text(re.compile(r"\.png$")).first.click()
            image = page.locator("img[src^='blob:']:visible").first
            assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 400
            page.screenshot(path=tmp_path / "figure.png")
            expect(page.get_by_text("Model registry")).to_be_visible()  # which the GenAI pages lack
            expect(page.get_by_text("Welcome to MLflow Assistant")).to_have_count(0)
    finally:
        server.send_signal(signal.SIGINT)
        _, stderr = server.communicate()
    assert stderr == ""
    assert not gaze_sweep.network_log.exists(), gaze_sweep.network_log.read_text()
