import numpy as np

import xmodes

POINTS = 5000  # of each class: the kernel's width varies, so its sums cannot be binned


@xmodes.register("doersch")
class Doersch(xmodes.DictionaryLearner):
    """Places where the ratio of one class's density to the other's peaks.

    Doersch, Gupta and Efros (2013), Mid-level visual element discovery as discriminative mode seeking,
    adapted from image patches to points and run for each class in turn.
    """

    def find_words(self, points: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        classes = [self.thin(points[signs == s], s * weights[signs == s], POINTS) for s in (1, -1)]
        points, signed = map(np.concatenate, zip(*classes, strict=True))
        shifted = []
        for own in (signed, -signed):
            seeds = self.seeds(points[own > 0], own[own > 0], share=0.5)
            # A truncated kernel of radius 2h is about as wide as a Gaussian of bandwidth h.
            shifted.append(xmodes.core.seek_ratio_modes(points, own, seeds, radius=2 * self.bandwidth_))
        return self.words_from(np.vstack(shifted))
