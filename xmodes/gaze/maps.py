"""Where the groups differ: the quality map of Liu et al., tested as iMap does (Caldara and Miellet 2011)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from xmodes import core
from xmodes.core.threads import blocks
from xmodes.gaze.scanpaths import Scanpaths

N_PERMUTATIONS = 1000
LEVEL = 0.05
MOST_PIXELS = 120  # along the longer side


@dataclass(frozen=True)
class Frame:
    """A lattice over (left, top, right, bottom)."""

    edges: tuple[float, ...]
    xs: np.ndarray
    ys: np.ndarray

    @classmethod
    def over(cls, edges: tuple[float, ...], most: int = MOST_PIXELS) -> "Frame":
        left, top, right, bottom = edges
        sizes = np.array([right - left, bottom - top])
        columns, rows = np.ceil(most * sizes / sizes.max()).clip(min=2).astype(int)
        return cls(edges, np.linspace(left, right, columns), np.linspace(top, bottom, rows))

    @property
    def places(self) -> np.ndarray:
        return np.stack(np.meshgrid(self.xs, self.ys), axis=-1).reshape(-1, 2)

    def picture(self, values: np.ndarray) -> np.ndarray:
        return values.reshape(len(self.ys), len(self.xs))


def bulk(points: np.ndarray, margin: float) -> tuple[float, ...]:
    """Return the edges that hold all but the outermost points."""
    low, high = np.percentile(points, [0.5, 99.5], axis=0)
    first, third = np.percentile(points, [25, 75], axis=0)
    # Off-screen fixations can be many, and very far.
    reach = 3 * (third - first).max() or np.inf
    return (*(np.maximum(low, first - reach) - margin), *(np.minimum(high, third + reach) + margin))


def subject_maps(scanpaths: Scanpaths, frame: Frame, bandwidth: float) -> np.ndarray:
    """Return each subject's fixation density, shape (subjects, pixels)."""
    places = frame.places
    subjects = np.split(scanpaths.points, np.cumsum(np.bincount(scanpaths.subject))[:-1])
    return np.array([core.signed_kde(p, np.full(len(p), 1 / len(p)), places, bandwidth) for p in subjects])


def corrected_p_values(
    maps: np.ndarray, positive: np.ndarray, seed: int, n_permutations: int = N_PERMUTATIONS
) -> np.ndarray:
    """Return each pixel's two-sided p-value, corrected over the map by the largest t under permutation.

    The test is on the maps' square roots, whose noise varies less from place to place.
    """
    # Where next to nobody looked, t would measure the tails of one or two kernels.
    mean = maps.mean(axis=0)
    tested = (mean > 0.01 * mean.max()) & (np.ptp(maps, axis=0) > 1e-9 * mean.max())
    values = np.sqrt(maps[:, tested].clip(min=0))
    values -= values.mean(axis=0)
    values = (values / np.linalg.norm(values, axis=0)).astype(np.float32)
    # Student's t rises with the correlation between values and labels, which is one matrix product.
    labels = (positive - positive.mean()).astype(np.float32)
    shuffles = np.random.default_rng([seed, 5]).permuted(np.tile(labels, (n_permutations, 1)), axis=1)
    largest = [np.abs(shuffles[part] @ values).max(axis=1, initial=0) for part in blocks(n_permutations, 100)]
    smaller = np.searchsorted(np.sort(np.concatenate(largest)), np.abs(labels @ values) * (1 - 1e-5))
    p_values = np.ones(maps.shape[1])
    p_values[tested] = (1 + n_permutations - smaller) / (1 + n_permutations)
    return p_values


def regions(
    frame: Frame, difference: np.ndarray, p_values: np.ndarray, sides: tuple[str, str]
) -> pd.DataFrame:
    """List the connected regions that differ significantly, each by the place where it differs most."""
    from scipy.ndimage import label

    rows, places = [], frame.places
    for side, sign in zip(sides, (-1, 1), strict=True):
        labels, count = label(frame.picture((p_values <= LEVEL) & (sign * difference > 0)))
        for number in range(1, count + 1):
            inside = np.flatnonzero(labels.ravel() == number)
            peak = inside[np.abs(difference[inside]).argmax()]
            rows.append((side, *places[peak], 100 * len(inside) / len(places), p_values[inside].min()))
    table = pd.DataFrame(rows, columns=["looked at more by", "x", "y", "% of map", "p"])
    return table.sort_values("p", kind="stable", ignore_index=True)
