import numpy as np
import pandas as pd
import pytest

from xmodes.errors import InputError
from xmodes.regression.sources.landmarks import read_points
from xmodes.regression.task import predict


def move_to_table(folder):
    rows = {}
    for path in folder.glob("*.pts"):
        rows[f"{path.stem}.png"] = read_points(path).ravel()
        path.unlink()
    table = pd.DataFrame(rows, index=[f"{axis}{i}" for i in range(9) for axis in "xy"]).T.rename_axis("file")
    table.to_csv(folder / "marks.csv")
    return table


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.pts", "version: 1\nn_points:  2\n{\n1.5 2\n3 4e1\n}\n"),
        ("a.PTS", "\ufeffversion: 1\r\nn_points: 2\r\n{\r\n\r\n1.5\t2 \r\n3 40\r\n}"),
        ("a.tem", "2\n1.5\t2\n3\t40\n1\n0\n2\n0 1 \n"),
    ],
)
def test_files_of_points_are_read(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_points(tmp_path / name).tolist() == [[1.5, 2], [3, 40]]


@pytest.mark.parametrize("text", ["", "3\n1 2\n3 4\n1\n0\n", "2\n1,5 2\n3 4\n"])
def test_a_broken_file_of_points_is_named(tmp_path, text):
    (tmp_path / "a.tem").write_text(text)
    with pytest.raises(InputError, match=r"a\.tem cannot be read"):
        read_points(tmp_path / "a.tem")


def test_a_table_of_landmarks_serves_as_the_files_do_and_a_lattice_stands_in(run, faces, tmp_path):
    beside = run(**faces)
    table = move_to_table(tmp_path)
    assert run(**faces, landmarks=tmp_path / "marks.csv").metrics == beside.metrics
    assert run(**faces, lattice=4).metrics["n_covariates"] == 16

    new = table.reset_index().assign(file=lambda t: [str(tmp_path / name) for name in t.file])
    assert np.ptp(beside.model.predict(new).prediction) > 20
    with pytest.raises(InputError, match="no landmarks for"):
        beside.model.predict(new[["file"]])


def test_new_faces_never_borrow_the_landmarks_of_training_faces_of_the_same_name(run, faces, tmp_path):
    move_to_table(tmp_path)
    model, new = run(**faces, landmarks=tmp_path / "marks.csv").model, tmp_path / "new"
    new.mkdir()
    (new / "s0.png").write_bytes((tmp_path / "s1.png").read_bytes())
    (new / "new.csv").write_text("file\ns0.png\n")
    with pytest.raises(InputError, match=r"no landmarks for 's0\.png'"):
        predict(model, {"name": "faces", "path": new / "new.csv", "landmarks": tmp_path / "marks.csv"})


def test_a_face_with_another_number_of_landmarks_is_named(run, faces, tmp_path):
    (tmp_path / "s2.pts").write_text("n_points: 2\n{\n1 2\n30 40\n}")
    with pytest.raises(InputError, match=r"s2\.png is marked with 2 landmarks"):
        run(**faces)
