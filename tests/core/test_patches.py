import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xmodes.core.patches import estimate_covariances, fit_pixel_lines, patch_appearance

sizes = {"height": st.integers(5, 13), "width": st.integers(5, 21), "patch": st.integers(2, 5)}
kinds = st.sampled_from([np.uint8, np.float32])


def channels(frames):
    return np.concatenate([frames, frames @ np.array([[0.299], [0.587], [0.114]])], axis=-1)


def patches(planes, patch):
    """Each whole patch's pixels, shape (pixels, planes)."""
    return [
        planes[y : y + patch, x : x + patch].reshape(patch**2, -1)
        for y in range(0, planes.shape[0] - patch + 1, patch)
        for x in range(0, planes.shape[1] - patch + 1, patch)
    ]


def triangles(planes, patch):
    return [np.cov(pixels.T)[np.triu_indices(pixels.shape[1])] for pixels in patches(planes, patch)]


@given(**sizes, kind=kinds)
def test_appearance_matches_numpy(height, width, patch, kind):
    frames = np.random.default_rng(0).uniform(0, 255, (2, height, width, 3)).astype(kind)
    covariances, colours = patch_appearance(frames, patch)
    grey = channels(frames)[1, :, :, 3]
    np.testing.assert_allclose(covariances[1], triangles(np.dstack([grey, *np.gradient(grey)[::-1]]), patch))
    np.testing.assert_allclose(colours[1], np.mean(patches(frames[1].astype(float), patch), axis=1))


@given(**sizes, kind=kinds)
def test_pixel_lines_and_their_covariances_match_numpy(height, width, patch, kind):
    rng = np.random.default_rng(1)
    frames, targets = rng.uniform(0, 255, (7, height, width, 3)).astype(kind), rng.normal(5, 2, (7, 2))
    z = channels(frames)
    lines = np.array([np.polyfit(pixel, targets[:, 1], 1) for pixel in z.reshape(7, -1).T])
    estimates = (lines[:, 0] * z[4].ravel() + lines[:, 1]).reshape(height, width, 4)
    found = estimate_covariances(frames, *fit_pixel_lines([frames[:3], frames[3:]], targets), patch)
    np.testing.assert_allclose(found[4, 1], triangles(estimates, patch), atol=1e-9)


def test_a_pixel_that_never_changes_has_no_slope():
    slopes, _ = fit_pixel_lines([np.full((9, 4, 4, 3), 201, dtype=np.uint8)], np.arange(9.0)[:, None] / 7)
    assert not slopes.any()


def test_mismatched_shapes_are_refused():
    frames, targets = np.zeros((3, 6, 6, 3)), np.zeros((3, 1))
    with pytest.raises(ValueError, match="size"):
        estimate_covariances(frames[:, :5], *fit_pixel_lines([frames], targets), 2)
    with pytest.raises(ValueError, match="one row"):
        fit_pixel_lines([frames, frames], targets)
    with pytest.raises(ValueError, match="from 2 to 6"):
        patch_appearance(frames, 7)
