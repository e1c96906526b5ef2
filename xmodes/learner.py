"""The base class of dictionary learners, and the steps that they share."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from xmodes import core
from xmodes.core.arrays import as_points, as_weights
from xmodes.errors import InputError
from xmodes.options import check_positive, check_whole

RELATIVE_BANDWIDTH = 0.2  # of the points' spread, when none is given
POINTS_A_WORD = 200  # k-means gains nothing from more
POINTS_UNBINNED = 1000  # in a density that has to be summed point by point


def spread(points: np.ndarray) -> float:
    """Return a standard deviation that ignores stray points: IQR / 1.349, averaged over the axes."""
    low, high = np.percentile(points[:: len(points) // 10_000 + 1], [25, 75], axis=0)
    return float((high - low).mean() / 1.349 or points.std(axis=0).mean() or 1.0)


class DictionaryLearner(BaseEstimator):
    """Learn words, which are places, from the points of two classes. A subclass writes `find_words`.

    Parameters
    ----------
    n_words : the most words to return.
    bandwidth : of the kernel, in the points' units; None for 0.2 of their spread.
    random_state : the seed.

    Attributes
    ----------
    cluster_centers_ : the words, shape (words, d).
    bandwidth_ : the bandwidth in use.
    rng_ : a NumPy generator, while `find_words` runs.
    """

    kind = "learner"
    #: The parameters that a run's `search` chooses, unless the user sets them.
    searched: ClassVar[tuple[str, ...]] = ("n_words", "bandwidth")
    #: The parameters that speak of the screen. They are None for words that are not positions.
    positional: ClassVar[tuple[str, ...]] = ("bandwidth",)

    def __init__(self, n_words: int = 50, bandwidth: float | None = None, random_state: Any = None) -> None:
        self.n_words = n_words
        self.bandwidth = bandwidth
        self.random_state = random_state

    def find_words(self, points: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return the words' centres. Each point has a sign, +1 or -1 by its class, and a weight above 0."""
        raise NotImplementedError

    def check_parameters(self) -> None:
        """Raise InputError for a value that cannot work. A run calls this before it starts."""
        check_whole("n_words", self.n_words, 1)
        check_positive("bandwidth", getattr(self, "bandwidth", None), optional=True)

    def fit(self, points: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from points of shape (n, d). The larger of y's two values is the positive class."""
        self.check_parameters()
        places = as_points(points, "points")
        weights = as_weights(sample_weight, len(places), "sample_weight")
        labels, used = np.asarray(y), weights > 0
        if labels.shape != weights.shape or (weights < 0).any():
            raise InputError("y and sample_weight need one value for each point, and no negative weight.")
        places, labels, weights = places.compress(used, axis=0), labels[used], weights[used]
        self.classes_ = np.unique(labels)
        if len(self.classes_) != 2:
            raise InputError(f"y must hold two classes, not {len(self.classes_)}.")
        self.n_features_in_ = places.shape[1]
        self.bandwidth_ = getattr(self, "bandwidth", None) or RELATIVE_BANDWIDTH * spread(places)
        self.rng_ = np.random.default_rng(getattr(self, "random_state", None))
        found = self.find_words(places, np.where(labels == self.classes_[1], 1.0, -1.0), weights)
        del self.rng_
        centres = as_points(found, "The words", self.n_features_in_)
        self.cluster_centers_ = centres[np.sort(np.unique(centres, axis=0, return_index=True)[1])]
        return self

    def predict(self, points: ArrayLike) -> np.ndarray:
        """Return the index of each point's word: the nearest."""
        check_is_fitted(self)
        return core.nearest_centre(points, self.cluster_centers_)

    def thin(self, points: np.ndarray, weights: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Return at most `most` of the points, reweighted to stand for them all. Weights keep their sign."""
        if len(points) <= most:
            return points, weights
        # One draw from each equal share of the weight.
        running = np.cumsum(np.abs(weights))
        share = running[-1] / most
        rows = np.searchsorted(running[:-1], (np.arange(most) + self.rng_.random(most)) * share)
        rows, counts = np.unique(rows, return_counts=True)
        return points[rows], np.sign(weights[rows]) * counts * share

    def seeds(self, points: np.ndarray, weights: np.ndarray, share: float = 1.0) -> np.ndarray:
        """Draw starting places: 1 point in 20 in 2-D, but 10 for each word of this `share` at least."""
        sampled = len(points) // 20 if points.shape[1] == 2 else 0
        return self.thin(points, weights, max(sampled, int(10 * self.n_words * share)))[0]

    def climb(self, points: np.ndarray, weights: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """Shift the seeds 30 times towards the modes of the density with these signed weights."""
        if points.shape[1] != 2:
            points, weights = self.thin(points, weights, POINTS_UNBINNED)
        return core.seek_modes(points, weights, seeds, self.bandwidth_)

    def cluster(self, points: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
        """Return at most `count` centres, by weighted k-means."""
        return core.kmeans(*self.thin(points, weights, POINTS_A_WORD * count), count, self.rng_)

    def words_from(self, shifted: np.ndarray) -> np.ndarray:
        """Cluster shifted seeds into words. Seeds that met count as one place, so words never repeat."""
        modes, sizes = core.merge_within(shifted, self.bandwidth_ / 2)
        return self.cluster(modes, sizes, self.n_words)
