"""The chosen candidate, refitted on all subjects, for scoring new ones."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from xmodes.evaluation.correction import choose
from xmodes.gaze.encoding import Dictionary, encode, subject_means, unit_subjects
from xmodes.gaze.protocol import Protocol
from xmodes.gaze.reading import tidy
from xmodes.gaze.scanpaths import Scanpaths


@dataclass
class Member:
    """One grid point: a dictionary (None for the count) and a scale for each view, and a classifier."""

    dictionaries: list[Dictionary | None]
    scales: np.ndarray
    classifier: Any

    def scores(self, scanpaths: Scanpaths) -> np.ndarray:
        unit = self.classifier.unit
        views = zip(self.dictionaries, self.scales, strict=True)
        rows = np.hstack([encode(dictionary, scanpaths, unit) * scale for dictionary, scale in views])
        return subject_means(self.classifier.decision_function(rows), unit_subjects(scanpaths, unit))


@dataclass
class GazeModel:
    """Scores are standard deviations above the threshold; both come from out-of-fold scores."""

    members: list[Member]
    threshold: float
    spread: float
    negative: str
    positive: str

    @classmethod
    def refit(cls, protocol: Protocol, scores: np.ndarray, sides: tuple[str, str]) -> tuple[Self, int]:
        """Fit the candidate with the best out-of-fold `scores`. Return its number too."""
        search, everyone = protocol.search, np.arange(len(protocol.positive))
        best, threshold, spread = choose(search.combine(scores), protocol.positive)
        members = []
        for words, views, last in map(search.locate, search.candidates[best]):
            features = protocol.features(search.dictionaries[words], [search.view_sets[views]], everyone)
            dictionaries, scales, rows = next(features)
            classifier = clone(search.classifier).set_params(**search.classifiers[last])
            members.append(Member(dictionaries, scales, classifier.fit(*protocol.examples(rows, everyone))))
        return cls(members, threshold, spread, *sides), best

    def predict(self, fixations: pd.DataFrame) -> pd.DataFrame:
        """Score each subject in a table of fixations. Above 0 stands for the positive group."""
        return self.score(Scanpaths.of(tidy(fixations).reset_index(drop=True)))

    def score(self, scanpaths: Scanpaths) -> pd.DataFrame:
        raw = np.mean([member.scores(scanpaths) for member in self.members], axis=0)
        scores = (raw - self.threshold) / self.spread
        predicted = np.where(scores > 0, self.positive, self.negative)
        return pd.DataFrame({"subject": scanpaths.names, "score": scores, "prediction": predicted})
