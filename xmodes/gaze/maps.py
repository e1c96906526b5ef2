"""Where the groups differ: the quality map of Liu et al., tested as iMap does (Caldara and Miellet 2011)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from xmodes import core
from xmodes.core.threads import blocks, thread_map
from xmodes.gaze.scanpaths import Scanpaths

N_PERMUTATIONS = 1000
LEVEL = 0.05
FORMING_LEVEL = 0.01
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
        return values.reshape(*values.shape[:-1], len(self.ys), len(self.xs))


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
    subjects = scanpaths.points_by_subject()
    return np.array(
        thread_map(lambda p: core.signed_kde(p, np.ones(len(p)) / len(p), places, bandwidth), subjects)
    )


def corrected_p_values(
    maps: np.ndarray, positive: np.ndarray, seed: int, n_permutations: int = N_PERMUTATIONS
) -> np.ndarray:
    """Test maps of shape (subjects, height, width). Return the p-value of each pixel's region.

    A region is a connected patch whose t-tests all pass `FORMING_LEVEL`. Its mass is held against the
    largest mass in each permutation of the subjects, which corrects over the map. The test is on the
    maps' square roots, whose noise varies less from place to place.
    """
    # Where next to nobody looked, t would measure the tails of one or two kernels.
    mean = maps.mean(axis=0)
    tested = (mean > 0.01 * mean.max()) & (np.ptp(maps, axis=0) > 1e-9 * mean.max())
    values = np.sqrt(maps[:, tested].clip(min=0))
    values -= values.mean(axis=0)
    unit_values = np.zeros((len(maps), mean.size), dtype=np.float32)
    unit_values[:, tested.ravel()] = values / np.linalg.norm(values, axis=0)

    # Student's t rises with the correlation between values and labels, which is one matrix product.
    labels = (positive - positive.mean()).astype(np.float32)
    labels = np.tile(labels / np.linalg.norm(labels), (1 + n_permutations, 1))
    labels[1:] = np.random.default_rng([seed, 5]).permuted(labels[1:], axis=1)
    t = stdtrit(len(maps) - 2, 1 - FORMING_LEVEL / 2)
    threshold = t / np.sqrt(t**2 + len(maps) - 2)

    def weigh(part: slice) -> tuple[np.ndarray, np.ndarray]:
        return core.region_masses((labels[part] @ unit_values).reshape(-1, *mean.shape), threshold)

    largest, masses = zip(*thread_map(weigh, blocks(len(labels), 64)), strict=True)
    smaller = np.searchsorted(np.sort(np.concatenate(largest)), masses[0] * (1 - 1e-4))
    return 1 - smaller / len(labels)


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
    return table.sort_values(["p", "% of map"], ascending=[True, False], ignore_index=True)
