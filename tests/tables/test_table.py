"""read_table on files as people save them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xmodes.errors import InputError
from xmodes.tables import column, delimited, files, labels, numbers, read_table

CLEAN = "id,sex,age,dose\n007,Mädchen,31,1.5\n7,boy,,1200.25\n08,boy,45,-0.125\n"
EXPECTED = pd.DataFrame(
    {
        "id": ["007", "7", "08"],
        "sex": ["Mädchen", "boy", "boy"],
        "age": [31, np.nan, 45],
        "dose": [1.5, 1200.25, -0.125],
    }
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1\u00a0200"),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "title": "Pilot study, wave 2\n\n" + CLEAN,
    "padded title": "Pilot study,,,\n,,,\n" + CLEAN,
    "comments": "# by lab 4\n" + CLEAN + "# end\n",
    "groups above the names": "Who,,What,\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n7", "\n\n  \n,,,\n7") + ",,,\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("5\n", "5,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "quoted after spaces": "".join('"' + '", "'.join(row.split(",")) + '"\n' for row in CLEAN.splitlines()),
    "one cell quoted after a space": CLEAN.replace(",Mädchen", ', "Mädchen"'),
    "NA": CLEAN.replace(",,", ",NA,"),
    "period": CLEAN.replace(",,", ",.,"),
    "typographic minus": CLEAN.replace("-", "−"),
    "separate accent": CLEAN.replace("ä", "a\u0308"),
    "pandas index": EXPECTED.to_csv(),
    "R row names": "id\tsex\tage\tdose\n" + EXPECTED.to_csv(sep="\t", header=False),
}


@pytest.fixture(params=["short", "long"])
def save(request, tmp_path, monkeypatch):
    """Save a file, to be read both as a short one and, by Arrow, as a long one."""
    if request.param == "long":
        opening = delimited.TextSheet._opening_lines
        monkeypatch.setattr(delimited.TextSheet, "_opening_lines", lambda self: (opening(self)[0], False))

    def save(content, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


def assert_expected(path):
    pd.testing.assert_frame_equal(read_table(path, text=["ID"]).reset_index(drop=True), EXPECTED)


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving_give_one_table(save, way):
    assert_expected(save(SAVED[way]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(save, encoding):
    assert_expected(save(GERMAN, encoding))


def test_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "table.xlsx") as book:
        pd.DataFrame({"Read me": ["Doses in mg"]}).to_excel(book, sheet_name="Notes", index=False)
        EXPECTED.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        book.sheets["Data"]["B1"] = "Pilot study"
    assert_expected(path)
    assert read_table(path).index.tolist() == [4, 5, 6]


def test_rows_on_two_sheets_are_not_half_read(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "table.xlsx") as book:
        for name in ("ASD", "TD"):
            EXPECTED.to_excel(book, sheet_name=name, index=False)
    with pytest.raises(InputError, match="sheets 'ASD' and 'TD'"):
        read_table(path)


def test_parquet(tmp_path):
    EXPECTED.set_axis([9, 4, 5]).to_parquet(path := tmp_path / "table.parquet")
    assert_expected(path)


def test_index_is_the_row_in_the_file(save):
    table = read_table(save('Title\n\na,b,c\n1,2,"x\ny"\n\n3,4\n5,6,z\n'))
    assert table.index.tolist() == [4, 6, 7]
    assert table["c"].isna().tolist() == [False, True, False]


def test_header_of_wavelengths(save):
    table = read_table(save("Spectra\nfat,900,902\n1.5,2.5,3.5\n4.5,5.5,6.5\n"))
    assert (table.columns.tolist(), len(table)) == (["fat", "900", "902"], 2)


def test_two_columns_below_two_columns_of_details(save):
    table = read_table(save("Exported by,lab\n\nfile,age\na.png,3\nb.png,4\n"), text=["file"])
    assert table["age"].tolist() == [3, 4]


def test_initials_are_ids(save):
    table = read_table(save("who,group\nNA,NA\nJB,None\n"), text=["group"], ids=["who"])
    assert table["who"].tolist() == ["NA", "JB"]
    assert table["group"].isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("a,b\n1.234,1\n736,2\n", [1.234, 736]),
        ("a;b\n1,234;1\n736;2\n", [1.234, 736]),
        ("a;b\n1.234;1\n2.345;2\n", [1.234, 2.345]),
        ("a;b\n1.234;0,5\n736;2\n", [1234, 736]),
        ('a,b\n"1,234",0.5\n736,2\n', [1234, 736]),
        ("a\tb\n1,234\t0.5\n0,5\t2\n", [1.234, 0.5]),
    ],
)
def test_three_digits_after_a_mark_follow_the_table(save, content, values):
    assert read_table(save(content))["a"].tolist() == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        (",,\n,,\n", "is empty"),
        ("a,b\n", "no rows"),
        (bytes(range(256)) * 4, "is not text"),
        ("a,b,c\n1,2,3\n4,5", "row 3: the file stops after 2 of 3 cells"),
        ("a,b,\n1,22,\n3,44,\n5,6", "row 4: the file stops after 2 of 3 cells"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "row 3: the table has 3 columns and this row 2"),
        ("a,b\n1,2\n3,4\n5,6,5\n", "row 4: the table has 2 columns and this row 3"),
        ("a,b\n1,2,5\n3,4,5\n", "row 2: the table has 2 columns and this row 3"),
        ('a,b\n1,x\n2,"y\n3,z\n', "row 3: a quoted cell does not end"),
        ("a,a\n1,2\n", "two columns are named 'a'"),
        ("id,a\nx,1\ny,2\nTotal,3\n", "row 4: 'Total' sums up"),
        ("a,b\n1,2\nabc,3\n", "row 3: 'abc' in column 'a' is not a number"),
        ("a,b\nkg,cm\n1,2\n3,4\n", "row 2: 'kg' in column 'a' is not a number"),
        ("a,b\n1,2\n1e999,3\n", "row 3: 'inf' in column 'a' is infinite"),
        ("a\tb\n736\t1\n1,467\t2\n", "row 3: '1,467' .* thousands separator"),
        ("a;b\n736;1\n1.467;2\n", "row 3: '1.467' .* thousands separator"),
    ],
)
def test_bad_files_get_one_line(save, content, message):
    path = save(content)
    with pytest.raises(InputError, match=message) as caught:
        numbers(read_table(path), "a", path)
    assert str(path) in str(caught.value) and "\n" not in str(caught.value)


@pytest.mark.parametrize(("suffix", "write"), [("xlsx", "to_excel"), ("parquet", "to_parquet")])
def test_truncated_binary_formats(tmp_path, suffix, write):
    getattr(EXPECTED, write)(path := tmp_path / f"table.{suffix}")
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="cut off"):
        read_table(path)


def test_limits(tmp_path, monkeypatch):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(files.MOST_TABLE_BYTES + 10**6)
    with pytest.raises(InputError, match="2,001 MB, over the limit of 2,000 MB"):
        read_table(path)
    path.write_text(CLEAN, "utf-8")
    monkeypatch.setattr(delimited, "MOST_COLUMNS", 3)
    with pytest.raises(InputError, match="more than 3 columns"):
        read_table(path)


def test_wide_floats_are_exact(tmp_path):
    values = np.random.default_rng(0).normal(size=(12, 2_500))
    frame = pd.DataFrame(values).add_prefix("left node ")
    frame.to_csv(path := tmp_path / "wide.csv", index=False, sep=";", decimal=",")
    assert np.array_equal(read_table(path), values)


@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_infinity=False), st.text('ab ,;\t"\né', max_size=5), st.integers(-999, 9999)
        ),
        min_size=1,
        max_size=8,
    ),
    copies=st.sampled_from([3, 120]),
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]),
)
def test_what_pandas_writes_comes_back(tmp_path_factory, rows, copies, marks):
    frame = pd.DataFrame([(0.5, "", 1), *rows] * copies, columns=["value", "note", "count"])
    frame["note"] = "x" + frame["note"] + "x"
    path = tmp_path_factory.getbasetemp() / "written.csv"
    frame.to_csv(path, sep=marks[0], decimal=marks[1], index=False)
    pd.testing.assert_frame_equal(read_table(path).reset_index(drop=True), frame, check_exact=True)


def test_columns_and_labels_in_any_spelling():
    assert column(pd.DataFrame(columns=["Temp C"]), "temp_c", "t.csv") == "Temp C"
    with pytest.raises(InputError, match="Did you mean 'dose'"):
        column(EXPECTED, "does", "t.csv")
    spelled = labels(pd.Series(["asd", "ASD", "ASD ", "TD", None, "ASD", "td."]))
    assert spelled.fillna("").tolist() == ["ASD", "ASD", "ASD", "TD", "", "ASD", "TD"]


@pytest.mark.parametrize("name", ["als", "ms_visits", "ais"])
def test_real_tables_agree_with_python(real_data, name):
    path = real_data / "tables" / f"{name}.csv"
    ours, cells = read_table(path), pd.read_csv(path, dtype=object)
    measured = ours.select_dtypes("number")
    assert ours.shape == cells.shape and measured.shape[1] >= cells.shape[1] - 3
    assert np.array_equal(measured, cells[measured.columns].to_numpy().astype(float), equal_nan=True)
