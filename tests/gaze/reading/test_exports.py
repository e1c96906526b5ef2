"""Trackers' formats: the real samples, and files written from each format's description."""

import pandas as pd
import pytest

from xmodes import InputError, read_fixations

PRO_LAB = (
    "Participant name|Recording name|Presented Stimulus name|Eye movement type|Gaze event duration|"
    "Eye movement type index|Fixation point X|Fixation point Y"
)
ASC = (
    "** CONVERTED FROM a.edf",
    "MSG|1 TRIALID 1",
    "START|2 |LEFT|RIGHT|EVENTS",
    r"MSG|3 -1 !V IMGLOAD CENTER images\happy face.png 512 384",
    "4| 10.0| 20.0| 900.0|...",
    "EFIX L   4|100|98| 10.0| 20.0| 900",
    "EFIX R   4|100|98| 11.0| 21.0| 900",
    "EFIX L   104|200|98| .| .| 0",
    "END|201 |EVENTS",
    "MSG|202 !V TRIAL_VAR mood very happy",
    "MSG|300 TRIALID 2",
    "START|301 |RIGHT|EVENTS",
    "EFIX R   304|400|96| 30.0| 40.0| 900",
    "END|401 |EVENTS",
    "MSG|402 !V IMGLOAD FILL sad.png",
    "MSG|403 !V TRIAL_VAR mood sad",
)


def values(table, *names):
    return table[list(names or ("x", "y", "duration"))].to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "count", "trials", "first"),
    [
        ("tobii_pro_lab.tsv", 45, 1, [1301, 639, 916]),
        ("tobii_studio_all_data.tsv", 15, 1, [185, 132, 458]),
        ("tobii_studio_fixations.tsv", 1482, 1, [550, 453, 550]),
        ("eyelink_report.txt", 3000, 480, [672.8, 413.1, 356]),
        ("eyelink_mono.asc", 12, 4, [515.1, 396.3, 400]),
        ("eyelink_bino.asc", 10, 4, [503.3, 370.6, 166]),
        ("smi_events.txt", 600, 1, [951.83, 791.4, 241.786]),
        ("gazepoint_fixations.csv", 48, 1, [0.43988, 0.44991, 230.07]),
        ("gazepoint_all_gaze.csv", 48, 1, [0.43988, 0.44991, 230.07]),
    ],
)
def test_real_exports(real_data, name, count, trials, first):
    table = read_fixations(real_data / "exports" / name)
    assert (len(table), table["trial"].nunique()) == (count, trials)
    assert values(table)[0] == pytest.approx(first)


def test_real_exports_with_options(real_data):
    exports = real_data / "exports"
    assert len(read_fixations(exports / "eyelink_bino.asc", eye="right")) == 9
    report = read_fixations(exports / "eyelink_report.txt", columns={"stimulus": "imagetest"})
    assert (report["subject"].nunique(), report["stimulus"][0]) == (4, "65_B_1_20.jpeg")
    assert set(read_fixations(exports / "tobii_studio_fixations.tsv")["subject"]) == {"P106"}
    notes = read_fixations(exports / "tobii_studio_all_data.tsv").attrs["notes"]
    assert notes == ["Left out 57 fixations on no stimulus."]
    twice = read_fixations(exports / "gazepoint_*.csv")
    pd.testing.assert_frame_equal(twice, read_fixations(exports / "gazepoint_fixations.csv"))


@pytest.mark.parametrize("suffix", ["tsv", "xlsx"])
def test_pro_lab(write, suffix):
    rows = [
        "01|R1|A|Saccade|20|1||",
        "01|R1||Fixation|200|1|10|20",  # starts before the stimulus, and counts on it
        "01|R1|A|Fixation|200|1|10|20",
        "01|R1||||||",  # a key press
        "01|R1|A|Fixation|200|1|10|20",
        "01|R1|A|Fixation|200|2|10|20",  # the same place again
        "01|R1|B|Fixation|200|2|10|20",  # lasts into the next stimulus
        "01|R1|B|Fixation|300|3|30|40",
        "01|R1||Fixation|100|4|1|1",
        "01|R1|A|Fixation|400|5|50|60",  # a second viewing
        "01|R2|A|Fixation|400|5|50|60",  # another recording
    ]
    path = write("export.tsv", PRO_LAB, *(row for row in rows for _ in range(20)))
    if suffix == "xlsx":
        cells = pd.read_csv(path, sep="\t", dtype={"Participant name": str})
        cells.to_excel(path := path.with_suffix(".xlsx"), index=False)
    table = read_fixations(path)
    assert values(table, "stimulus", "trial", "x") == [
        ["A", 0, 10],
        ["A", 0, 10],
        ["B", 1, 30],
        ["A", 2, 50],
        ["A", 3, 50],
    ]
    assert set(table["subject"]) == {"01"}
    assert table.attrs["notes"] == ["Left out 1 fixation on no stimulus."]


def test_pro_lab_with_units_and_few_columns(write):
    header = "Eye movement event duration [μs]|Fixation point X [DACS px]|Fixation point Y [DACS px]"
    path = write("p1.tsv", header, "200000|1|2", "200000|1|2", "30000||", "250000|3|4")
    assert values(read_fixations(path)) == [[1, 2, 200], [3, 4, 250]]


def test_usual_names_beside_a_trackers(write):
    path = write(
        "f.csv", "subject,trial,Fixation point X,Fixation point Y,duration", "a,1,1,2,3", "a,2,4,5,6"
    )
    assert values(read_fixations(path), "subject", "trial", "duration") == [["a", 0, 3], ["a", 1, 6]]


def test_studio_3(write):
    path = write(
        "export.tsv",
        "ParticipantName|RecordingName|MediaName|FixationIndex|GazeEventType|GazeEventDuration|"
        "FixationPointX (MCSpx)|FixationPointY (MCSpx)|",
        "a|Rec 1|m.jpg|1|Fixation|200|10|20|",
        "b|Rec 2|m.jpg|1|Fixation|150|30|40|",
        "a|Rec 1|m.jpg|1|Fixation|200|10|20|",
        "a|Rec 1|m.jpg||Saccade|20|||",
        "a|Rec 1|m.jpg|2|Fixation|90|||",
        "a|Rec 1|m.jpg|2|Fixation|90|||",
    )
    table = read_fixations(path)
    assert values(table, "subject", "x", "y", "duration") == [["a", 10, 20, 200], ["b", 30, 40, 150]]
    assert table.attrs["notes"] == ["Left out 1 fixation with no position."]


def test_data_viewer_in_utf_16(write):
    path = write(
        "report.xls",
        "RECORDING_SESSION_LABEL|TRIAL_INDEX|EYE_USED|CURRENT_FIX_INDEX|CURRENT_FIX_X|CURRENT_FIX_Y|"
        "CURRENT_FIX_DURATION|image",
        "s1|1|LEFT|2|3,5|4,5|100|a",
        "s1|1|LEFT|1|1,5|2,5|.|a",
        "s1|1|RIGHT|1|9,5|9,5|100|a",
        "s1|2|RIGHT|1|.|.|.|a",
        "s1|2|RIGHT|2|5,5|6,5|100|a",
        encoding="utf-16",
    )
    assert values(read_fixations(path), "stimulus", "trial", "x") == [
        ["a", 0, 1.5],
        ["a", 0, 3.5],
        ["a", 1, 5.5],
    ]


def test_asc(write):
    path = write("p1.asc", *ASC)
    table = read_fixations(path, keep=["mood"])
    assert values(table, "stimulus", "trial", "x", "y", "duration", "mood") == [
        ["happy face.png", 0, 10, 20, 98, "very happy"],
        ["sad.png", 1, 30, 40, 96, "sad"],
    ]
    assert read_fixations(path, eye="R")["x"].tolist() == [11, 30]
    assert read_fixations(path, columns={"stimulus": "mood"})["stimulus"].tolist() == ["very happy", "sad"]
    assert read_fixations(write("p2.asc", ASC[2], *ASC[4:9], *ASC[11:14]))["trial"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (ASC[:7], "row 3: this recording has no END"),
        ((*ASC[:5], "EFIX L   4|100|98| 1"), "row 6: this fixation is cut off"),
        ((*ASC[:5], "EFIX L 4|100|98| x| 2| 3", "END|9"), "row 6: 'x' in column 'EFIX x' is not a number"),
    ],
)
def test_damaged_asc(write, lines, message):
    with pytest.raises(InputError, match=message):
        read_fixations(write("p1.asc", *lines))


def test_begaze(write):
    events = write(
        "events.txt",
        "[BeGaze]",
        "Subject:|007",
        "Table Header for Fixations:",
        "Event Type|Trial|Number|Start|End|Duration|Location X|Location Y",
        "Table Header for Saccades:",
        "Event Type|Trial|Number|Start|End|Duration|Start Loc.X|Start Loc.Y|End Loc.X|End Loc.Y",
        "Fixation R|1|1|0|250000|250000|1.5|2.5",
        "Saccade R|1|1|0|9|9|1.0|2.0|3.0|4.0",
        "Blink R|1|1|0|9|9",
        "Fixation R|2|1|0|120500|120500|3.5|4.5",
    )
    assert values(read_fixations(events), "subject", "trial", "x", "duration") == [
        ["007", 0, 1.5, 250],
        ["007", 1, 3.5, 120.5],
    ]
    statistics = write(
        "statistics.txt",
        "Trial|Stimulus|Participant|Category|Eye L/R|Event Duration [ms]|"
        "Fixation Position X [px]|Fixation Position Y [px]",
        "Trial001|a.jpg|P1|Fixation|Right|200|9|9",
        "Trial001|a.jpg|P1|Saccade|Left|20|-|-",
        "Trial001|a.jpg|P1|Fixation|Left|210|1|2",
    )
    assert values(read_fixations(statistics)) == [[1, 2, 210]]


def test_gazepoint(write):
    rows = ["0,a,0.1,0.2,0.1,1,1", "0,a,0.25,0.5,0.25,1,1", "0,a,0.9,0.9,0.3,1,0", "0,a,0.5,1.0,0.5,2,1"]
    path = write(
        "g.csv", "MEDIA_ID,MEDIA_NAME,FPOGX,FPOGY,FPOGD,FPOGID,FPOGV", *rows, "1,b,0.5,0.5,0.125,1,1"
    )
    assert values(read_fixations(path, screen=[800, 600])) == [
        [200, 300, 250],
        [400, 600, 500],
        [400, 300, 125],
    ]


def test_pupil_cloud(write):
    path = write(
        "fixations.csv",
        "section id,recording id,fixation id,duration [ms],fixation detected on surface,"
        "fixation x [normalized],fixation y [normalized]",
        "s,r1,1,200,True,0.25,0.125",
        "s,r1,2,300,False,1.5,0.5",
        "s,r1,3,100,true,0.5,0.5",
        "t,r2,1,400,TRUE,0.5,0.75",
    )
    table = read_fixations(path)
    assert values(table, "subject", "trial", "y") == [["r1", 0, 0.125], ["r1", 0, 0.5], ["r2", 1, 0.75]]
    assert table.attrs["notes"] == ["Left out 1 fixation on no stimulus."]


def test_pupil_core(write, tmp_path):
    for subject in ("P1", "P2"):
        header = "id,start_timestamp,duration,norm_pos_x,norm_pos_y"
        write(f"{subject}/exports/fixations.csv", header, "0,5.5,210.5,0.25,0.125")
        write(f"{subject}/exports/gaze_positions.csv", "gaze_timestamp,norm_pos_x,norm_pos_y", "5.5,0.1,0.1")
    table = read_fixations(tmp_path, screen=[800, 400])
    assert values(table, "subject", "x", "y", "duration") == [
        ["P1", 200, 350, 210.5],
        ["P2", 200, 350, 210.5],
    ]


def test_fractions_and_pixels_do_not_mix(write, tmp_path):
    write("a.csv", "id,duration,norm_pos_x,norm_pos_y", "0,200,0.25,0.5")
    write("b.csv", "x,y", "300,200")
    with pytest.raises(InputError, match=r"a\.csv has fractions .*b\.csv has pixels"):
        read_fixations(tmp_path)
    assert read_fixations(tmp_path, screen=[800, 600])["x"].tolist() == [200, 300]


def test_a_totals_row_below_an_export_is_no_fixation(write):
    header = "RECORDING_SESSION_LABEL|CURRENT_FIX_X|CURRENT_FIX_Y"
    with pytest.raises(InputError, match="row 4: 'Total' sums up"):
        read_fixations(write("report.txt", header, "p1|1|2", "p1|3|4", "Total|4|6"))
