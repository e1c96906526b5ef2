"""Views of a scanpath: the vectors, one for a fixation or a saccade, that words are learned on."""

from typing import Self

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
    KNEE = 0.25  # of the median saccade: asinh is linear below it, logarithmic above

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
        rows = np.flatnonzero(with_time if self.timed else usable)
        rows = rows[:: len(rows) // 10_000 + 1]
        self.saccade = float(np.median(np.hypot(*self._steps(scanpaths, rows).T))) or 1.0
        self.duration = float(np.median(scanpaths.duration[rows])) if self.timed else 1.0
        self.scale = np.ones(2 + self.timed)
        self.scale = self.vectors(scanpaths, rows).std(axis=0).clip(min=1e-6)
        return self

    def _steps(self, scanpaths: Scanpaths, rows: np.ndarray) -> np.ndarray:
        return scanpaths.points.take(rows, axis=0) - scanpaths.points.take(rows - 1, axis=0)

    def vectors(self, scanpaths: Scanpaths, rows: np.ndarray) -> np.ndarray:
        columns = [np.arcsinh(self._steps(scanpaths, rows) / (self.KNEE * self.saccade))]
        if self.timed:
            columns.append(np.log(scanpaths.duration[rows] / self.duration)[:, None])
        return np.hstack(columns) / self.scale

    def meaning(self, centre: np.ndarray) -> str:
        raw = centre * self.scale
        dx, dy = np.sinh(raw[:2]) * self.KNEE
        length, direction = np.hypot(dx, dy), COMPASS[round(np.arctan2(dy, dx) / (np.pi / 4)) % 8]
        text = f"{_size(length, 1.5)} {direction} saccade ({_number(length * self.saccade)})"
        if self.timed:
            text += f", {_size(np.exp(raw[2]), 1.25)} fixation ({np.exp(raw[2]) * self.duration:.0f} ms)"
        return text


VIEWS: dict[str, type[Position]] = {"position": Position, "motion": Motion, "sequence": Sequence}
#: Fixations a trial: one number, with no words.
COUNT = "count"


def _number(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _place(point: np.ndarray) -> str:
    return f"({_number(point[0])}, {_number(point[1])})"


def _size(ratio_to_median: float, factor: float) -> str:
    return "short" if ratio_to_median < 1 / factor else "long" if ratio_to_median > factor else "medium"
