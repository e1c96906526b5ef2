import numpy as np
import pytest
from scipy import ndimage
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from xmodes.regression.descriptors import CubeMeans, Face, LandmarkPatches, RegionCovariances

RNG = np.random.default_rng(0)
FRAMES = RNG.integers(200, size=(30, 12, 18, 3), dtype=np.uint8)
TARGETS = RNG.normal(size=(30, 2))


def test_the_papers_frame_descriptor_has_sixteen_features_a_patch():
    assert RegionCovariances(6, means=False).fit_transform(FRAMES, TARGETS[:, 0]).shape == (30, 6 * 16)


def test_correlations_are_those_of_the_papers_covariances():
    plain, scaled = (RegionCovariances(6, correlations=on).summarise(FRAMES)[3, 2] for on in (False, True))
    assert scaled[1] == pytest.approx(plain[1] / np.sqrt(plain[0] * plain[3]), rel=0.01)
    assert scaled[5] == pytest.approx(np.log(plain[5]), rel=0.01)


def test_several_targets_are_described_as_each_alone_whatever_their_units():
    together = RegionCovariances(6).fit_transform(list(FRAMES), 1.8 * TARGETS + 32)
    apart = [RegionCovariances(6).fit_transform(FRAMES, y) for y in TARGETS.T]
    np.testing.assert_allclose(together, np.hstack(apart), atol=1e-8)


def test_a_descriptor_works_in_a_scikit_learn_pipeline():
    y = np.linspace(0, 50, 30)[np.argsort(TARGETS[:, 0])]
    frames = FRAMES // 8 + y.astype(np.uint8)[:, None, None, None]
    assert (
        cross_val_score(make_pipeline(RegionCovariances(6), StandardScaler(), Ridge()), frames, y).min() > 0.5
    )


def test_cube_means_match_numpy():
    volume = RNG.normal(size=(8, 12, 6))
    planes = np.stack([volume, *np.gradient(volume, 2, 2, 4)], axis=-1)
    expected = planes.reshape(2, 4, 3, 4, 3, 2, 4).mean(axis=(1, 3, 5)).reshape(-1, 4)
    np.testing.assert_allclose(CubeMeans(8, np.diag([2, 2, 4, 1])).summarise([volume])[0], expected)


def test_cubes_are_sized_in_millimetres_even_where_they_cut_voxels():
    coarse = RNG.normal(size=(10, 10, 10))
    fine = np.kron(coarse, np.ones((3, 3, 3)))
    means = CubeMeans(10, np.diag([3, 3, 3, 1])).summarise([coarse])[0, :, 0]
    np.testing.assert_allclose(means, CubeMeans(10).summarise([fine])[0, :, 0])


@pytest.mark.parametrize("background", [0, -1000])
def test_the_mask_is_found_from_the_training_volumes(background):
    volume = np.full((12, 12, 12), float(background))
    volume[4:8, 4:12, 4:8] = 5
    descriptor = CubeMeans(4).fit([volume])
    assert descriptor.kept_.tolist() == [13, 16]
    assert descriptor.transform([RNG.normal(size=volume.shape)]).shape == (1, 8)


def test_a_face_is_described_alike_at_any_size_and_place():
    image = 128 + 300 * ndimage.gaussian_filter(RNG.normal(size=(160, 160, 3)), (3, 3, 0))
    points = RNG.uniform(25, 135, (12, 2))
    large = np.pad(np.kron(image, np.ones((2, 2, 1))), ((30, 0), (70, 0), (0, 0)))
    one, other = LandmarkPatches().summarise([Face(image, points), Face(large, 2 * points + (70.5, 30.5))])
    assert (np.abs(one - other).mean(axis=0)[:5] < 0.2 * one.std(axis=0)[:5]).all()


def test_a_landmark_that_is_off_the_image_or_blank_is_missing():
    points = np.array([[5, 5], [17, 11], [18, 5], [5, -1], [np.nan, np.nan]])
    features = LandmarkPatches().summarise([Face(FRAMES[0], points)])[0]
    assert np.isfinite(features[:2]).all()
    assert np.isnan(features[2:]).all()
