"""The mass of connected regions beyond a threshold, for cluster tests."""

import numpy as np

from xmodes.core import _regions


def region_masses(pictures: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """Weigh the regions of pictures with shape (count, height, width).

    A region is a set of pixels that touch by an edge, have one sign and exceed `threshold` in size.
    Its mass is the sum of their excess.

    Returns
    -------
    largest : each picture's largest mass.
    first : for each pixel of the first picture, the mass of its region, or 0.
    """
    count, height, width = pictures.shape
    # An empty column keeps the end of a row from touching the start of the next.
    padded = np.zeros((count, height, width + 1), dtype=np.float32)
    padded[..., :-1] = pictures
    first = np.zeros(padded.shape[1:], dtype=np.float32)
    return _regions.weigh(padded.reshape(count, -1), width + 1, threshold, first.ravel()), first[:, :-1]
