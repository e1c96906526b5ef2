import numpy as np

def fill_densities(
    values: np.ndarray, slopes: np.ndarray, noise: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None: ...
