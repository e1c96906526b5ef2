"""A simulated scene whose right explanation is known."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xmodes.errors import InputError
from xmodes.options import check_whole
from xmodes.regression.corruption import random_block
from xmodes.regression.descriptors import Columns
from xmodes.regression.descriptors.base import lattice
from xmodes.regression.sources.base import KnownExplanation, Panel, Samples, Source
from xmodes.regression.sources.table import Table

SHAPE = (24, 32)
PIXELS = lattice(*map(np.arange, SHAPE))[:, ::-1]
TARGET = "temperature"
NOISE = 10.0  # grey levels
OCCLUDED_SHARE = 0.2  # of the frames
OCCLUDER_AREA = 0.1


def simulate_scene(n_samples: int = 300, seed: int = 0) -> tuple[pd.DataFrame, KnownExplanation]:
    """Simulate grey frames of a mountain and a tree, with a column for each pixel and one for temperature.

    The snow melts and the tree comes into leaf as it gets warmer; nothing else depends on the temperature.
    A black or white block hides a part of one frame in five.
    """
    x, y = PIXELS.T
    mountain = (y >= 3 + 0.9 * np.abs(x - 9)) & (y < 18)
    snow = mountain & (y < 11)
    crown = (x - 24) ** 2 + (y - 10) ** 2 <= 27
    trunk = (np.abs(x - 23.5) < 1) & (y > 10) & (y < 21)
    scenery = np.select([crown, trunk, snow, mountain, y >= 18], [100, 70, 190, 115, 140], 175 - y)
    gain = np.select([crown, snow], [-1.0, -0.7])  # grey levels a degree

    rng = np.random.default_rng(seed)
    temperature = rng.uniform(-5, 25, n_samples)
    frames = scenery + np.outer(temperature - 10, gain) + rng.normal(0, NOISE, (n_samples, len(x)))
    occluded = np.zeros(frames.shape, dtype=bool)
    for index in np.flatnonzero(rng.random(n_samples) < OCCLUDED_SHARE):
        occluded[index].reshape(SHAPE)[random_block(SHAPE, OCCLUDER_AREA, rng)] = True
        frames[index, occluded[index]] = rng.normal(rng.choice([15, 245]), NOISE / 3, occluded[index].sum())
    table = pd.DataFrame(np.c_[temperature, frames], columns=[TARGET, *(f"x{x}_y{y}" for x, y in PIXELS)])
    return table, KnownExplanation(gain**2 / (gain**2).sum(), occluded)


@dataclass
class Scene(Source):
    """The simulated frames. A model trained on them also predicts for a table with their columns."""

    name = "scene"

    target: Any = TARGET
    n_samples: int = 300
    seed: int = 0

    def __post_init__(self) -> None:
        check_whole("data.n_samples", self.n_samples, 1)
        check_whole("data.seed", self.seed, 0)

    @property
    def title(self) -> str:
        return "the simulated scene" if self.path is None else super().title

    @property
    def names_rows(self) -> bool:
        return True

    def check_training_options(self) -> None:
        if self.path is not None or self.target != TARGET or self.positive is not None:
            raise InputError(
                "The default data is a simulated scene, which reads no file. "
                "For your own, add data=table, data=webcam, data=faces or data=volumes."
            )

    def read(self) -> pd.DataFrame:
        return simulate_scene(self.n_samples, self.seed)[0] if self.path is None else super().read()

    def open(self, table: pd.DataFrame, truth: np.ndarray, reserved: list[str], group_size: int) -> Samples:
        if group_size != 1 or len(reserved) > 1:
            raise InputError("The simulated scene has no use for regressor.group_size, or columns for cv.")
        return self.open_new(table, Columns(list(table.columns.drop(TARGET))))

    def open_new(self, table: pd.DataFrame, descriptor: Columns) -> Samples:
        return Table(self.path).open_new(table, descriptor)

    def notes(self, samples: Samples) -> list[str]:
        return ["The data is simulated. For your own, see data=table."] if self.path is None else []

    def known_explanation(self) -> KnownExplanation:
        return simulate_scene(self.n_samples, self.seed)[1]

    def has_pictures(self) -> bool:
        return True

    def mean_item(self, items: np.ndarray) -> np.ndarray:
        return pd.DataFrame(items).mean().to_numpy()

    def view(self, item: np.ndarray, descriptor: Columns, focus: int | None) -> list[Panel]:
        return [Panel(item.reshape(SHAPE), PIXELS, side=1)]
