import nibabel
import numpy as np
import pandas as pd
import pytest
from PIL import ExifTags, Image

from xmodes.errors import InputError
from xmodes.regression.sources import spool
from xmodes.regression.sources.files import image_shape, read_image
from xmodes.regression.sources.volumes import Volumes, read_volume

GREY = np.random.default_rng(0).integers(256, size=(6, 9), dtype=np.uint8)


def sample(options, index):
    return options["path"].parent / pd.read_csv(options["path"]).file[index]


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("form", ["L", "LA", "P", "RGBA", "16-bit", "turned"])
def test_every_form_of_an_image_reads_the_same(tmp_path, form, suffix):
    path, exif = tmp_path / f"a{suffix}", Image.Exif()
    if form == "16-bit":
        Image.fromarray(GREY.astype(np.uint16) * 257).save(path)
    elif form == "turned":
        exif[ExifTags.Base.Orientation] = 6
        Image.fromarray(np.rot90(GREY)).save(path, exif=exif)
    else:
        Image.fromarray(GREY).convert(form).save(path)
    np.testing.assert_array_equal(read_image(path), np.dstack([GREY] * 3))
    assert image_shape(path) == GREY.shape


@pytest.mark.parametrize("harm", ["missing", "empty", "cut short"])
def test_a_bad_file_is_named(run, images, harm):
    path = sample(images, 5)
    content = path.read_bytes()
    path.unlink()
    if harm != "missing":
        path.write_bytes(content[: len(content) // 2 * (harm != "empty")])
    with pytest.raises(InputError, match=path.name):
        run(**images)


def test_the_odd_frame_is_named_even_if_it_is_the_first(run, webcam):
    Image.new("RGB", (24, 32)).save(sample(webcam, 0))
    with pytest.raises(InputError, match=r"s0.png is 24×32 pixels, but most others are 32×24"):
        run(**webcam)


def test_a_volume_of_another_orientation_is_named(run, volumes):
    path = sample(volumes, 3)
    nibabel.save(nibabel.as_closest_canonical(nibabel.load(path)), path)
    with pytest.raises(InputError, match=r"s3.nii.gz is .* RAS.* most others .* LAS"):
        run(**volumes)


def test_a_given_mask_picks_the_cubes(run, volumes, tmp_path):
    affine, mask = nibabel.load(sample(volumes, 0)).affine, np.zeros((20, 20, 20), dtype=np.uint8)
    mask[4:8, 8:12, 4:12] = 1
    nibabel.save(nibabel.Nifti1Image(mask, affine), tmp_path / "mask.nii")
    weights = run(**volumes, mask=tmp_path / "mask.nii").tables["weights"]
    assert weights.covariate.tolist() == ["x8_y0_z-8", "x8_y0_z0"]
    for bad, message in [(mask[1:], "Resample"), (0 * mask, "No cube")]:
        nibabel.save(nibabel.Nifti1Image(bad, affine), tmp_path / "mask.nii")
        with pytest.raises(InputError, match=message):
            run(**volumes, mask=tmp_path / "mask.nii")


def test_planes_are_drawn_alike_however_a_volume_is_stored(tmp_path):
    voxels = np.random.default_rng(1).normal(size=(8, 12, 6, 1))
    upright = nibabel.Nifti1Image(voxels, np.diag([2.0, 2, 4, 1]))
    views = []
    for name, image in [("a.nii", upright), ("b.nii", upright.as_reoriented([[2, -1], [0, 1], [1, -1]]))]:
        nibabel.save(image, tmp_path / name)
        source, volume = Volumes(cube_mm=8), read_volume(tmp_path / name)
        _, descriptor = source.open_files(None, np.array([tmp_path / name]), None)
        views.append(source.view(volume, descriptor, descriptor.covariate_names(volume).index("x11_y3_z18")))
    for one, other in zip(*views, strict=True):
        np.testing.assert_array_equal(one.image, other.image)
        assert (one.title, one.aspect) == (other.title, other.aspect)
        assert sorted(one.points[one.present].tolist()) == sorted(other.points[other.present].tolist())


@pytest.mark.parametrize("n_slots", [0, 2, 5])
def test_spooled_frames_are_those_in_the_files(webcam, monkeypatch, n_slots):
    monkeypatch.setattr(spool, "MOST_BYTES", n_slots * 24 * 32 * 3)
    paths = np.array([sample(webcam, index) for index in range(4)])
    Image.fromarray(np.full((24, 32), 1000, dtype=np.uint16)).save(paths[1])
    frames = spool.Spool(paths, (24, 32, 3))
    for index in [3, 0, 1, 2] * 2:
        np.testing.assert_array_equal(frames.read(index), read_image(paths[index]))
    assert frames.kept == {0, 2, 3} & set(range(n_slots))
