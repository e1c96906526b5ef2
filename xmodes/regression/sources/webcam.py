"""Frames from a fixed camera."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xmodes.errors import InputError
from xmodes.options import check_switch, check_whole
from xmodes.regression.descriptors import Descriptor, RegionCovariances
from xmodes.regression.folds import read_dates
from xmodes.regression.sources.base import Panel
from xmodes.regression.sources.files import ImageSource, Lazy, check_alike, image_shape
from xmodes.regression.sources.spool import Spool

TIME_COLUMNS = ("datetime", "timestamp", "date_time", "date/time", "date", "time")


@dataclass
class Webcam(ImageSource):
    """Frames of one size, with their dates if the table has them."""

    name = "webcam"

    time: Any = None
    seasonal: bool = True
    patch: int = 15
    means: bool = True
    correlations: bool = True

    def __post_init__(self) -> None:
        check_whole("data.patch", self.patch, 2)
        for option in ("seasonal", "means", "correlations"):
            check_switch(f"data.{option}", getattr(self, option))

    @property
    def splits_seasons(self) -> bool:
        return self.seasonal

    def open_files(self, table: pd.DataFrame, paths: np.ndarray, fitted: Any) -> tuple[Lazy, Descriptor]:
        shapes = [image_shape(path) for path in paths]
        height, width = check_alike(paths, shapes, fitted and fitted.shape_, "{0[1]}×{0[0]} pixels".format)
        if fitted is None and self.patch > min(height, width):
            raise InputError(f"data.patch={self.patch} is too large for frames of {width}×{height} pixels.")
        frames = Lazy(Spool(paths, (height, width, 3)).read, np.arange(len(paths)))
        return frames, fitted or RegionCovariances(self.patch, self.means, self.correlations)

    def dates(self, table: pd.DataFrame) -> np.ndarray | None:
        present = set(map(str.casefold, table.columns))
        name = self.time or next((name for name in TIME_COLUMNS if name in present), None)
        return None if name is None or self.time is False else read_dates(table, name, self.where)

    def clock(self, table: pd.DataFrame) -> np.ndarray:
        dates = self.dates(table)
        return np.arange(len(table)) if dates is None else dates

    def view(self, item: np.ndarray, descriptor: RegionCovariances, focus: int | None) -> list[Panel]:
        return [Panel(item, descriptor.positions(item)[:, ::-1], descriptor.patch)]
