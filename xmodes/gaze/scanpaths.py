"""Fixations as arrays, numbered by trial and subject."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Scanpaths:
    """Fixations in viewing order, without their groups.

    Attributes
    ----------
    names : the subjects' ids, sorted.
    points, duration, trial, subject : for each fixation.
    follows : for each fixation, whether the one before it led to it by a saccade.
    trial_subject, trial_stimulus : for each trial.
    """

    names: np.ndarray
    points: np.ndarray
    duration: np.ndarray
    trial: np.ndarray
    subject: np.ndarray
    follows: np.ndarray
    trial_subject: np.ndarray
    trial_stimulus: np.ndarray

    @classmethod
    def of(cls, fixations: pd.DataFrame) -> Self:
        """Take `read_fixations`' table. A gap in its index marks rows that were filtered out."""
        subject, names = pd.factorize(fixations["subject"], sort=True)
        order = np.argsort(subject, kind="stable")
        rows, subject = fixations.iloc[order], subject[order]
        trial = pd.factorize(rows["trial"])[0]
        firsts = np.unique(trial, return_index=True)[1]
        return cls(
            names=np.asarray(names, dtype=object),
            points=np.ascontiguousarray(rows[["x", "y"]].to_numpy(float)),
            duration=rows["duration"].to_numpy(float, na_value=np.nan),
            trial=trial,
            subject=subject,
            follows=np.append(False, (np.diff(trial) == 0) & (np.diff(rows.index.to_numpy()) == 1)),
            trial_subject=subject[firsts],
            trial_stimulus=pd.factorize(rows["stimulus"].iloc[firsts], sort=True, use_na_sentinel=False)[0],
        )

    @cached_property
    def log_count(self) -> np.ndarray:
        """The logarithm of each subject's fixations a trial."""
        return np.log(np.bincount(self.subject) / np.bincount(self.trial_subject))

    @cached_property
    def saccades(self) -> np.ndarray:
        """The step to each fixation from the one before. It is a saccade only where `follows` holds."""
        return np.diff(self.points, axis=0, prepend=self.points[:1])

    def points_by_subject(self) -> list[np.ndarray]:
        return np.split(self.points, np.cumsum(np.bincount(self.subject))[:-1])

    def members(self, subjects: np.ndarray) -> np.ndarray:
        """Turn subject numbers into a mask over all subjects."""
        mask = np.zeros(len(self.names), dtype=bool)
        mask[subjects] = True
        return mask


def row_weights(subject: np.ndarray, positive: np.ndarray, balanced: bool) -> np.ndarray:
    """Weigh rows, given each one's subject, to a mean of 1.

    Balanced, each group weighs the same, and each subject in it. Otherwise each row does.
    """
    if not balanced:
        return np.ones(len(subject))
    rows = np.bincount(subject, minlength=len(positive))
    group_sizes = np.bincount(positive[rows > 0], minlength=2)
    return len(subject) / (2 * rows * group_sizes[positive.astype(int)])[subject]
