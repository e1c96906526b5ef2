"""What every source of samples offers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from xmodes import tables
from xmodes.errors import InputError
from xmodes.regression.descriptors import Descriptor


@dataclass
class Samples:
    """Named samples. `items` is what the descriptor reads, and `summary` what it made of each alone."""

    names: np.ndarray
    items: Any
    descriptor: Descriptor
    summary: np.ndarray

    @classmethod
    def describe(cls, names: np.ndarray, items: Any, descriptor: Descriptor) -> Self:
        """Read each item, and keep its summary."""
        return cls(names, items, descriptor, descriptor.summarise(items))

    @property
    def n_covariates(self) -> int:
        """Count the covariates, with those that a mask leaves out."""
        return self.summary.shape[1]

    def take(self, rows: np.ndarray) -> "Samples":
        """Return some of the samples."""
        return Samples(self.names[rows], self.items[rows], self.descriptor, self.summary[rows])


@dataclass
class Panel:
    """A picture to draw covariates on.

    Attributes
    ----------
    points : each covariate's x and y in the image.
    side : the width of the square that a covariate covers; None for a dot.
    present : which covariates lie in this plane.
    limits : the values of black and white.
    aspect : a pixel's height over its width.
    across : a label for the horizontal axis.
    """

    image: np.ndarray
    points: np.ndarray
    side: float | None
    present: Any = True
    limits: tuple[float, float] = (0, 255)
    aspect: float = 1.0
    title: str = ""
    across: str = ""


class KnownExplanation(NamedTuple):
    """The true weight of each covariate, and which are occluded in each sample."""

    weights: np.ndarray
    occluded: np.ndarray


@dataclass
class Source:
    """The options of one kind of data, and how to read it. conf/data/ describes the options."""

    name: ClassVar[str]

    path: Any = None
    target: Any = None
    positive: Any = None

    @property
    def is_file(self) -> bool:
        """Whether the table is a file, and not a DataFrame."""
        return not isinstance(self.path, pd.DataFrame)

    @property
    def where(self) -> str:
        """Name the table in a message."""
        return str(self.path) if self.is_file else "The table"

    @property
    def title(self) -> str:
        """Name the data in a heading."""
        return Path(self.path).name if self.is_file else "a table"

    @property
    def names_rows(self) -> bool:
        """Whether samples are named by their row's number."""
        return False

    @property
    def splits_seasons(self) -> bool:
        """Whether a dated target is predicted in a seasonal and a daily part."""
        return False

    def check_training_options(self) -> None:
        """Refuse options that no model could be trained with."""
        if self.path is None or self.target is None:
            raise InputError(f"data={self.name} needs data.path=FILE and data.target=COLUMN.")

    def read(self) -> pd.DataFrame:
        """Return the table, with a row for each sample."""
        if self.path is None:
            raise InputError("Name the table of samples with data.path=FILE.")
        if self.is_file:
            table = tables.read_table(str(self.path), ids=self.id_columns())
        else:
            table = self.path.rename(columns=str)
            table = table if table.index.is_unique else table.reset_index(drop=True)
        if table.empty:
            raise InputError(f"{self.where} has no rows.")
        return table

    def id_columns(self) -> list[str]:
        """Name the columns that identify samples, and so stay as they are written."""
        return []

    def open(self, table: pd.DataFrame, truth: np.ndarray, reserved: list[str], group_size: int) -> Samples:
        """Check and summarise training samples. The `reserved` columns are no features."""
        raise NotImplementedError

    def open_new(self, table: pd.DataFrame, descriptor: Any) -> Samples:
        """Check and summarise samples for a fitted descriptor."""
        raise NotImplementedError

    def dates(self, table: pd.DataFrame) -> np.ndarray | None:
        """Return the samples' dates, if the target may follow the seasons."""
        return None

    def clock(self, table: pd.DataFrame) -> np.ndarray | None:
        """Return the samples' places in time, if neighbours are alike."""
        return None

    def fingerprint(self, samples: Samples) -> Any:
        """Return something that changes with the data, and not with the way it is described."""
        return samples.items

    def notes(self, samples: Samples) -> list[str]:
        """Say what a reader should know of the data."""
        return []

    def suspicions(self, samples: Samples, truth: np.ndarray) -> list[str]:
        """Say what might flatter the scores, though it is no plain fault."""
        return []

    def known_explanation(self) -> KnownExplanation | None:
        """Return the right explanation, which only a simulation has."""
        return None

    def has_pictures(self) -> bool:
        """Whether `mean_item` and `view` work."""
        return False

    def mean_item(self, items: Any) -> Any:
        """Average the items."""
        raise NotImplementedError

    def view(self, item: Any, descriptor: Any, focus: int | None) -> list[Panel]:
        """Picture an item. A volume is cut through the covariate `focus`, or else through its middle."""
        raise NotImplementedError
