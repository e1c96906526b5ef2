import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import label

from xmodes.core import region_masses


def masses(picture, threshold):
    found = np.zeros(picture.shape)
    for sign in (1, -1):
        labels = label(sign * picture > threshold)[0]
        found += np.bincount(labels.ravel(), np.abs(picture).ravel() - threshold)[labels] * (labels > 0)
    return found


@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 12), st.sampled_from([0.0, 0.5, 9.0]))
def test_masses_agree_with_scipys_labels(seed, height, width, threshold):
    pictures = np.random.default_rng(seed).normal(size=(4, height, width)).astype(np.float32)
    largest, first = region_masses(pictures, threshold)
    np.testing.assert_allclose(largest, [masses(one, threshold).max() for one in pictures], rtol=1e-5)
    np.testing.assert_allclose(first, masses(pictures[0], threshold), rtol=1e-5)
