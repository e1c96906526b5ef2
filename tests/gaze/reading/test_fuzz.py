"""Damaged files give sound fixations or one line, never a crash."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xmodes import InputError, read_fixations
from xmodes.tables import read_table

PLAIN = b'subject,group,stimulus,trial,x,y,duration\na,ASD,"s, 1",1,1.5,2,100\nb,TD,s,1,3,4.25,200\n'
SEEDS = {
    "plain": PLAIN,
    "long": PLAIN + b"c,TD,s,2,5,6,300\n" * 100,
    "tobii": b"Subject: P1\n\nFixationIndex\tStimuliName\tFixationDuration\tMappedFixationPointX\t"
    b"MappedFixationPointY\t\n1\tNo media\t90\t1\t2\t\n2\ta\t80\t3,5\t4\t\n2\ta\t80\t3,5\t4\t\n",
    "smi": b"Event Type,Trial,Duration,Location X,Location Y\nBlink L,1,9\nFixation L,1,9000,1.5,2\n",
    "asc": b"** CONVERTED FROM\nMSG 1 TRIALID 1\nSTART 1 LEFT\nMSG 2 !V IMGLOAD FILL a.png\n"
    b"EFIX L 1 9 8 1.5 2.5 7\nEND 9\nMSG 9 !V TRIAL_VAR image b\n",
}
PIECES = [
    b"",
    b",",
    b";",
    b"\t",
    b" ",
    b"\n",
    b"\r",
    b'"',
    b".",
    b"-",
    b"e",
    b"9e999",
    b"NA",
    b"#",
    b"\0",
    b"\xe9",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 9999), st.sampled_from([0, 1, 4, 30, 9999]), st.sampled_from(PIECES)),
    min_size=1,
    max_size=4,
)


def outcome(read, path):
    try:
        return read(path)
    except InputError as error:
        assert str(path) in str(error) and "\n" not in str(error)
        return None


@pytest.mark.parametrize("seed", SEEDS)
@given(edits=EDITS)
def test_damaged_files(tmp_path_factory, seed, edits):
    content = SEEDS[seed]
    for position, length, piece in edits:
        at = position % (len(content) + 1)
        content = content[:at] + piece + content[at + length :]
    (path := tmp_path_factory.getbasetemp() / "damaged.txt").write_bytes(content)
    if (table := outcome(read_table, path)) is not None:
        assert table.index.is_unique and table.columns.is_unique
    if (table := outcome(read_fixations, path)) is not None:
        assert len(table) and np.isfinite(table[["x", "y"]]).all(axis=None)
        assert table[["subject", "stimulus"]].notna().all(axis=None)
        assert table["trial"].is_monotonic_increasing


@given(pattern=st.lists(st.sampled_from([*"*?[]{}/,!-a\\", "**", "{subject}", ".csv"]), max_size=6))
def test_any_pattern(tmp_path_factory, pattern):
    (folder := tmp_path_factory.getbasetemp() / "patterns").mkdir(exist_ok=True)
    (folder / "a.csv").write_bytes(PLAIN)
    try:
        assert len(read_fixations(f"{folder}/{''.join(pattern)}", columns={"group": "trial"})) == 2
    except InputError as error:
        assert "\n" not in str(error)
