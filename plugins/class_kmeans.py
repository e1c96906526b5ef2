import numpy as np

import xmodes


@xmodes.register("class_kmeans")
class ClassKMeans(xmodes.DictionaryLearner):
    """k-means on each class apart, with half of the words each.

    After Altintakan and Yazici (2015), as in Liu et al. (2021), section 5.4.
    """

    searched = ("n_words",)

    def find_words(self, points: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        counts = {1: (self.n_words + 1) // 2, -1: self.n_words // 2}
        words = [self.cluster(points[signs == s], weights[signs == s], n) for s, n in counts.items() if n]
        return np.vstack(words)
