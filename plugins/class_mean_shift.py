import numpy as np

import xmodes


@xmodes.register("class_mean_shift")
class ClassMeanShift(xmodes.DictionaryLearner):
    """Modes of each class's own density.

    After Altintakan and Yazici (2015), as in Liu et al. (2021), section 5.4.
    """

    def find_words(self, points: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        classes = [(points[signs == sign], weights[signs == sign]) for sign in (1, -1)]
        shifted = [self.climb(own, mass, self.seeds(own, mass, share=0.5)) for own, mass in classes]
        return self.words_from(np.vstack(shifted))
