"""How well words tell the groups apart (Liu et al. 2021, Eq. 1-5), and what the most telling ones mean."""

import numpy as np
import pandas as pd

from xmodes.evaluation.folds import deal_folds, hold_out_each
from xmodes.gaze.encoding import Dictionary, shares
from xmodes.gaze.protocol import Protocol

N_SHUFFLES = 200


def _group_shares(rates: np.ndarray, positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """N+ and N- of each word, for each row of labels. Each group has half the total weight."""
    sides = (side / side.sum(axis=-1, keepdims=True) for side in (positive, ~positive))
    plus, minus = (side @ rates / 2 for side in sides)
    return plus, minus


def held_out_words(protocol: Protocol) -> tuple[pd.DataFrame, dict[str, float]]:
    """Learn position words on each half of the subjects, and measure them on the other half.

    Halves, since a fold of one or two subjects makes any word look pure. `purity` is Eq. 3's mean over
    the words, weighted by coverage; `purity_shuffled` is what noise alone gives.
    """
    rng = np.random.default_rng([protocol.seed, 4])
    tables, purity, shuffled = [], [], []
    for number, half in enumerate(hold_out_each(deal_folds(protocol.positive, 2, protocol.seed))):
        dictionary = protocol.dictionary("position", protocol.search.middle, half.train)
        rates, positive = (
            shares(dictionary.counts(protocol.scanpaths, "subject"))[half.test],
            protocol.positive[half.test],
        )
        plus, minus = _group_shares(rates, positive)
        coverage, quality = plus + minus, np.abs(plus - minus)
        x, y = dictionary.learner.cluster_centers_.T
        table = pd.DataFrame({"fold": number, "word": np.arange(len(x)), "x": x, "y": y})
        with np.errstate(invalid="ignore"):  # a word that no held-out subject used has no purity
            table["positive_purity"], table["negative_purity"] = plus / coverage, minus / coverage
            tables.append(table.assign(purity=quality / coverage, coverage=coverage, quality=quality))
        purity.append(quality.sum())
        labels = rng.permuted(np.tile(positive, (N_SHUFFLES, 1)), axis=1)
        shuffled.append(np.abs(np.subtract(*_group_shares(rates, labels))).sum(axis=1).mean())
    metrics = {"purity": float(np.mean(purity)), "purity_shuffled": float(np.mean(shuffled))}
    return pd.concat(tables, ignore_index=True), metrics


def telling_words(
    protocol: Protocol, dictionaries: list[Dictionary], sides: tuple[str, str], most: int = 4
) -> pd.DataFrame:
    """List each view's words whose rates differ most between the groups, by Cohen's d over subjects."""
    tables, positive = [], protocol.positive
    for dictionary in dictionaries:
        rates = 100 * shares(dictionary.counts(protocol.scanpaths, "subject"))
        plus, minus = rates[positive].mean(axis=0), rates[~positive].mean(axis=0)
        within = np.sqrt((rates[positive].var(axis=0, ddof=1) + rates[~positive].var(axis=0, ddof=1)) / 2)
        table = pd.DataFrame(
            {
                "view": type(dictionary.view).__name__.lower(),
                "meaning": dictionary.meanings(),
                f"% of {sides[1]}": plus.round(2),
                f"% of {sides[0]}": minus.round(2),
                "d": np.divide(plus - minus, within, out=np.zeros_like(plus), where=within > 0).round(2),
            }
        )
        tables.append(table.sort_values("d", key=abs, ascending=False, kind="stable").head(most))
    return pd.concat(tables, ignore_index=True)
