"""Turn scanpaths into histograms of words."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from xmodes.errors import InputError
from xmodes.gaze.scanpaths import Scanpaths, row_weights
from xmodes.gaze.views import VIEWS, Position
from xmodes.learner import spread

COUNT_WEIGHT = 0.4  # the count's spread beside a whole histogram's


@dataclass
class Dictionary:
    """The words of one view."""

    view: Position
    learner: Any

    @classmethod
    def learn(
        cls,
        name: str,
        learner: Any,
        setting: dict[str, Any],
        scanpaths: Scanpaths,
        positive: np.ndarray,
        trains: np.ndarray,
        balanced: bool,
    ) -> Self:
        """Fit a copy of `learner`, with `setting`, to the subjects in the mask `trains` alone."""
        moving = scanpaths.subject[scanpaths.follows]
        if name != "position" and not np.bincount(positive[moving[trains[moving]]], minlength=2).all():
            raise InputError(f"The {name} view needs saccades, and too few trials have any. Use position.")
        view = VIEWS[name]().fit(scanpaths, trains)
        rows = view.rows(scanpaths)
        rows = rows[trains[scanpaths.subject[rows]]]
        vectors, subject = view.vectors(scanpaths, rows), scanpaths.subject[rows]
        parameters = dict(setting)
        if name != "position":
            parameters |= dict.fromkeys(set(learner.positional) & set(learner.get_params()))
        if relative := parameters.pop("relative_bandwidth", None):
            parameters["bandwidth"] = relative * spread(vectors)
        learner = clone(learner).set_params(**parameters)
        learner.fit(vectors, positive[subject], sample_weight=row_weights(subject, positive, balanced))
        return cls(view, learner)

    def counts(self, scanpaths: Scanpaths, unit: str) -> np.ndarray:
        """Count each word in each trial or subject: shape (units, words)."""
        rows = self.view.rows(scanpaths)
        words = self.learner.predict(self.view.vectors(scanpaths, rows))
        owner = scanpaths.trial if unit == "trial" else scanpaths.subject
        shape = (len(unit_subjects(scanpaths, unit)), len(self.learner.cluster_centers_))
        return np.bincount(owner[rows] * shape[1] + words, minlength=shape[0] * shape[1]).reshape(shape)

    def meanings(self) -> list[str]:
        """Put each word into plain words."""
        names = getattr(self.learner, "word_names_", None)
        return list(names or map(self.view.meaning, self.learner.cluster_centers_))


def unit_subjects(scanpaths: Scanpaths, unit: str) -> np.ndarray:
    """Return the subject of each row that a classifier sees."""
    return scanpaths.trial_subject if unit == "trial" else np.arange(len(scanpaths.names))


def shares(counts: np.ndarray) -> np.ndarray:
    """Scale each row to a sum of 1."""
    return counts / counts.sum(axis=1, keepdims=True).clip(min=1)


def encode(dictionary: Dictionary | None, scanpaths: Scanpaths, unit: str) -> np.ndarray:
    """Return one view's columns; no dictionary gives the count.

    A trial gets its normalised histogram. A subject gets the square root of its pooled one, which gives
    rare and common words the same noise.
    """
    if dictionary is None:
        return (np.log(np.bincount(scanpaths.trial)) if unit == "trial" else scanpaths.log_count)[:, None]
    histograms = shares(dictionary.counts(scanpaths, unit))
    return histograms if unit == "trial" else np.sqrt(histograms)


def view_scales(training_blocks: list[np.ndarray], is_count: list[bool]) -> np.ndarray:
    """Return factors that give every view the spread of the first one that varies."""
    spreads = np.array([np.sqrt(block.var(axis=0).sum()) for block in training_blocks])
    spreads /= np.where(is_count, COUNT_WEIGHT, 1)
    varies = spreads > 1e-9
    return np.divide(spreads[varies.argmax()], spreads, out=np.ones(len(spreads)), where=varies)


def subject_means(scores: np.ndarray, subject: np.ndarray) -> np.ndarray:
    """Average the last axis over each subject's rows, which are adjacent."""
    _, starts, sizes = np.unique(subject, return_index=True, return_counts=True)
    # Rounded, so that scores which differ by rounding error alone are ties.
    return (np.add.reduceat(scores, starts, axis=-1) / sizes).round(10)
