"""Bad input gets one line. These call `main` in this process, which is much quicker."""

import gc
import os
import signal
import sys
from unittest.mock import patch

import pytest

from xmodes.cli.main import main


@pytest.fixture
def xmodes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    with patch.dict(os.environ):
        yield lambda command: (main(command.split()), *capsys.readouterr())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("clasify", "Did you mean 'classify'?"),
        ("regress regressor=ari", "There is no regressor 'ari'. Did you mean 'air'?"),
        ("regress regressor.wieghts=global", "regressor.wieghts for air. Did you mean 'weights'?"),
        ("regress hydra/launcher=jobib", "Did you mean 'joblib'?"),
        ("regress seed=1,2", "Add -m"),
        ("regress -m regressor=glob(zz*)", "matches nothing"),
        ("regress table.csv", "KEY=VALUE"),
        ("regress n_jobs=many", "n_jobs must be"),
        ("regress tracking.upload=no", "true or false"),
        ("regress data=table data.path=absent.csv data.target=y", "absent.csv"),
        ("classify data.path=absent.csv", "absent.csv"),
        ("predict", "model=runs/FOLDER"),
        ("predict model=. data.path=new.csv", "no run folder"),
        ("check kmaens", "Did you mean 'kmeans'?"),
        ("inspect absent.csv", "absent.csv"),
        ("inspect absent.csv data.ey=left", "Did you mean 'eye'?"),
        ("sync", "There are no runs"),
        ("ui", "There are no runs"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(xmodes, tmp_path, command, message):
    status, stdout, stderr = xmodes(command)
    assert (status, stdout, stderr.count("\n")) == (1, "", 1)
    assert message in stderr
    assert not list(tmp_path.glob("runs/*"))


def test_cfg_shows_text_as_typed(xmodes):
    status, stdout, _ = xmodes("regress data=table data.target=Temp(°C) data.positive=1.10 --cfg job")
    assert status == 0
    assert "target: Temp(°C)" in stdout
    assert "positive: '1.10'" in stdout
