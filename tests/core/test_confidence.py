import numpy as np
import pytest
from scipy.stats import norm

from xmodes.core import conditional_density, limit_threads


def direct_sum(u, slopes, noise, weights):
    votes = np.where(np.isnan(u), 0, weights) * (1 - np.eye(len(u)))
    densities = norm.pdf(u[:, None], slopes[:, None] * np.nan_to_num(u / slopes), np.sqrt(noise)[:, None])
    return (votes * densities).sum(axis=1) / votes.sum(axis=1)


def simulate(p, strongest, n=3):
    rng = np.random.default_rng(p)
    slopes = rng.uniform(0.01, strongest, p) * rng.choice([-1, 1], p)
    noise = 1 - slopes**2
    u = rng.normal(size=(n, 1)) * slopes + np.sqrt(noise) * rng.normal(size=(n, p))
    u[1, : p // 5], u[2, 1::4] = 5, np.nan
    return u, slopes, noise, slopes**2 / noise


@pytest.mark.parametrize("strongest", [0.3, 0.9, 0.999])
@pytest.mark.parametrize(("p", "tolerance"), [(3, 1e-12), (96, 1e-12), (97, 0.05), (700, 0.05)])
def test_density_equals_the_direct_sum(p, tolerance, strongest):
    u, *model = simulate(p, strongest)
    for row, found in zip(u, conditional_density(u, *model), strict=True):
        expected = direct_sum(row, *model)
        np.testing.assert_allclose(
            found, expected, rtol=tolerance, atol=tolerance / 10 * np.nanmedian(expected)
        )
        assert np.nansum(np.abs(found - expected)) < 0.001 * np.nansum(expected)


@pytest.mark.parametrize("p", [5, 200])
def test_a_dominant_covariate_does_not_vouch_for_itself(p):
    u, slopes, noise, weights = simulate(p, 0.5)
    weights[0] = 1e8
    found = conditional_density(u, slopes, noise, weights)[0, 0]
    assert found == pytest.approx(direct_sum(u[0], slopes, noise, weights)[0], rel=0.01)


def test_equal_guesses_give_the_normal_density():
    found = conditional_density(np.ones((1, 100)), np.full(100, 0.5), np.full(100, 4), 1)
    np.testing.assert_allclose(found, norm.pdf(0, scale=2))


def test_without_another_guess_there_is_no_density():
    found = conditional_density([[1, 1], [np.nan, np.nan]], [0.5, 0], [1, 1], 1)
    np.testing.assert_allclose(found, [[np.nan, norm.pdf(1)], [np.nan, np.nan]])


def test_threads_change_nothing():
    arguments = simulate(3000, 0.9, n=50)
    with limit_threads(1):
        alone = conditional_density(*arguments)
    with limit_threads(3):
        np.testing.assert_array_equal(conditional_density(*arguments), alone)


@pytest.mark.parametrize(("slopes", "noise"), [([1], [1, 1]), ([1, 1], [1, 0]), ([1, np.nan], [1, 1])])
def test_a_bad_model_is_refused(slopes, noise):
    with pytest.raises(ValueError, match="noise"):
        conditional_density([[1, 2]], slopes, noise, 1)
