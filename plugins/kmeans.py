import numpy as np

import xmodes


@xmodes.register("kmeans")
class KMeans(xmodes.DictionaryLearner):
    """k-means on all points, blind to their class.

    The first baseline of Liu et al. (2021), section 5.4.
    """

    searched = ("n_words",)

    def find_words(self, points: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.cluster(points, weights, self.n_words)
