"""Plain tables, many files, participants and options."""

import numpy as np
import pandas as pd
import pytest

from xmodes import InputError, read_fixations
from xmodes.gaze.reading import describe, paths, tidy

HEADER = "subject,group,stimulus,x,y,duration"
ROWS = (
    "007,ASD,a,10,20,100",
    "007,asd ,a,-5,900,200",
    "007,,b,30,40,NA",
    "7,TD,a,.,.,50",
    "7,TD,a,50,60,300",
)


def test_tidy_file(write):
    table = read_fixations(write("f.csv", HEADER, *ROWS))
    expected = {
        "subject": ["007", "007", "007", "7"],
        "group": ["ASD", "ASD", "ASD", "TD"],
        "stimulus": ["a", "a", "b", "a"],
        "trial": [0, 0, 1, 2],
        "x": [10.0, -5, 30, 50],
        "y": [20.0, 900, 40, 60],
        "duration": [100, 200, np.nan, 300],
    }
    pd.testing.assert_frame_equal(table, pd.DataFrame(expected))
    assert table.attrs["notes"] == ["Left out 1 fixation with no position."]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("faces", (30, 1458, 6730)), ("autism", (51, 1032, 15325)), ("schizophrenia", (70, 6790, 114447))],
)
def test_real_studies(real_data, name, sizes):
    table = read_fixations(real_data / "gaze" / f"{name}.csv")
    assert (table["subject"].nunique(), table["trial"].nunique(), len(table)) == sizes
    assert table["trial"].is_monotonic_increasing


def test_usual_names_and_units(write):
    path = write(
        "f.csv", "Participant ID;Diagnosis;Image;Fix X (px);FIX_Y;Duration [s]", "NA;asd;1;1,5;2;0,25"
    )
    assert read_fixations(path).iloc[0].tolist() == ["NA", "asd", "1", 0, 1.5, 2, 250]


def test_id_is_a_subject_only_if_it_repeats(write):
    assert read_fixations(write("f.csv", "ID,x,y", *["a,1,2"] * 3, *["b,1,2"] * 3))["subject"].nunique() == 2
    assert set(read_fixations(write("f.csv", "ID,x,y", "1,1,2", "2,1,2", "3,1,2"))["subject"]) == {"f"}


@pytest.mark.parametrize("name", ["trial", "Session", "block"])
def test_repeated_viewings(write, name):
    path = write("f.csv", f"subject,stimulus,{name},x,y", "s,a,1,1,0", "s,a,2,2,0", "s,a,1,3,0", "t,a,1,4,0")
    table = read_fixations(path)
    assert table[["trial", "x"]].to_numpy().tolist() == [[0, 1], [0, 3], [1, 2], [2, 4]]
    assert table["group"].isna().all() and table["duration"].isna().all()


def test_files_joined_end_to_end(write):
    assert len(read_fixations(write("f.csv", HEADER, ROWS[0], HEADER, ROWS[4]))) == 2


def test_region_and_screen(write):
    table = read_fixations(write("f.csv", HEADER, *ROWS), region=[0, 0, 30, 40])
    assert table["x"].tolist() == [10, 30]
    assert table.attrs["notes"][1:] == [
        "Left out 2 fixations outside data.region.",
        "These subjects have no fixations inside data.region: '7'.",
    ]
    path = write("g.csv", "x,y", "0.5,0.25", "1.25,0.5", "0.25,0.5")
    assert read_fixations(path, screen=[800, 400], region=[0, 0, 800, 400])["x"].tolist() == [400, 200]


@pytest.mark.parametrize("columns", [["x", "y", "duration"], {"x": 1, "y": 2, "duration": 3, "group": None}])
def test_pattern_of_files_with_no_header(write, tmp_path, columns):
    write("études [2]/ASD_ScanPath/007/top_image_10.tsv", "5|6|300")
    write("études [2]/ASD_ScanPath/007/top_image_2.tsv", "NaN|NaN|50", "1|2|100", "3|4|200")
    write("études [2]/TD_ScanPath/7/top_image_2.tsv", "7,5|8|400")
    write("études [2]/TD_ScanPath/7/notes.tsv", "none")
    pattern = tmp_path / "études [2]/{group}_ScanPath/{subject}/top_image_{stimulus}.tsv"
    table = read_fixations(pattern, columns=columns)
    assert table.iloc[:, :5].to_numpy().tolist() == [
        ["007", "ASD", "2", 0, 1],
        ["007", "ASD", "2", 0, 3],
        ["007", "ASD", "10", 1, 5],
        ["7", "TD", "2", 2, 7.5],
    ]
    assert table.attrs["notes"] == ["Left out 1 fixation with no position."]


def test_numbered_columns_below_a_header(write):
    path = write("f.csv", "Pilot", "who,across,down", "a,1,2", "b,3,4")
    assert read_fixations(path, columns={"subject": "who", "x": 2, "y": 3})["subject"].tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("", [1, 2, 3, 4]),
        ("*.csv", [1, 2]),
        ("**/*.csv", [1, 2, 3, 4]),
        ("s[34]/*.csv", [3, 4]),
        ("{s3,s5}/*", [3]),
        ("a[1].csv", [1]),
        ("{subject}.csv", [2]),
    ],
)
def test_folders_globs_and_literal_paths(write, tmp_path, pattern, found):
    for x, name in enumerate(["a[1].csv", "{subject}.csv", "s3/f.csv", "s4/f.csv", ".hidden.csv"], 1):
        write(name, "x,y", f"{x},0")
    write("README.txt", "Recorded in May")
    table = read_fixations(tmp_path / pattern)
    assert sorted(table["x"]) == found
    assert table["subject"].is_unique


def test_a_subjects_files_do_not_become_subjects(write, tmp_path):
    for x, name in enumerate(["P1/cat", "P1/dog", "P2/cat", "P2/dog"]):
        write(f"{name}.csv", "x,y", f"{x},0")
    with pytest.raises(InputError, match="names no subject"):
        read_fixations(tmp_path)
    assert read_fixations(tmp_path / "{subject}/*.csv")["subject"].tolist() == ["P1", "P1", "P2", "P2"]
    assert read_fixations(tmp_path / "{group}/*.csv")["subject"].is_unique


def test_tilde(write, tmp_path, monkeypatch):
    write("~draft.csv", "x,y", "1,2")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert len(read_fixations("~draft.csv")) == len(read_fixations("~/*.csv")) == 1


def test_parquet(write, tmp_path):
    table = read_fixations(write("f.csv", HEADER, *ROWS))
    stored = table.astype({"group": "category"}).assign(samples=[[1, 2]] * len(table))
    stored.to_parquet(path := tmp_path / "f.parquet")
    pd.testing.assert_frame_equal(read_fixations(path), table)
    with pytest.raises(InputError, match="'samples' holds neither numbers nor text"):
        read_fixations(path, keep=["samples"])


def test_too_many_files(write, tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "MOST_FILES", 1)
    write("a.csv", "x,y", "1,2"), write("b.csv", "x,y", "1,2")
    with pytest.raises(InputError, match="over 1 files"):
        read_fixations(tmp_path)


def test_participants(write, tmp_path):
    for subject in ("007", "P2", "p3"):
        write(f"{subject}.csv", "x,y,Race", "1,2,own")
    people = write(
        "people.csv", "Wave 1", "ID;Cohort;age", "7;asd;5", "p2;ASD ;6,5", "P3;td;7", encoding="cp1252"
    )
    table = read_fixations(tmp_path, participants=people, columns={"group": "cohort"}, keep=["age", "race"])
    assert table["group"].fillna("").tolist() == ["", "asd", "td"]
    assert (table["age"][1], table["race"][1]) == (6.5, "own")
    notes = " ".join(table.attrs["notes"])
    assert "no fixations: '7'. Ids are text" in notes and "no group: '007'" in notes


@pytest.mark.parametrize(
    ("people", "message"),
    [
        (("subject,group", "007,TD"), r"'007' is in two groups: 'ASD' \(.*f.csv, row 2\) and 'TD'"),
        (("subject,group", "7,TD", "7,ASD"), r"'7' is in two groups: .*row 2.*row 3"),
        (("who,group", "7,TD"), "no column of subjects"),
    ],
)
def test_bad_participants(write, people, message):
    with pytest.raises(InputError, match=message):
        read_fixations(write("f.csv", HEADER, *ROWS), participants=write("p.csv", *people))


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (
            (HEADER, "a,ASD,s,1,2,3", "A,TD,s,1,2,3"),
            {},
            r"'a' is in two groups: 'ASD' .*row 2.* 'TD' .*row 3",
        ),
        ((HEADER, ROWS[0], "a,TD,s,abc,2,3"), {}, "f.csv, row 3: 'abc' in column 'x' is not a number"),
        ((HEADER, ROWS[0], "a,TD,s,1,-inf,3"), {}, "f.csv, row 3: '-inf' in column 'y' is infinite"),
        ((HEADER, "a,TD,s,1,2,-3"), {}, "row 2: the duration is negative"),
        ((HEADER, ROWS[0], ",TD,s,1,2,3"), {}, "row 3: the subject is missing"),
        ((HEADER, ROWS[0], "Mean,,,1,2,3"), {}, "row 3: 'Mean' sums up"),
        ((HEADER,), {}, "has no fixations"),
        ((), {}, "is empty"),
        (("x,X,y", "1,2,3"), {}, "same column twice"),
        (("1|2|3", "4|5|6"), {}, r"no header.*\[x,y,duration\]"),
        (("across,down", "1,2"), {}, "no known columns for x and y among 'across', 'down'"),
        ((HEADER, *ROWS), {"columns": {"stimulus": "stimuls"}}, "Did you mean 'stimulus'"),
        ((HEADER, *ROWS), {"columns": {"imagetest": "stimulus"}}, "no role 'imagetest'"),
        ((HEADER, *ROWS), {"columns": {"x": 0, "y": 1}}, "from 1"),
        ((HEADER, *ROWS), {"keep": ["race"]}, "no column 'race'"),
        ((HEADER, *ROWS), {"eye": "both"}, "left or right"),
        ((HEADER, *ROWS), {"screen": "800x600"}, r"\[width,height\]"),
        ((HEADER, *ROWS), {"region": [9, 0, 1, 5]}, "left,top,right,bottom"),
        ((HEADER, *ROWS), {"region": [0, 0, 1, 1]}, "4 fixations outside data.region"),
    ],
)
def test_bad_input(write, lines, options, message):
    with pytest.raises(InputError, match=message):
        read_fixations(write("f.csv", *lines), **options)


@pytest.mark.parametrize(
    ("path", "message"),
    [("g.csv", "does not exist"), ("*.tsv", "No file matches"), ("{subjct}.csv", "Did you mean 'subject'")],
)
def test_bad_paths(write, tmp_path, path, message):
    write("f.csv", HEADER, *ROWS)
    with pytest.raises(InputError, match=message):
        read_fixations(tmp_path / path)


def test_tidy_agrees_with_the_file(write):
    table = read_fixations(write("f.csv", HEADER, *ROWS))
    pd.testing.assert_frame_equal(tidy(table), table)
    frame = pd.DataFrame(
        {"Subject": [1, 2, 1], "X": [1, 2, 3], "y": [0, 0, None], "age": [5, 6, 5]}, [7, 7, 3]
    )
    assert tidy(frame)[["subject", "trial", "x", "age"]].to_numpy().tolist() == [
        ["1", 0, 1, 5],
        ["2", 1, 2, 6],
    ]
    with pytest.raises(InputError, match="row 2: 'inf' in column 'y'"):
        tidy(frame.assign(y=[0, np.inf, 0]))


def test_describe(write):
    found = describe(write("f.csv", HEADER, *ROWS))
    assert found["subjects a group"] == "ASD: 1, TD: 1"
    assert (found["trials"], found["x"]) == ("3", "-5 to 50, median 20")
    assert found["left out"] == "Left out 1 fixation with no position."
