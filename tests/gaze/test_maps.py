import numpy as np
import pytest
from scipy import ndimage, stats

from xmodes.gaze import maps

POSITIVE = np.arange(24) < 9


def smooth_maps(seed, bump=0.0):
    roots = 3 + ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(24, 20, 30)), (0, 2, 2))
    roots[POSITIVE, 4:10, 18:26] += bump
    return roots**2


def test_a_region_is_where_students_t_passes():
    densities = smooth_maps(0, bump=0.4)
    p_values = maps.corrected_p_values(densities, POSITIVE, seed=0)
    roots = np.sqrt(densities)
    passes = stats.ttest_ind(roots[POSITIVE], roots[~POSITIVE]).pvalue < maps.FORMING_LEVEL
    np.testing.assert_array_equal(p_values < 1, passes)
    np.testing.assert_allclose(p_values[4:10, 18:26], 1 / 1001)


def test_noise_is_marked_one_time_in_twenty():
    smallest = [maps.corrected_p_values(smooth_maps(seed), POSITIVE, seed, 99).min() for seed in range(400)]
    assert np.mean(np.array(smallest) <= maps.LEVEL) == pytest.approx(0.05, abs=0.025)


def test_maps_that_are_all_alike_mark_nothing():
    assert (maps.corrected_p_values(np.ones((24, 5, 5)), POSITIVE, seed=0) == 1).all()
