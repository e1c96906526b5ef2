import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from xmodes.core import limit_threads, mean_shift_step, seek_modes, seek_ratio_modes, signed_kde

SEEDS = st.integers(0, 10**6)


def cloud(seed, n=400, d=2):
    rng = np.random.default_rng(seed)
    signs = rng.choice([-1.0, 1.0], n)
    return rng.normal(size=(n, d)) + 0.5 * signs[:, None], signs * rng.uniform(0.1, 2, n)


def terms(points, weights, queries, bandwidth):
    return norm.pdf(queries[:, None] - points, scale=bandwidth).prod(axis=2) * weights


@given(SEEDS, st.integers(1, 1200), st.integers(1, 7), st.floats(0.1, 3), st.sampled_from([0, 1e6]))
def test_the_exact_density_is_the_direct_sum(seed, n, d, bandwidth, offset):
    points, weights = cloud(seed, n, d)
    points, queries = points + offset, points[:30] * 1.1 + offset
    direct = terms(points, weights, queries, bandwidth)
    found = signed_kde(points, weights, queries, bandwidth, exact=True)
    np.testing.assert_allclose(
        found, direct.sum(axis=1), rtol=0, atol=1e-10 * np.abs(direct).sum(axis=1).max()
    )


@given(SEEDS, st.integers(1, 1500), st.sampled_from([1e-6, 0.01, 0.1, 0.5, 3]), st.sampled_from([0, 40, 1e9]))
def test_the_binned_density_is_near_it_despite_strays_and_tiny_bandwidths(seed, n, bandwidth, stray):
    points, weights = cloud(seed, n)
    points[0] += stray
    queries = np.vstack([points[:100], points[:100] + bandwidth])
    direct = terms(points, weights, queries, bandwidth).sum(axis=1)
    assert (
        np.abs(signed_kde(points, weights, queries, bandwidth) - direct).max() <= 1e-3 * np.abs(direct).max()
    )


@given(SEEDS, st.sampled_from([(2, False), (2, True), (1, True), (4, True)]), st.floats(0.15, 1))
def test_the_quality_never_falls_along_a_path_nor_changes_sign(seed, path, bandwidth):
    (d, exact), seeds = path, cloud(seed + 1, 40, path[0])[0]
    points, weights = cloud(seed, d=d)
    before = signed_kde(points, weights, seeds, bandwidth, exact)
    for _ in range(8):
        moved = mean_shift_step(points, weights, seeds, bandwidth, exact)
        after = signed_kde(points, weights, moved, bandwidth, exact)
        assert (np.sign(before) * after >= np.abs(before) * (1 - 1e-9)).all()
        assert np.linalg.norm(moved - seeds, axis=1).max() <= bandwidth * (1 + 1e-9)
        seeds, before = moved, after


def test_a_short_step_is_the_weighted_mean_of_equation_16():
    points, weights = cloud(0)
    weights, seeds = np.abs(weights), points[:20] / 3
    kernel = terms(points, weights, seeds, 1.0)
    expected = kernel @ points / kernel.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(mean_shift_step(points, weights, seeds, 1.0, exact=True), expected, atol=1e-10)
    np.testing.assert_allclose(mean_shift_step(points, weights, seeds, 1.0), expected, atol=1e-3)


@pytest.mark.parametrize("exact", [False, True])
def test_seeds_reach_a_peak_and_a_trough_and_stay_put_in_a_void(exact):
    points, seeds = np.array([[0.0, 0], [10, 0]]), np.array([[1.0, 1], [9, -1], [500, 500]])
    found = seek_modes(points, [1, -1], seeds, 1.0, exact=exact)
    np.testing.assert_allclose(found, [*points, [500, 500]], atol=1e-2)


def test_threads_change_no_bit():
    points, weights = cloud(0, 6000, 3)
    results = []
    for count in (1, 3):
        with limit_threads(count):
            results.append(
                [signed_kde(points, weights, points, 0.4), seek_modes(points, weights, points[:90], 0.4)]
            )
    assert all(map(np.array_equal, *results))


def test_ratio_modes_leave_the_common_peak_for_the_classes_own():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.normal(size=(4000, 2)), rng.normal([1.5, 0], 0.2, (300, 2))])
    weights = np.where(np.arange(len(points)) < 2000, -1.0, 1.0)
    found = seek_ratio_modes(points, weights, [[1.1, 0.2], [1.3, -0.3]], radius=0.5)
    assert np.linalg.norm(found - [1.5, 0], axis=1).max() < 0.35


@pytest.mark.parametrize(
    "change",
    [{"bandwidth": 0}, {"weights": [1]}, {"queries": [[1, 2, 3]]}, {"points": [[0, 0], [np.inf, 0]]}],
)
def test_bad_arguments_are_refused(change):
    with pytest.raises(ValueError, match=f"{next(iter(change))} must"):
        signed_kde(**{"points": np.eye(2), "weights": [1, -1], "queries": np.eye(2), "bandwidth": 1} | change)
