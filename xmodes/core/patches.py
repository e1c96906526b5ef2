"""Region covariances of frames.

Frames are RGB, of shape (n, height, width, 3), and z is a pixel's red, green, blue or grey.
Patches are squares that tile a frame from its top left corner, in reading order.
"""

from collections.abc import Iterable

import numpy as np

from xmodes.core._patches import add_pixel_sums, fill_appearance, fill_estimates


def patch_appearance(frames: np.ndarray, patch: int) -> tuple[np.ndarray, np.ndarray]:
    """Return patches' covariances of [grey, gx, gy], (n, patches, 6), and mean colours, (n, patches, 3)."""
    frames = _checked(frames)
    grid = (len(frames), *patch_grid(frames.shape[1:], patch))
    covariances, colours = np.empty((*grid, 6)), np.zeros((*grid, 3))
    fill_appearance(frames, patch, covariances, colours)
    return covariances.reshape(len(frames), -1, 6), colours.reshape(len(frames), -1, 3) / patch**2


def fit_pixel_lines(batches: Iterable[np.ndarray], targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Regress each centred column of `targets` on each z of each pixel, in one pass over batches of frames.

    Returns slopes and intercepts, of shape (height, n_targets, 4, width).
    """
    n, seen = len(targets), 0
    factors = np.ascontiguousarray(np.column_stack([targets - targets.mean(axis=0), np.ones(n)]))
    for batch in batches:
        frames = _checked(batch)
        if not seen:
            height, width = frames.shape[1:3]
            sums = np.zeros((height, factors.shape[1] + 1, 4, width))
        if frames.shape[1:3] != (height, width) or seen + len(frames) > n:
            raise ValueError("The frames must be of one size, with one row of targets each.")
        add_pixel_sums(frames, factors[seen:], sums.reshape(height, -1, 4 * width))
        seen += len(frames)
    products, mean, squares = sums[:, :-2], sums[:, -2:-1] / n, sums[:, -1:]
    scatter = squares - n * mean**2
    # A pixel that never changes has a scatter of rounding error alone.
    slopes = np.divide(products, scatter, out=np.zeros(products.shape), where=scatter > 1e-10 * squares)
    return slopes, -slopes * mean


def estimate_covariances(
    frames: np.ndarray, slopes: np.ndarray, intercepts: np.ndarray, patch: int
) -> np.ndarray:
    """Return each patch's covariances of its pixels' four estimates, shape (n, n_targets, patches, 10)."""
    frames = _checked(frames)
    n, height, width, _ = frames.shape
    n_targets = slopes.shape[1]
    if not slopes.shape == intercepts.shape == (height, n_targets, 4, width):
        raise ValueError("The frames are not of the size that the lines were fitted to.")
    out = np.empty((n, n_targets, *patch_grid((height, width), patch), 10))
    a, b = (np.ascontiguousarray(part).reshape(height, n_targets, -1) for part in (slopes, intercepts))
    fill_estimates(frames, a, b, patch, out)
    return out.reshape(n, n_targets, -1, 10)


def patch_grid(shape: tuple[int, ...], patch: int) -> tuple[int, int]:
    """Count the rows and columns of whole patches in a frame."""
    if not 2 <= patch <= min(shape[:2]):
        raise ValueError(f"A patch must be from 2 to {min(shape[:2])} pixels wide, not {patch}.")
    return shape[0] // patch, shape[1] // patch


def _checked(frames: np.ndarray) -> np.ndarray:
    if frames.ndim != 4 or frames.shape[3] != 3:
        raise ValueError(f"Frames must have the shape (n, height, width, 3), not {frames.shape}.")
    return np.ascontiguousarray(frames, dtype=np.uint8 if frames.dtype == np.uint8 else np.float32)
