from itertools import product
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

import xmodes
from xmodes.gaze.areas import read_areas


@xmodes.register("aoi")
class AreasOfInterest(xmodes.DictionaryLearner):
    """Areas of interest from a file, plus "elsewhere"; with no file, a regular grid.

    The method that psychologists use now: Liu et al. (2021), section 2.1. Where areas overlap, the first
    in the file counts. The grid has at most `n_words` cells, over the bulk of the points.
    """

    searched = ("n_words",)
    positional = ("bandwidth", "file")

    def __init__(
        self,
        n_words: int = 50,
        bandwidth: float | None = None,
        random_state: int | None = None,
        file: str | None = None,
    ) -> None:
        super().__init__(n_words, bandwidth, random_state)
        self.file = file

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.file is not None:
            read_areas(self.file)

    def fit(self, points: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        super().fit(points, y, sample_weight)
        self.areas_ = [] if self.file is None else read_areas(self.file)
        self.word_names_ = [area.name for area in self.areas_] + ["elsewhere"] * bool(self.areas_)
        if self.areas_:
            words = self.predict(points)
            if (words == len(self.areas_)).all():
                raise xmodes.InputError(f"No fixation lies in an area of {self.file}. Check its units.")
            centres = [area.corners.mean(axis=0) for area in self.areas_]
            self.cluster_centers_ = np.vstack([*centres, np.min(points, axis=0)])
        return self

    def find_words(self, points: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        low, high = np.percentile(points, [2.5, 97.5], axis=0)
        cells = np.ones(points.shape[1], dtype=int)
        # Split along the axis whose cells are longest, for as long as the words suffice.
        while (fits := cells.prod() // cells * (cells + 1) <= self.n_words).any():
            cells[np.where(fits, (high - low) / cells, -1).argmax()] += 1
        axes = [a + (b - a) * (np.arange(n) + 0.5) / n for a, b, n in zip(low, high, cells, strict=True)]
        return np.array(list(product(*axes)))

    def predict(self, points: ArrayLike) -> np.ndarray:
        if not getattr(self, "areas_", None):
            return super().predict(points)
        inside = [area.holds(np.asarray(points, dtype=float)) for area in self.areas_]
        return np.argmax([*inside, np.ones_like(inside[0])], axis=0)
