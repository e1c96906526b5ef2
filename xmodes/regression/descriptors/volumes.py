"""The descriptor of registered brain volumes: Kim et al., section 4.3."""

from typing import Any, Self

import numpy as np

from xmodes.core.threads import thread_map
from xmodes.errors import InputError
from xmodes.regression.descriptors.base import Descriptor, lattice


class CubeMeans(Descriptor):
    """Describe 3-D arrays by the mean of [I, Ix, Iy, Iz] in each cube of a regular lattice.

    Parameters
    ----------
    cube_mm : the side of a cube, in millimetres. A voxel that it cuts counts in proportion.
    affine : from voxel indices to millimetres, shape (4, 4). None for voxels of 1 mm.
    mask : keep the cubes whose centre is in it. None keeps those that are bright in the training volumes.
    """

    def __init__(
        self, cube_mm: float = 16.0, affine: np.ndarray | None = None, mask: np.ndarray | None = None
    ) -> None:
        self.cube_mm = cube_mm
        self.affine = affine
        self.mask = mask

    @property
    def spacing(self) -> np.ndarray:
        """A voxel's sides, in millimetres."""
        return np.linalg.norm(self._affine[:3, :3], axis=0)

    @property
    def _affine(self) -> np.ndarray:
        return np.eye(4) if self.affine is None else self.affine

    def summarise(self, X: Any) -> np.ndarray:
        # Averaging and differencing are linear and act along one axis at a time, so each is a small matrix.
        shape, averages, slopes = X[0].shape, [], []
        for length, centres, step in zip(shape, self._centres(shape), self.spacing, strict=True):
            side = self.cube_mm / step
            overlap = np.clip((side + 1) / 2 - np.abs(np.arange(length) - centres[:, None]), 0, 1)
            averages.append(overlap / overlap.sum(axis=1, keepdims=True))
            slopes.append(averages[-1] @ np.gradient(np.eye(length), step, axis=0))

        def describe(index: int) -> np.ndarray:
            sums = X[index]
            for average, slope in zip(averages, slopes, strict=True):
                sums = np.tensordot(sums, np.vstack([average, slope]), axes=(0, 1))
            x, y, z = map(len, averages)
            means = [sums[:x, :y, :z], sums[x:, :y, :z], sums[:x, y:, :z], sums[:x, :y, z:]]
            return np.stack(means, axis=-1).reshape(-1, 4)

        return np.stack(thread_map(describe, range(len(X))))

    def positions(self, sample: np.ndarray) -> np.ndarray:
        return lattice(*self._centres(sample.shape))

    def millimetres(self, positions: np.ndarray) -> np.ndarray:
        """Turn voxel indices into the scanner's or template's coordinates."""
        return positions @ self._affine[:3, :3].T + self._affine[:3, 3]

    def covariate_names(self, sample: np.ndarray) -> list[str]:
        return [f"x{x:g}_y{y:g}_z{z:g}" for x, y, z in self.millimetres(self.positions(sample)).round(1)]

    def fit(self, X: Any, y: Any = None, summary: np.ndarray | None = None) -> Self:
        first = X[0]
        self.shape_, self.group_size_ = first.shape, 4
        if self.mask is not None:
            kept = self.mask[tuple(np.floor(self.positions(first) + 0.5).astype(int).T)]
        else:
            brightness = (self.summarise(X) if summary is None else summary)[:, :, 0].mean(axis=0)
            brightness -= brightness.min()
            kept = brightness >= 0.5 * brightness[brightness >= brightness.mean() / 8].mean()
        self.kept_ = np.flatnonzero(kept)
        if not len(self.kept_):
            raise InputError(
                f"No cube of {self.cube_mm:g} mm has its centre in the mask. Lower data.cube_mm."
            )
        return self

    def _centres(self, shape: tuple[int, ...]) -> list[np.ndarray]:
        """Along each axis, the centres of as many whole cubes as fit, about the volume's middle."""
        sides = self.cube_mm / self.spacing
        counts = np.floor(np.array(shape) / sides + 1e-6).astype(int)
        if counts.min() < 1 or sides.min() < 1 - 1e-6:
            low, high = self.spacing.max(), (self.spacing * shape).min()
            raise InputError(f"data.cube_mm must be from {low:g} to {high:g} here, not {self.cube_mm:g}.")
        return [
            (length - 1) / 2 + side * (np.arange(count) - (count - 1) / 2)
            for length, side, count in zip(shape, sides, counts, strict=True)
        ]
