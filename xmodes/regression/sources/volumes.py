"""NIfTI volumes that are registered to one another."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xmodes.errors import InputError
from xmodes.evaluation.study import content_hash
from xmodes.options import check_positive
from xmodes.regression.corruption import random_block
from xmodes.regression.descriptors import CubeMeans, Descriptor
from xmodes.regression.sources.base import Panel, Samples
from xmodes.regression.sources.files import ImageSource, Lazy, check_alike, reading
from xmodes.tables.files import expanded

MILLIMETRES = {"meter": 1000.0, "micron": 0.001}
# The plane's name; then the world axes that it cuts, and shows across and up; then what lies across.
PLANES = [
    ("Sagittal", 0, 1, 2, "back → front"),
    ("Coronal", 1, 0, 2, "left → right"),
    ("Axial", 2, 0, 1, "left → right"),
]


@dataclass(frozen=True, eq=False)
class Grid:
    """Where a volume's voxels lie. Grids are equal if they agree to a hundredth of a millimetre."""

    shape: tuple[int, ...]
    affine: np.ndarray

    def __hash__(self) -> int:
        return hash(self.shape)

    def __eq__(self, other: Any) -> bool:
        return self.shape == other.shape and np.allclose(self.affine, other.affine, rtol=0, atol=0.01)

    def __str__(self) -> str:
        from nibabel import aff2axcodes

        sides = "×".join(f"{side:.3g}" for side in np.linalg.norm(self.affine[:3, :3], axis=0))
        centre = self.affine[:3, :3] @ (np.array(self.shape) - 1) / 2 + self.affine[:3, 3]
        return (
            f"{'×'.join(map(str, self.shape))} voxels of {sides} mm in orientation "
            f"{''.join(map(str, aff2axcodes(self.affine)))}, centred at {centre.round(2).tolist()}"
        )


def open_volume(path: Path) -> tuple[Any, Grid]:
    """Read a NIfTI file's header."""
    import nibabel  # slow to import, and no other data needs it

    with reading(
        path,
        "NIfTI",
        nibabel.filebasedimages.ImageFileError,
        nibabel.spatialimages.HeaderDataError,
        zlib.error,
    ):
        image = nibabel.load(path)
    if not isinstance(image, nibabel.Nifti1Pair) or image.get_data_dtype().kind not in "iuf":
        raise InputError(f"{path} is not a NIfTI file of real numbers. Convert it to one.")
    if len(image.shape) < 3 or min(image.shape[:3]) < 2 or np.prod(image.shape[3:]) > 1:
        raise InputError(f"{path} has the shape {image.shape}. Give one 3-D volume a file.")
    scale = MILLIMETRES.get(image.header.get_xyzt_units()[0], 1.0)
    return image, Grid(image.shape[:3], np.diag([scale, scale, scale, 1]) @ image.affine)


def read_volume(path: Path) -> np.ndarray:
    """Read a volume's voxels. NaN, which marks the background in SPM's files, becomes 0."""
    image, grid = open_volume(path)
    with reading(path, "NIfTI", zlib.error):
        voxels = image.get_fdata().reshape(grid.shape)
    return np.where(np.isfinite(voxels), voxels, 0)


@dataclass
class Volumes(ImageSource):
    """Volumes on one grid, with a mask on that grid if the user has one."""

    name = "volumes"

    mask: Any = None
    cube_mm: float = 16

    def __post_init__(self) -> None:
        check_positive("data.cube_mm", self.cube_mm)

    def open_files(self, table: pd.DataFrame, paths: np.ndarray, fitted: Any) -> tuple[Lazy, Descriptor]:
        grids = [open_volume(path)[1] for path in paths]
        grid = check_alike(paths, grids, fitted and Grid(fitted.shape_, fitted.affine), str)
        if fitted is not None:
            return Lazy(read_volume, paths), fitted
        mask = None
        if self.mask is not None:
            path = expanded(str(self.mask))
            if (own := open_volume(path)[1]) != grid:
                raise InputError(
                    f"The mask {path} is {own}, but the volumes are {grid}. Resample it to them."
                )
            mask = read_volume(path) > 0
        items, descriptor = Lazy(read_volume, paths), CubeMeans(self.cube_mm, grid.affine, mask)
        descriptor.fit([items[0]])  # refuses a mask that holds no cube, before the work starts
        return items, descriptor

    def notes(self, samples: Samples) -> list[str]:
        return ["xmodes is a research tool, and no diagnostic device."]

    def fingerprint(self, samples: Samples) -> Any:
        return super().fingerprint(samples), content_hash(samples.descriptor.mask)

    def paint(
        self, item: np.ndarray, fraction: float, rng: np.random.Generator
    ) -> tuple[Any, tuple[slice, ...]]:
        """Return a copy of a volume whose signal has dropped out in a block, and the block."""
        volume, block = item.copy(), random_block(item.shape, fraction, rng)
        volume[block] = item.min()
        return volume, block

    def view(self, item: np.ndarray, descriptor: CubeMeans, focus: int | None) -> list[Panel]:
        from nibabel import orientations

        # Turned so that the axes run to the right, the front and the top, however the file stores them.
        turn = orientations.io_orientation(descriptor.affine)
        volume, axes = orientations.apply_orientation(item, turn), np.argsort(turn[:, 0])
        stored = descriptor.positions(item)
        points = np.where(turn[:, 1] < 0, np.array(item.shape) - 1 - stored, stored)[:, axes]
        spacing = descriptor.spacing[axes]
        cut = (np.array(volume.shape) - 1) / 2 if focus is None else points[focus]
        place = descriptor.millimetres((np.array(item.shape) - 1) / 2 if focus is None else stored[focus])
        return [
            Panel(
                volume.take(int(cut[normal] + 0.5), axis=normal).T[::-1],
                np.c_[points[:, across], volume.shape[up] - 1 - points[:, up]],
                side=descriptor.cube_mm / spacing[across],
                present=np.isclose(points[:, normal], cut[normal]),
                limits=tuple(np.percentile(volume, [0, 99.9])),
                aspect=spacing[up] / spacing[across],
                title=f"{name}, {'xyz'[normal]} = {place[normal]:.0f} mm",
                across=label,
            )
            for name, normal, across, up, label in PLANES
        ]
