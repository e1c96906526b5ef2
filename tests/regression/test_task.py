import doctest
from dataclasses import asdict
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
import yaml

from xmodes.errors import InputError
from xmodes.regression import task
from xmodes.regression.corruption import KINDS, Damage
from xmodes.regression.folds import Splitting
from xmodes.regression.sources import SOURCES
from xmodes.tracking.models import load_model, save_model


def conf(name):
    return yaml.safe_load((files("xmodes.conf") / f"{name}.yaml").read_text())


def config(**changes):
    plain = {"data": conf("data/scene"), "regressor": {"name": "air"}, "cv": {}, "corruption": {}}
    return plain | {"explain": None, "seed": 0, "n_jobs": 1} | changes


def test_the_command_line_and_python_have_the_same_defaults():
    for name, source in SOURCES.items():
        options = {key: None if value == [] else value for key, value in conf(f"data/{name}").items()}
        assert options.items() <= (asdict(source()) | {"name": name}).items()
    assert (conf("cv/kfold") | conf("regress")["cv"]).items() <= asdict(Splitting()).items()
    assert [conf(f"corruption/{kind}") for kind in KINDS] == [asdict(Damage(kind)) for kind in KINDS]


def test_the_example_of_the_entry_point_runs():
    assert doctest.testmod(task) == (0, 2)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"data": conf("data/gaze")}, "data=gaze is not for regress"),
        ({"data": conf("data/scene") | {"path": "mine.csv"}}, "add data=table"),
        ({"data": conf("data/scene") | {"target": "age"}}, "add data=table"),
        ({"data": conf("data/table")}, "needs data.path"),
        ({"data": conf("data/webcam") | {"mask": "m.nii"}}, "data.mask is not an option"),
        ({"search": {"C": [1]}}, "for `xmodes classify`"),
        ({"regressor": {"name": "air", "bandwith": 1}}, "Did you mean 'bandwidth'"),
        ({"corruption": {"fraction": 0.3}}, "needs a kind of damage"),
        ({"corruption": {"name": "swap", "fraction": 20}}, "corruption.fraction must be"),
        ({"explain": [900]}, "no tested sample"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        task.prepare(config(**changes))


def test_runs_are_paired_by_their_data_and_folds_alone(webcam):
    def hashes(data=(), **changes):
        options = {"name": "webcam", "path": webcam["path"], "target": "y", **dict(data)}
        study = task.prepare(config(data=options, **changes))
        return np.array([study.data_hash, study.folds_hash])

    first = hashes()
    assert (first == hashes({"patch": 8}, regressor={"name": "sir"}, corruption={"name": "noise"})).all()
    assert (first == hashes(seed=1)).tolist() == [True, False]
    folder = webcam["path"].parent
    (folder / "s0.png").write_bytes((folder / "s1.png").read_bytes())
    assert first[0] != hashes()[0]


def test_a_stored_model_predicts_and_explains_files_without_labels(run, images, tmp_path):
    model = run(**images).model
    save_model(model, tmp_path / "model.skops")
    new = pd.read_csv(images["path"])[["file"]][:1]
    new.to_csv(tmp_path / "new.csv", index=False)
    data = {"name": images["data"], "path": tmp_path / "new.csv"}
    result = task.predict(load_model(tmp_path / "model.skops"), data)
    expected = model.predict(new.map(lambda name: str(tmp_path / name)))
    assert result.tables["predictions"].drop(columns="sample").equals(expected)
    assert set(result.tables["confidence"]["sample"]) == set(new.file)
    assert result.pictures["confidence"].draw().axes[0].get_title().startswith(new.file[0])


def test_a_model_refuses_to_be_described_another_way(run, webcam):
    with pytest.raises(InputError, match=r"made with data\.patch=8"):
        task.predict(run(**webcam).model, {"name": "webcam", "path": webcam["path"], "patch": 4})
