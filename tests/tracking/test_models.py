import json
import shutil
from zipfile import ZipFile

import numpy as np
import pytest
from sklearn.base import BaseEstimator

import xmodes
from xmodes import registry
from xmodes.errors import InputError
from xmodes.tracking.folder import Run
from xmodes.tracking.models import load_model, save_model


class Stranger(BaseEstimator):
    pass


@pytest.fixture
def file(tmp_path):
    return tmp_path / "model.skops"


def test_a_model_holds_no_pickle_and_gives_the_same_predictions(file):
    X = np.random.default_rng(0).normal(size=(30, 4))
    fitted = xmodes.make("air").fit(X, X.sum(axis=1))
    save_model(fitted, file)
    np.testing.assert_array_equal(load_model(file).predict(X), fitted.predict(X))
    with ZipFile(file) as archive:
        assert {name.rpartition(".")[2] for name in archive.namelist()} == {"json", "npy"}
        assert json.loads(archive.read("xmodes.json"))["format"] == 1


@pytest.mark.parametrize("content", [Stranger(), shutil.which, registry.discover.__wrapped__, Run])
def test_anything_but_our_model_classes_is_refused(file, content):
    save_model({"part": content}, file)
    with pytest.raises(InputError, match="which xmodes does not know"):
        load_model(file)


def test_the_user_can_vouch_for_a_class(file):
    save_model(shutil.which, file)
    assert load_model(file, trust=["shutil.which"]) is shutil.which


def test_a_later_format_and_a_damaged_file_are_named(file):
    with ZipFile(file, "w") as archive:
        archive.writestr("xmodes.json", json.dumps({"format": 2, "version": "9.0"}))
    with pytest.raises(InputError, match=r"xmodes 9\.0\. Upgrade"):
        load_model(file)
    file.write_bytes(file.read_bytes()[:20])
    with pytest.raises(InputError, match="damaged"):
        load_model(file)
