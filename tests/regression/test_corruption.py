import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xmodes.regression.corruption import corrupt, inside, random_block
from xmodes.regression.descriptors.base import lattice

TRAIN = np.random.default_rng(0).normal(3, 2, (30, 40))
TEST = np.random.default_rng(1).normal(3, 2, (25, 40))


def damage(kind, fraction=0.25, group_size=1):
    return corrupt(kind, TEST, TRAIN, fraction, np.random.default_rng(2), group_size)


@given(st.sampled_from(["missing", "noise", "occlude", "swap"]), st.integers(0, 10), st.sampled_from([1, 4]))
def test_just_the_marked_covariates_change(kind, tenths, group_size):
    rows, damaged = damage(kind, tenths / 10, group_size)
    assert (damaged.sum(axis=1) == 4 * tenths // group_size).all()
    np.testing.assert_array_equal(rows != TEST, np.repeat(damaged, group_size, axis=1))


def test_an_occluder_is_one_run_five_sd_off_with_one_sign():
    rows, damaged = damage("occlude")
    z = ((rows - TRAIN.mean(axis=0)) / TRAIN.std(axis=0))[damaged].reshape(25, 10)
    np.testing.assert_allclose(z, 5 * np.sign(z[:, :1]) * np.ones(10))
    assert set(np.sign(z[:, 0])) == {-1, 1}
    assert all(np.ptp(np.flatnonzero(row)) == 9 for row in damaged)


def test_a_swap_comes_from_one_training_row():
    for row, where in zip(*damage("swap"), strict=True):
        assert (TRAIN[:, where] == row[where]).all(axis=1).any()


def test_a_block_covers_its_share():
    block = random_block((90, 120), 0.2, np.random.default_rng(0))
    covered = np.zeros((90, 120), dtype=bool)
    covered[block] = True
    assert covered.mean() == pytest.approx(0.2, abs=0.005)
    np.testing.assert_array_equal(inside(block, lattice(np.arange(90), np.arange(120))), covered.ravel())
