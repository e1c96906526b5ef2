import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import nan_euclidean_distances

from xmodes.core import kernel_means, weighted_distances


def equation_6(A, B, w_a, w_b, noise=0.0):
    gaps = A[:, None] - B
    weights = w_a[:, None] * w_b * ~np.isnan(gaps)
    with np.errstate(invalid="ignore"):
        return (weights * (np.nan_to_num(gaps) ** 2 - 2 * noise)).sum(axis=2) / weights.sum(axis=2)


@given(
    shape=st.tuples(st.integers(1, 9), st.integers(1, 9), st.integers(1, 20))
    | st.sampled_from([(530, 3, 5), (2, 1030, 4), (4, 5, 600)]),
    missing=st.sampled_from([0, 0.4]),
    noisy=st.booleans(),
    offset=st.sampled_from([0, 1e8]),
)
def test_distances_equal_the_direct_sum(shape, missing, noisy, offset):
    m, n, p = shape
    rng = np.random.default_rng(shape)
    A, B = (np.where(rng.random((k, p)) < missing, np.nan, offset + rng.normal(size=(k, p))) for k in (m, n))
    w_a, w_b, noise = rng.random((m, p)), rng.random((n, p)), rng.random(p) * noisy
    found = weighted_distances(A, B, w_a, w_b, noise if noisy else None)
    np.testing.assert_allclose(found, equation_6(A, B, w_a, w_b, noise), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("alike", [(0, 0), (0, 1), (1, 0), (1, 1)])
@pytest.mark.parametrize("weightless", [0, 0.3, 1])
@pytest.mark.parametrize("shape", [(6, 4, 600), (515, 520, 4)])
def test_shared_weights_and_weightless_columns_change_nothing(shape, weightless, alike):
    *heights, p = shape
    rng = np.random.default_rng(0)
    A, B = (rng.normal(size=(k, p)) for k in heights)
    w_a, w_b = (
        rng.random((1 if shared else k, p)) * (rng.random(p) >= weightless)
        for k, shared in zip(heights, alike, strict=True)
    )
    noise = rng.random(p)
    found = weighted_distances(A, B, w_a, w_b, noise)
    np.testing.assert_allclose(found, equation_6(A, B, w_a, w_b, noise), rtol=1e-9, atol=1e-12)


def test_equal_weights_give_scikit_learns_distances():
    rng = np.random.default_rng(0)
    A = np.where(rng.random((20, 30)) < 0.2, np.nan, rng.normal(size=(20, 30)))
    np.testing.assert_allclose(
        30 * weighted_distances(A, A, 1, 1), nan_euclidean_distances(A) ** 2, atol=1e-10
    )


def test_equation_6_is_unbiased_and_equation_4_is_not():
    rng = np.random.default_rng(0)
    truth, weights, noise = rng.normal(size=(2, 1, 8)), rng.random((2, 1, 8)), rng.uniform(0.5, 2, 8)
    A, B = truth + np.sqrt(noise) * rng.normal(size=(2, 2000, 8))
    clean = weighted_distances(*truth, *weights).item()
    corrected = weighted_distances(A, B, *weights, noise).diagonal()
    assert abs(corrected.mean() - clean) < 3 * corrected.std() / np.sqrt(2000)
    assert corrected.min() < 0
    assert weighted_distances(A, B, *weights).mean() > clean + 1.5


def test_near_rows_stay_exact_beside_far_ones():
    rows = np.array([[0.0, 0], [1, 1], [1e8, 1e8], [1e8 + 1, 1e8 + 1]])
    distances = weighted_distances(rows, rows, 1, 1)
    assert distances[0, 1] == distances[2, 3] == 1
    assert not distances.diagonal().any()


def test_a_value_without_weight_has_no_effect():
    assert weighted_distances([[1, 1e200]], [[3, 0]], [1, 0], 1) == 4
    assert np.isnan(weighted_distances([[1, 2]], [[3, 4]], [1, 0], [0, 1]))


def test_any_layout_and_type_will_do():
    A, weights = np.arange(24).reshape(4, 6), np.arange(1, 25, dtype=np.float32).reshape(6, 4).T[::-1]
    np.testing.assert_allclose(
        weighted_distances(A[::-1], A, weights, weights), equation_6(A[::-1], A, weights, weights)
    )
    assert weighted_distances(A[:0], A, 1, 1).shape == (0, 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"B": np.ones((2, 4))}, "equal width"),
        ({"A": [[1, np.inf, 1]]}, "infinite"),
        ({"w_a": -1}, "w_a must be"),
        ({"w_b": np.nan}, "w_b must be"),
        ({"noise": [1, 2]}, "noise has shape"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        weighted_distances(**{"A": np.ones((2, 3)), "B": np.ones((2, 3)), "w_a": 1, "w_b": 1} | change)


def test_kernel_means_are_nadaraya_watson():
    rng = np.random.default_rng(0)
    distances, y, bandwidths = rng.normal(size=(5, 37)), rng.normal(size=37), np.array([0.3, 2])
    distances[:, 3] = np.nan
    kernel = np.nan_to_num(np.exp(-distances[:, None] / (2 * bandwidths[:, None] ** 2)))
    np.testing.assert_allclose(kernel_means(distances, y, bandwidths), kernel @ y / kernel.sum(axis=2))


def test_a_far_query_gets_its_nearest_row_and_an_isolated_one_nan():
    means = kernel_means([[2e9, 1e9], [np.nan, np.inf]], [1, 2], [0.1])
    np.testing.assert_array_equal(means, [[2], [np.nan]])
