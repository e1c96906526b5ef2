from pathlib import Path

import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser
from hypothesis import given
from hypothesis import strategies as st

from xmodes.cli.overrides import as_typed


def read(argument, sweeping=False):
    """What Hydra makes of an argument: its value, or a tuple of the values that it sweeps."""
    parse = OverridesParser.create().parse_override
    override = parse(as_typed(argument, sweeping))
    if override.is_sweep_override():
        return tuple(parse(f"key={value}").value() for value in override.sweep_string_iterator())
    return override.value()


@pytest.mark.parametrize("sweeping", [False, True])
@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("data.path", "my data/étude 1.csv"),
        ("data.path", "Smith, J/run=2 (final) [v3].csv"),
        ("data.path", "a,b/fix.csv"),
        ("data.path", "[2024]"),
        ("data.path", "2024_01"),
        ("data.path", "O'Brien's data.csv"),
        ("data.path", "{group}/{subject}/top_image_{stimulus}.tsv"),
        ("data.path", "exports/*.tsv"),
        ("data.path", r"C:\Users\Zoë\fix~1.csv"),
        ("hydra.run.dir", "out/run (1)"),
        ("model", "runs/2027-01-04_10-00-00_classify/0"),
        ("data.query", "race == 'own'"),
        ("data.query", "'own' == race and age in [6, 7] and site not in ('a,b', \"c\")"),
        ("data.positive", "007"),
        ("data.positive", "1.10"),
        ("data.positive", "True"),
        ("data.target", "Temp (°C)"),
        ("data.target", "Weight, kg"),
        ("data.target", "1e3"),
        ("cv.group", "2024_01"),
        ("learner.note", "größer (a=b)"),
    ],
)
def test_text_stays_as_typed(key, value, sweeping):
    assert read(f"{key}={value}", sweeping) == value


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("seed=3", 3),
        ("data.path=null", None),
        ("data.time=false", False),
        ("data.path='quoted, for Hydra.csv'", "quoted, for Hydra.csv"),
        ("data.path=~/fix.csv", str(Path.home() / "fix.csv")),
        ("data.path=a.csv,b.csv", "a.csv,b.csv"),
        ("search.gamma=[0.5, 1]", [0.5, 1]),
        ("search.views=[position,position+motion]", ["position", "position+motion"]),
        ("data.groups=[007,1.10]", ["007", "1.10"]),
        ("data.groups=ASD,TD", ["ASD", "TD"]),
        ("data.drop=id", ["id"]),
        ("data.drop=Weight [kg]", ["Weight [kg]"]),
        ("data.drop=[]", []),
        ("data.drop=[Temp (°C), 'a,b', Crohn's, Gaze [px]]", ["Temp (°C)", "a,b", "Crohn's", "Gaze [px]"]),
        (
            "data.columns={x: Gaze X [px], y: 2, subject: Prénom}",
            {"x": "Gaze X [px]", "y": 2, "subject": "Prénom"},
        ),
        ("+data.columns.x=Gaze X (px)", "Gaze X (px)"),
    ],
)
def test_values_of_one_run(argument, expected):
    assert read(argument) == expected


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("seed=0,1", (0, 1)),
        ("seed=range(0,3)", (0, 1, 2)),
        ("data.path=a.csv,é (2).csv", ("a.csv", "é (2).csv")),
        ("data.path=Smith, J.csv,Jones, A.csv", ("Smith, J.csv", "Jones, A.csv")),
        ("data.path='a,1','b,2'", ("a,1", "b,2")),
        ("data.path=null,a.csv", (None, "a.csv")),
        ("data.target=fat,Temp (°C)", ("fat", "Temp (°C)")),
        ("data.query=race == 'own', race in ['a', 'b']", ("race == 'own'", "race in ['a', 'b']")),
        ("data.groups=[ASD,01],[ASD,02]", (["ASD", "01"], ["ASD", "02"])),
    ],
)
def test_a_comma_sweeps_where_that_is_meant(argument, expected):
    assert read(argument, sweeping=True) == expected


def test_what_exists_decides_a_comma_in_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("site a", "site b", "a.csv,b.csv"):
        Path(name).mkdir()
    assert read("data.path=site a,site b", sweeping=True) == ("site a", "site b")
    assert read("data.path=a.csv,b.csv", sweeping=True) == "a.csv,b.csv"


@given(st.text(" ,=()[]{}:~'\"\\é$#.0a", min_size=1).map("a{}".format))
def test_any_path_survives(path):
    assert read(f"data.path={path}") == path
