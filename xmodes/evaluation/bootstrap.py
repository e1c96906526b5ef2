"""Bootstrap draws of units. They depend on the units and the seed alone, so runs share them."""

import numpy as np
import pandas as pd

N_DRAWS = 2000


def draw_counts(strata: np.ndarray, seed: int, n_draws: int = N_DRAWS) -> np.ndarray:
    """Count how often each unit is drawn, shape (n_draws, n_units).

    Each stratum keeps its size, and leaves at least one unit out of every draw if it has two.
    """
    rng = np.random.default_rng([seed, 1])
    counts = np.ones((n_draws, len(strata)), dtype=np.int32)
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        size = len(members)
        pending = np.arange(n_draws if size > 1 else 0)
        while len(pending):
            drawn = rng.multinomial(size, np.full(size, 1 / size), len(pending))
            counts[np.ix_(pending, members)] = drawn
            pending = pending[drawn.all(axis=1)]
    return counts


def draws_table(drawn: np.ndarray, left_out: np.ndarray) -> pd.DataFrame:
    """Tabulate the headline metric of each draw, on the units drawn and on those left out."""
    return pd.DataFrame({"drawn": drawn, "left_out": left_out})
