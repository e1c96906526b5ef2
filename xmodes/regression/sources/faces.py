"""Photographs of faces, of any size."""

from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from xmodes.errors import InputError
from xmodes.evaluation.study import content_hash
from xmodes.options import check_positive, check_whole
from xmodes.regression.descriptors import Descriptor, Face, LandmarkPatches
from xmodes.regression.descriptors.faces import face_radius
from xmodes.regression.sources.base import Panel, Samples
from xmodes.regression.sources.files import ImageSource, Lazy, read_image, spread_over
from xmodes.regression.sources.landmarks import find_landmarks
from xmodes.tables.files import expanded

MEAN_SIDE = 300  # pixels
MEAN_RADIUS = 66


@dataclass
class Faces(ImageSource):
    """Images with landmarks; a regular lattice stands in if they have none."""

    name = "faces"

    landmarks: Any = None
    patch: float = 0.2
    lattice: int = 14

    def __post_init__(self) -> None:
        check_positive("data.patch", self.patch, below=4)
        check_whole("data.lattice", self.lattice, 2)

    def open_files(self, table: pd.DataFrame, paths: np.ndarray, fitted: Any) -> tuple[Lazy, Descriptor]:
        points = None
        if fitted is None or fitted.lattice is None:
            given = None if self.landmarks is None else expanded(str(self.landmarks))
            points = find_landmarks(
                table, self.where, paths, given, self.folder, fitted and len(fitted.kept_)
            )
        elif self.landmarks is not None:
            raise InputError(
                "This model was trained without landmarks. Remove data.landmarks, or train again."
            )
        if points is not None and self.lattice != Faces.lattice:
            raise InputError("These faces have landmarks, so data.lattice has no use. Remove it.")
        keys = np.fromiter(zip_longest(paths, () if points is None else points), dtype=object)
        descriptor = fitted or LandmarkPatches(self.patch, self.lattice if points is None else None)
        return Lazy(lambda key: _read_face(*key), keys), descriptor

    def fingerprint(self, samples: Samples) -> Any:
        return super().fingerprint(samples), content_hash(*(landmarks for _, landmarks in samples.items.keys))

    def notes(self, samples: Samples) -> list[str]:
        if side := samples.descriptor.lattice:
            return [f"There are no landmarks (see data.landmarks), so a {side}×{side} lattice stands in."]
        missing = np.isnan(samples.summary[:, :, 0]).sum()
        return [f"{missing} landmarks are blank or off their image, and count as missing."] if missing else []

    def paint(self, item: Face, fraction: float, rng: np.random.Generator) -> tuple[Face, tuple[slice, ...]]:
        """Cover `fraction` of the box around the landmarks: the face may be a small part of the image."""
        low, high = np.zeros(2, dtype=int), np.array(item.image.shape[:2])
        if item.landmarks is not None:
            ends = [np.nanmin(item.landmarks, axis=0), np.nanmax(item.landmarks, axis=0) + 1]
            low, high = np.clip(np.array(ends)[:, ::-1], 0, high).astype(int)
        image, box = item.image.copy(), tuple(map(slice, low, high))
        image[box], block = super().paint(image[box], fraction, rng)
        moved = (slice(start + side.start, start + side.stop) for start, side in zip(low, block, strict=True))
        return Face(image, item.landmarks), tuple(moved)

    def mean_item(self, items: Lazy) -> Face:
        """Average the faces, after bringing them to one place and size."""
        some, size = spread_over(items), (MEAN_SIDE, MEAN_SIDE)
        total, points = np.zeros((*size, 3)), []
        for index in range(len(some)):
            image, landmarks = some[index]
            picture = Image.fromarray(image.astype(np.uint8))
            if landmarks is None:
                total += np.asarray(picture.resize(size))
                continue
            scale = face_radius(landmarks) / MEAN_RADIUS
            corner = np.nanmean(landmarks, axis=0) - scale * MEAN_SIDE / 2
            box = (*corner, *corner + scale * MEAN_SIDE)
            total += np.asarray(
                picture.transform(size, Image.Transform.EXTENT, box, Image.Resampling.BILINEAR)
            )
            points.append((landmarks - corner) / scale)
        return Face(
            total / len(some), np.ma.masked_invalid(points).mean(axis=0).filled(np.nan) if points else None
        )

    def view(self, item: Face, descriptor: LandmarkPatches, focus: int | None) -> list[Panel]:
        points = descriptor.positions(item)[:, ::-1]
        # Cropped to the face, which may be a small part of a photograph.
        low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
        centre, reach = (low + high) / 2, 0.58 * (high - low).max()
        limit = np.array(item.image.shape[1::-1])
        left, top = np.clip(centre - reach, 0, limit - 1).astype(int)
        right, bottom = np.clip(centre + reach, 1, limit).astype(int)
        return [Panel(item.image[top:bottom, left:right], points - (left, top), side=None)]


def _read_face(path: Path, landmarks: np.ndarray | None) -> Face:
    if landmarks is not None:
        marked = landmarks[np.isfinite(landmarks).all(axis=1)]
        if len(marked) < 2 or face_radius(marked) < 2:
            raise InputError(
                f"{path} needs two or more landmarks, apart and in pixels. Mend them, or leave it out."
            )
    return Face(read_image(path), landmarks)
