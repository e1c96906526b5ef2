"""Small simulated data sets, written as a user's files would be."""

import nibabel
import numpy as np
import pandas as pd
import pytest
from PIL import Image

N = 45


@pytest.fixture
def rows():
    """A table whose target is linear in two of four features."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 4)), columns=list("abcd"))
    return table.assign(y=2 * table.a - table.b + rng.normal(0, 0.3, 60))


def _labels(folder, suffix, y, **columns):
    table = pd.DataFrame({"file": [f"s{i}{suffix}" for i in range(N)], "y": y, "fold": np.arange(N) % 3})
    table.assign(**columns).to_csv(folder / "labels.csv", index=False)
    return [folder / name for name in table.file]


@pytest.fixture
def webcam(tmp_path):
    """Frames of 24×32 pixels, over a year, whose top left patch reddens with y."""
    rng = np.random.default_rng(1)
    dates = pd.date_range("2020-01-01", periods=N, freq="8D")
    y = 10 - 8 * np.cos(np.arange(N) * 2 * np.pi / N) + rng.normal(0, 1, N)
    scenery = rng.uniform(80, 140, (24, 32, 3))
    for path, value in zip(_labels(tmp_path, ".png", y, time=dates), y, strict=True):
        frame = scenery + rng.normal(0, 4, scenery.shape)
        frame[:8, :8, 0] += 4 * value
        Image.fromarray(frame.astype(np.uint8)).save(path)
    return {"data": "webcam", "path": tmp_path / "labels.csv", "target": "y", "patch": 8}


@pytest.fixture
def faces(tmp_path):
    """Images with nine landmarks in .pts files. The skin at the first one darkens with y."""
    rng = np.random.default_rng(2)
    y = rng.uniform(20, 60, N)
    for path, value in zip(_labels(tmp_path, ".png", y), y, strict=True):
        points = np.array([(x, y) for y in (15, 30, 45) for x in (12, 27, 42)]) + rng.integers(4, size=2)
        image = rng.normal(170, 5, (64, 60, 3))
        left, top = points[0] - 6
        image[top : top + 12, left : left + 12] -= 2 * value
        Image.fromarray(image.astype(np.uint8)).save(path)
        lines = "\n".join(f"{x} {y}" for x, y in points)
        path.with_suffix(".pts").write_text(f"version: 1\nn_points: 9\n{{\n{lines}\n}}\n")
    return {"data": "faces", "path": tmp_path / "labels.csv", "target": "y"}


@pytest.fixture
def volumes(tmp_path):
    """A bright box in 2 mm voxels, with x flipped. Patients are dimmer in the cube at (8, 0, -8) mm."""
    rng = np.random.default_rng(3)
    affine = np.array([[-2.0, 0, 0, 19], [0, 2, 0, -19], [0, 0, 2, -19], [0, 0, 0, 1]])
    ill = np.arange(N) % 2
    for path, value in zip(
        _labels(tmp_path, ".nii.gz", np.where(ill, "patient", "control")), ill, strict=True
    ):
        volume = np.zeros((20, 20, 20), dtype=np.float32)
        volume[4:16, 4:16, 4:16] = rng.normal(1, 0.1, (12, 12, 12))
        volume[5:7, 9:11, 5:7] -= 0.8 * value
        nibabel.save(nibabel.Nifti1Image(volume, affine), path)
    return {"data": "volumes", "path": tmp_path / "labels.csv", "target": "y", "cube_mm": 8}


@pytest.fixture(params=["webcam", "faces", "volumes"])
def images(request):
    """Each of the three in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def run():
    """`regress`, on one thread and on the given folds of the sets above, or else on three."""
    from xmodes.regression.task import regress

    def quick(data="table", **options):
        cv = {"n_folds": 3} if data in ("table", "scene") else {"column": "fold"}
        defaults = {"cv": cv, "n_jobs": 1} | (
            {"target": "y", "regressor": "forward"} if data == "table" else {}
        )
        return regress(data, **defaults | options)

    return quick
