import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from xmodes import registry


def edit_labels(options, column, row, value):
    table = pd.read_csv(options["path"])
    table.loc[row, column] = value
    table.to_csv(options["path"], index=False)


def test_predictions_are_scikit_learns_on_the_same_folds(run, rows):
    rows.loc[[3, 9], "y"] = np.nan
    result, kept = run(path=rows, regressor=LinearRegression()), rows.dropna()
    table = result.tables["predictions"]
    assert table.columns.tolist() == ["sample", "target", "fold", "prediction"]
    expected = cross_val_predict(
        LinearRegression(), kept[list("abcd")], kept.y, cv=PredefinedSplit(table.fold)
    )
    np.testing.assert_allclose(table.prediction, expected)
    means = [kept.y[table.fold.to_numpy() != fold].mean() for fold in table.fold]
    assert result.metrics["baseline/rmse"] == pytest.approx(np.sqrt(np.mean((kept.y - means) ** 2)))
    assert result.metrics["n_without_target"] == 2


def test_a_test_images_target_does_not_reach_its_prediction(run, images):
    before = run(**images).tables["predictions"]
    edit_labels(images, "y", 4, "patient" if images["data"] == "volumes" else 90.0)
    after = run(**images).tables["predictions"]
    together = before.fold == before.fold[4]
    assert before.target[4] != after.target[4]
    assert before.prediction[together].equals(after.prediction[together])
    assert not before.prediction.equals(after.prediction)


def test_a_test_frames_date_does_not_reach_its_prediction(run, webcam):
    before = run(**webcam)
    edit_labels(webcam, "time", 4, "2020-08-20")
    after = run(**webcam)
    assert before.tables["predictions"].prediction[4] == after.tables["predictions"].prediction[4]
    assert before.metrics["date_only/rmse"] < after.metrics["date_only/rmse"]


def test_the_seasonal_and_daily_parts_add_up(run, webcam):
    tables = run(**webcam).tables
    for name in ("target", "prediction"):
        total = tables["parts"][f"seasonal_{name}"] + tables["parts"][f"daily_{name}"]
        np.testing.assert_allclose(total, tables["predictions"][name])
    assert "parts" not in run(**webcam, seasonal=False).tables


def test_the_weights_find_the_planted_signal(run, images):
    result = run(**images)
    planted = {"webcam": "x4_y4", "faces": "landmark_0", "volumes": "x8_y0_z-8"}[images["data"]]
    assert result.tables["top_weights"].covariate.iloc[0] == planted
    assert result.metrics["rmse"] < 0.6 * result.metrics["baseline/rmse"]


@pytest.mark.parametrize("name", registry.names("regressor"))
def test_every_regressor_works_with_every_source(run, images, name):
    assert np.isfinite(run(**images, regressor=name).tables["predictions"].prediction).all()


def test_a_painted_block_lowers_confidence_there_and_spares_the_training_images(run, images):
    clean, painted = run(**images), run(**images, corruption="occlude")
    assert (
        painted.metrics["damage_auc"] > 0.65
    )  # covariates at the block's edge are hit too, but count as sound
    assert painted.metrics["clean/rmse"] == pytest.approx(clean.metrics["rmse"])
    assert painted.tables["weights"].equals(clean.tables["weights"])


def test_the_share_of_covariates_truly_damaged_is_told(run, rows):
    result = run(path=rows, corruption="occlude", fraction=0.01)
    one_covariate = f"{1 / result.metrics['n_covariates']:.0%}"
    assert any(f"on 1% of each test sample, which reached {one_covariate}" in note for note in result.notes)


@pytest.mark.parametrize("kind", ["missing", "noise", "occlude", "swap"])
def test_corruption_harms_the_test_rows_alone(run, rows, kind):
    clean, damaged = run(path=rows).metrics, run(path=rows, corruption=kind, fraction=0.5).metrics
    assert damaged["rmse"] > 2 * clean["rmse"]
    assert damaged["clean/rmse"] == pytest.approx(clean["rmse"])


def test_the_simulated_scene_is_explained_rightly(run):
    metrics = run("scene").metrics
    assert metrics["rmse"] < metrics["baseline/rmse"] / 3
    assert metrics["damage_auc"] > 0.95
    assert metrics["weights_correlation"] > 0.7


def test_subjects_who_can_only_be_recognised_get_no_score(run):
    rng, subject = np.random.default_rng(0), np.arange(160) // 4
    table = pd.DataFrame(rng.normal(size=(40, 30))[subject] + rng.normal(0, 0.1, (160, 30)))
    table = table.assign(subject=subject, y=rng.normal(size=40)[subject])
    assert run(path=table, drop="subject", regressor="air").metrics["r2"] < 0.2
    assert run(path=table, drop="subject", regressor="air", cv={"group": False}).metrics["r2"] > 0.8


def test_threads_change_nothing(run, webcam):
    assert run(**webcam, corruption="noise").metrics == run(**webcam, corruption="noise", n_jobs=2).metrics


def test_painting_over_real_eyes_lowers_their_confidence(run, real_data, tmp_path):
    from xmodes.regression.task import predict

    folder = real_data / "faces_london"
    labels = pd.read_csv(folder / "labels.csv").merge(pd.read_csv(folder / "landmarks.csv"))
    labels["file"] = [str(folder / name) for name in labels.file]
    model = run("faces", path=labels[1:41], target="age", cv={"n_folds": 2}).model
    x, y = labels.iloc[0, 2:].to_numpy(float).reshape(-1, 2).T
    with Image.open(labels.file[0]) as image:
        image.paste("black", (int(x[0]) - 25, int(y[0]) - 15, int(x[1]) + 25, int(y[0]) + 15))
        image.save(tmp_path / "painted.png")
    pair = labels.iloc[[0, 0]].assign(file=[labels.file[0], str(tmp_path / "painted.png")])
    before, after = predict(model, {"name": "faces", "path": pair}).tables["confidence"].to_numpy()[:, 1:]
    eyes = (np.abs(y - y[0]) < 10) & (x > x[0] - 20) & (x < x[1] + 20)
    assert after[eyes].mean() < 0.6 * before[eyes].mean()
    assert after[y > y[0] + 30].mean() > 0.9 * before[y > y[0] + 30].mean()
