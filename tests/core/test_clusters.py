import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans

from xmodes.core import kmeans, merge_within, nearest_centre


@given(st.integers(0, 10**6), st.integers(0, 600), st.integers(1, 5))
def test_the_nearest_centre_is_the_nearest(seed, n, d):
    rng = np.random.default_rng(seed)
    points, centres = rng.normal(size=(n, d)), rng.normal(size=(9, d))
    np.testing.assert_array_equal(nearest_centre(points, centres), cdist(points, centres).argmin(axis=1))


def test_kmeans_is_as_tight_as_scikit_learns():
    rng = np.random.default_rng(0)
    points, weights = rng.standard_t(5, size=(3000, 2)), rng.uniform(0, 2, 3000)
    cost = weights @ cdist(points, kmeans(points, weights, 30, rng), "sqeuclidean").min(axis=1)
    assert cost < 1.05 * KMeans(30, random_state=0).fit(points, sample_weight=weights).inertia_


def test_kmeans_gives_no_more_centres_than_there_are_places():
    points = np.repeat([[0.0, 0], [1, 1]], [3, 7], axis=0)
    np.testing.assert_allclose(kmeans(points, np.ones(10), 5, np.random.default_rng(0)), [[1, 1], [0, 0]])


def test_a_straggler_joins_the_crowd_near_it():
    places, sizes = merge_within([[0.4, 0], [5, 5], [0, 0], [0.01, 0]], 0.5)
    assert places.tolist() == [[0, 0], [5, 5]]
    assert sizes.tolist() == [3, 1]


@given(st.integers(0, 10**6), st.integers(1, 300))
def test_merged_places_lie_apart_and_stand_for_every_point(seed, n):
    places, sizes = merge_within(np.random.default_rng(seed).normal(size=(n, 2)), 0.5)
    assert (pdist(places) > 0.5).all()
    assert sizes.sum() == n
