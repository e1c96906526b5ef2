"""The descriptor of faces: colour and texture around each landmark, for Kim et al.'s section 4.2."""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from xmodes.core.threads import thread_map
from xmodes.regression.descriptors.base import OPPONENT, Descriptor, lattice

RADIUS = 72  # pixels, once a face is brought to the common size


class Face(NamedTuple):
    """An RGB image, shape (height, width, 3), and its landmarks' x and y in pixels, shape (n, 2)."""

    image: np.ndarray
    landmarks: Any = None


class LandmarkPatches(Descriptor):
    """Describe each `Face` by the colour and texture of a patch at each landmark.

    The features are the patch's means of grey, red − green and yellow − blue, and the logarithms of its
    mean contrast across, down and at the finest scale. A landmark that is off the image gives NaN.

    Parameters
    ----------
    patch : the side of a patch, in radii of the face: the landmarks' RMS distance from their centre.
    lattice : use this many rows and columns of evenly spread points, in place of the faces' landmarks.
    """

    def __init__(self, patch: float = 0.2, lattice: int | None = None) -> None:
        self.patch = patch
        self.lattice = lattice

    def summarise(self, X: Any) -> np.ndarray:
        return np.stack(thread_map(lambda index: self._describe(X[index]), range(len(X))))

    def positions(self, sample: Face) -> np.ndarray:
        if self.lattice is None:
            return sample.landmarks[:, ::-1]
        steps = (np.arange(self.lattice) + 0.5) / self.lattice
        return lattice(steps * sample.image.shape[0], steps * sample.image.shape[1]) - 0.5

    def covariate_names(self, sample: Face) -> list[str]:
        return [f"landmark_{index}" for index in range(len(self.positions(sample)))]

    def _describe(self, face: Face) -> np.ndarray:
        image, landmarks = face.image, self.positions(face)[:, ::-1]
        size = np.array(image.shape[1::-1])
        seen = ((landmarks >= -0.5) & (landmarks <= size - 0.5)).all(axis=1)
        features = np.full((len(landmarks), 6), np.nan)
        if not seen.any():
            return features
        side = max(2, round(self.patch * RADIUS))
        scale = RADIUS / face_radius(landmarks)
        points = landmarks[seen] + 0.5
        low = np.maximum(points.min(axis=0) - side / scale, 0)
        high = np.minimum(points.max(axis=0) + side / scale, size)
        shape = np.maximum(np.round((high - low) * scale).astype(int), 2)
        grey, *colours = np.tensordot(OPPONENT, resample(image, (*low, *high), tuple(shape)), axes=(1, 0))
        contrasts = np.abs([*np.gradient(grey)[::-1], ndimage.laplace(grey)])
        means = ndimage.uniform_filter(np.array([grey, *colours, *contrasts]), side, axes=(1, 2))
        x, y = ((points - low) * shape / (high - low) - 0.5).T
        features[seen] = np.transpose(
            [ndimage.map_coordinates(m, [y, x], order=1, mode="nearest") for m in means]
        )
        features[:, 3:] = np.log1p(features[:, 3:])
        return features


def face_radius(landmarks: np.ndarray) -> float:
    """Return the landmarks' RMS distance from their centre."""
    return float(np.sqrt(np.nanvar(landmarks, axis=0).sum()))


def resample(image: np.ndarray, box: Any, size: Any) -> np.ndarray:
    """Scale a box (left, top, right, bottom) of an image to (width, height), as planes of floats."""
    planes = (Image.fromarray(plane) for plane in np.moveaxis(image, 2, 0).astype(np.float32))
    return np.array([plane.resize(size, Image.Resampling.BICUBIC, box) for plane in planes])
