"""The descriptor of a fixed camera's frames: Kim et al., section 4.1."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.preprocessing import scale
from sklearn.utils.validation import check_is_fitted

from xmodes.core.patches import estimate_covariances, fit_pixel_lines, patch_appearance, patch_grid
from xmodes.core.threads import blocks, thread_map
from xmodes.regression.descriptors.base import OPPONENT, Descriptor, lattice

BATCH_PIXELS = 1_000_000


class RegionCovariances(Descriptor):
    """Describe each patch of RGB frames, of shape (height, width, 3), by two covariance matrices.

    The features are 6 covariances of [grey, gx, gy]; 3 mean opponent colours, if `means`; and 10 covariances
    of the estimates of standardised y that a line for each pixel makes from its red, green, blue and grey.
    If y has several columns, `transform` gives a whole set of covariates for each, side by side.

    Parameters
    ----------
    patch : the side of a patch, in pixels.
    means : add the mean colours, which the paper does not.
    correlations : give each matrix as log variances and correlations, which the paper does not.
    """

    def __init__(self, patch: int = 15, means: bool = True, correlations: bool = True) -> None:
        self.patch = patch
        self.means = means
        self.correlations = correlations

    def summarise(self, X: Any) -> np.ndarray:
        def describe(frames: np.ndarray, rows: slice) -> None:
            covariances, colours = patch_appearance(frames, self.patch)
            summary[rows, :, :6] = self._scaled(covariances, 3, floor=1.0)
            if self.means:
                summary[rows, :, 6:] = colours @ OPPONENT.T

        summary = np.empty((len(X), len(self.positions(X[0])), 6 + 3 * self.means))
        _for_batches(describe, X)
        return summary

    def positions(self, sample: np.ndarray) -> np.ndarray:
        return (lattice(*map(np.arange, patch_grid(sample.shape, self.patch))) + 0.5) * self.patch - 0.5

    def covariate_names(self, sample: np.ndarray) -> list[str]:
        return [f"x{x:.0f}_y{y:.0f}" for y, x in self.positions(sample)]

    def fit(self, X: Any, y: Any = None, summary: np.ndarray | None = None) -> Self:
        super().fit(X, summary=summary)
        self.group_size_ += 10
        self.shape_ = X[0].shape[:2]
        targets = scale(np.asarray(y, dtype=float).reshape(len(X), -1))
        self.slopes_, self.intercepts_ = fit_pixel_lines((_stack(X, rows) for rows in _batches(X)), targets)
        return self

    def transform(self, X: Any, summary: np.ndarray | None = None) -> np.ndarray:
        def describe(frames: np.ndarray, rows: slice) -> None:
            covariances = estimate_covariances(frames, self.slopes_, self.intercepts_, self.patch)
            features[rows, :, :, :-10] = (self.summarise(frames) if summary is None else summary[rows])[
                :, None
            ]
            features[rows, :, :, -10:] = self._scaled(covariances, 4, floor=1e-5)

        check_is_fitted(self)
        features = np.empty((len(X), self.slopes_.shape[1], len(self.kept_), self.group_size_))
        _for_batches(describe, X)
        return features.reshape(len(X), -1)

    def _scaled(self, triangles: np.ndarray, size: int, floor: float) -> np.ndarray:
        """Rewrite upper triangles of covariance matrices. `floor` is a variance too small to matter."""
        if not self.correlations:
            return triangles
        i, j = np.triu_indices(size)
        variances = triangles[..., i == j] + floor
        spreads = np.sqrt(variances)
        scaled = triangles / (spreads[..., i] * spreads[..., j])
        scaled[..., i == j] = np.log(variances)
        return scaled


def _batches(frames: Any) -> list[slice]:
    height, width = frames[0].shape[:2]
    return blocks(len(frames), max(1, BATCH_PIXELS // (height * width)))


def _stack(frames: Any, rows: slice) -> np.ndarray:
    if isinstance(frames, np.ndarray):
        return frames[rows]
    return np.stack([frames[index] for index in range(rows.start, rows.stop)])


def _for_batches(work: Callable[[np.ndarray, slice], None], frames: Any) -> None:
    thread_map(lambda rows: work(_stack(frames, rows), rows), _batches(frames))
