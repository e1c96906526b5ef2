"""Views of a scanpath: the vectors, one for a fixation or a saccade, that words are learned on."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from xmodes.errors import InputError
from xmodes.gaze.scanpaths import Scanpaths

COMPASS = ["rightward", "down-right", "downward", "down-left", "leftward", "up-left", "upward", "up-right"]


class Position:
    """Where a fixation lies."""

    def rows(self, scanpaths: Scanpaths) -> np.ndarray:
        """Return the fixations that have a vector in this view."""
        return np.arange(len(scanpaths.points))

    def fit(self, scanpaths: Scanpaths, trains: np.ndarray) -> Self:
        """Learn any scales from the subjects in the mask `trains`."""
        return self

    def vectors(self, scanpaths: Scanpaths, rows: np.ndarray) -> np.ndarray:
        return scanpaths.points.take(rows, axis=0)

    def meaning(self, centre: np.ndarray) -> str:
        """Put a vector into words."""
        return f"fixation near {_place(centre)}"


class Sequence(Position):
    """Where two fixations in a row lie."""

    def rows(self, scanpaths: Scanpaths) -> np.ndarray:
        return np.flatnonzero(scanpaths.follows)

    def vectors(self, scanpaths: Scanpaths, rows: np.ndarray) -> np.ndarray:
        return np.hstack([scanpaths.points.take(rows - 1, axis=0), scanpaths.points.take(rows, axis=0)])

    def meaning(self, centre: np.ndarray) -> str:
        return f"move from {_place(centre[:2])} to {_place(centre[2:])}"


class Motion(Position):
    """A saccade's vector under asinh, and the log duration of the fixation that it ends in."""

    timed = False

    def rows(self, scanpaths: Scanpaths) -> np.ndarray:
        if not self.timed:
            return np.flatnonzero(scanpaths.follows)
        if np.isnan(scanpaths.duration).all():
            raise InputError("The model needs fixation durations. Add a column 'duration', in ms.")
        return np.flatnonzero(scanpaths.follows & (scanpaths.duration > 0))

    def fit(self, scanpaths: Scanpaths, trains: np.ndarray) -> Self:
        usable = scanpaths.follows & trains[scanpaths.subject]
        with_time = usable & (scanpaths.duration > 0)
        # Durations count only if every subject has some: who lacks them must not tell the groups apart.
        having = [np.count_nonzero(np.bincount(scanpaths.subject[mask])) for mask in (usable, with_time)]
        self.timed = bool(having[0] == having[1])
        rows = _sample(with_time if self.timed else usable)
        self.saccades = SaccadeScale.of(scanpaths, rows)
        self.duration = float(np.median(scanpaths.duration[rows])) if self.timed else 1.0
        self.scale = np.ones(2 + self.timed)
        self.scale = self.vectors(scanpaths, rows).std(axis=0).clip(min=1e-6)
        return self

    def vectors(self, scanpaths: Scanpaths, rows: np.ndarray) -> np.ndarray:
        columns = [self.saccades.vectors(scanpaths, rows)]
        if self.timed:
            columns.append(np.log(scanpaths.duration[rows] / self.duration)[:, None])
        return np.hstack(columns) / self.scale

    def meaning(self, centre: np.ndarray) -> str:
        raw = centre * self.scale
        text = self.saccades.meaning(raw[:2])
        if self.timed:
            text += f", {_size(np.exp(raw[2]), 1.25)} fixation ({np.exp(raw[2]) * self.duration:.0f} ms)"
        return text


class Turn(Position):
    """The vectors of two saccades in a row, under asinh."""

    def rows(self, scanpaths: Scanpaths) -> np.ndarray:
        return 1 + np.flatnonzero(scanpaths.follows[1:] & scanpaths.follows[:-1])

    def fit(self, scanpaths: Scanpaths, trains: np.ndarray) -> Self:
        self.saccades = SaccadeScale.of(scanpaths, _sample(scanpaths.follows & trains[scanpaths.subject]))
        return self

    def vectors(self, scanpaths: Scanpaths, rows: np.ndarray) -> np.ndarray:
        return np.hstack([self.saccades.vectors(scanpaths, ends) for ends in (rows - 1, rows)])

    def meaning(self, centre: np.ndarray) -> str:
        return f"{self.saccades.meaning(centre[:2])}, then {self.saccades.meaning(centre[2:])}"


@dataclass
class SaccadeScale:
    """Saccades under asinh, which is linear for short ones and logarithmic for long ones."""

    median: float
    KNEE: ClassVar[float] = 0.25  # of the median length

    @classmethod
    def of(cls, scanpaths: Scanpaths, rows: np.ndarray) -> Self:
        return cls(float(np.median(np.hypot(*scanpaths.saccades.take(rows, axis=0).T))) or 1.0)

    def vectors(self, scanpaths: Scanpaths, rows: np.ndarray) -> np.ndarray:
        return np.arcsinh(scanpaths.saccades.take(rows, axis=0) / (self.KNEE * self.median))

    def meaning(self, vector: np.ndarray) -> str:
        dx, dy = np.sinh(vector) * self.KNEE
        length, direction = np.hypot(dx, dy), COMPASS[round(np.arctan2(dy, dx) / (np.pi / 4)) % 8]
        return f"{_size(length, 1.5)} {direction} saccade ({_number(length * self.median)})"


VIEWS: dict[str, type[Position]] = {
    "position": Position,
    "motion": Motion,
    "turn": Turn,
    "sequence": Sequence,
}
#: Fixations a trial: one number, with no words.
COUNT = "count"


def _sample(mask: np.ndarray) -> np.ndarray:
    """Return enough of the marked rows for a scale."""
    rows = np.flatnonzero(mask)
    return rows[:: len(rows) // 10_000 + 1]


def _number(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _place(point: np.ndarray) -> str:
    return f"({_number(point[0])}, {_number(point[1])})"


def _size(ratio_to_median: float, factor: float) -> str:
    return "short" if ratio_to_median < 1 / factor else "long" if ratio_to_median > factor else "medium"
