"""Plugins, as `xmodes list` and `xmodes check` show them."""

import re
import shutil
from pathlib import Path

import pytest
import xmodes.plugins


def test_list_shows_where_each_method_came_from_and_why_one_is_missing(lab):
    source = lab.add_plugin("nearest")
    lab.add_plugin("_helpers", "K = 7")
    helped = source.replace('"nearest"', '"helped"').replace("=3", "=K")
    lab.add_plugin("helped", f"from ._helpers import K\n{helped}")
    lab.add_plugin("half", source.replace('"nearest"', '"half"') + "\nraise SystemExit('half-way')")
    lab.add_plugin("typo", "def f(:\n")
    shutil.copy(Path(xmodes.plugins.__file__).with_name("air.py"), lab.path / "plugins")  # as in a checkout
    site = lab.path / "site"
    (site / "my_lab-1.0.dist-info").mkdir(parents=True)
    (site / "my_lab-1.0.dist-info" / "METADATA").write_text("Name: my-lab\nVersion: 1.0\n")
    (site / "my_lab-1.0.dist-info" / "entry_points.txt").write_text("[xmodes.plugins]\nshared = my_lab\n")
    (site / "my_lab.py").write_text(source.replace('"nearest"', '"shared"'))

    result = lab.run("list", PYTHONPATH=str(site), PYTHONPROFILEIMPORTTIME="1")
    for row in (r"air +built in", r"shared +my_lab", r"helped +plugins/helped.py .*n_neighbours=7"):
        assert re.search(row, result.stdout)
    assert "half.py" not in result.stdout
    assert re.search(r'typo.py", line 1\n.*SyntaxError', result.stderr, re.DOTALL)
    assert "SystemExit: half-way" in result.stderr
    assert "mlflow" not in result.stderr


def test_help_imports_no_heavy_library(lab):
    result = lab.run("--help", PYTHONPROFILEIMPORTTIME="1")
    assert "classify" in result.stdout
    assert not re.search("mlflow|numpy|hydra", result.stderr)


def test_a_name_used_twice_runs_neither_method(lab):
    lab.add_plugin("mine", lab.add_plugin("nearest").replace('"nearest"', '"air"'))
    result = lab.run("regress regressor=air", status=1)
    assert re.search(
        r"'air' is used twice, by \w+ \(built in\) and Nearest \(plugins/mine.py\)", result.stderr
    )
    assert not list(lab.runs.glob("*/metrics.json"))


@pytest.mark.parametrize("name", ["peaks", "nearest"])
def test_the_manuals_plugins_are_short(lab, name):
    assert len(lab.add_plugin(name).splitlines()) <= 20


def test_check_passes_the_manuals_plugins_and_fails_an_unseeded_one(lab):
    lab.add_plugin("nearest")
    source = lab.add_plugin("peaks").replace('"peaks"', '"unseeded"')
    lab.add_plugin("unseeded", source.replace("quality.argmax()", "np.random.randint(len(points))"))
    report = lab.run("check peaks nearest unseeded", status=1).stdout
    assert re.search(r"peaks: passed (\d+) of \1 checks", report)
    assert re.search(r"nearest: passed (\d+) of \1 checks", report)
    assert "FAILED unseeded: The same seed gives the same result" in report
