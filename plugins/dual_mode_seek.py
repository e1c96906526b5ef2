import numpy as np

import xmodes


@xmodes.register("dual_mode_seek")
class DualModeSeek(xmodes.DictionaryLearner):
    """Places where the two classes' densities differ most.

    Liu et al. (2021), Discriminative dictionary learning for autism spectrum disorder identification.
    With each point's weight signed by its class, mean shift (Eq. 16) climbs the maxima of Q* (Eq. 10)
    and descends to its minima.
    """

    def find_words(self, points: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.words_from(self.climb(points, signs * weights, self.seeds(points, weights)))
