import numpy as np

import xmodes


@xmodes.register("mean_shift")
class MeanShift(xmodes.DictionaryLearner):
    """Modes of the density of all points, blind to their class.

    Comaniciu and Meer (2002), followed by k-means as in Liu et al. (2021), section 5.4.
    """

    def find_words(self, points: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.words_from(self.climb(points, weights, self.seeds(points, weights)))
