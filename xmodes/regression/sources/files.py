"""Samples that are files: read one at a time, so that memory never holds them all."""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import ExifTags, Image, ImageOps

from xmodes import tables
from xmodes.errors import InputError, listed
from xmodes.regression.corruption import inside, random_block
from xmodes.regression.descriptors import Descriptor
from xmodes.regression.sources.base import Samples, Source
from xmodes.tables.files import expanded

MOST_AVERAGED = 200


@dataclass
class Lazy:
    """A sequence that calls `load(key)` for each item. An array of indices gives another such sequence."""

    load: Callable[[Any], Any]
    keys: np.ndarray

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, index: Any) -> Any:
        return self.load(self.keys[index]) if np.ndim(index) == 0 else Lazy(self.load, self.keys[index])


@dataclass
class Painted:
    """Items with a block painted on each. `paint(row)` gives an item and its block, the same each time."""

    paint: Callable[[int], tuple[Any, tuple[slice, ...]]]
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Any:
        return self.paint(self.rows[index])[0]

    def covered(self, descriptor: Descriptor) -> np.ndarray:
        """Tell which covariates have their centre under the block, shape (n_items, n_covariates)."""
        return np.array(
            [inside(block, descriptor.positions(item)) for item, block in map(self.paint, self.rows)]
        )


@dataclass
class ImageSource(Source):
    """A table whose `file` column names images or volumes, relative to the table."""

    @property
    def folder(self) -> Path:
        """Where relative names start."""
        return expanded(str(self.path)).parent if self.is_file else Path()

    @property
    def title(self) -> str:
        return f"{self.folder.resolve().name}/{super().title}" if self.is_file else self.name

    def id_columns(self) -> list[str]:
        return ["file"]

    def open(self, table: pd.DataFrame, truth: np.ndarray, reserved: list[str], group_size: int) -> Samples:
        if group_size != 1:
            raise InputError(f"data={self.name} sets regressor.group_size itself. Remove that option.")
        return self.open_new(table, None)

    def open_new(self, table: pd.DataFrame, descriptor: Any) -> Samples:
        names = file_names(table, self.where)
        paths = np.array([locate(name, self.folder) for name in names])
        if missing := [name for name, path in zip(names, paths, strict=True) if not path.is_file()]:
            raise InputError(
                f"{self.where} names files that are not there: {listed(missing)}. "
                f"Names are relative to {self.folder.resolve()}."
            )
        return Samples.describe(names, *self.open_files(table, paths, descriptor))

    def open_files(self, table: pd.DataFrame, paths: np.ndarray, fitted: Any) -> tuple[Lazy, Descriptor]:
        """Check the files against each other or a fitted descriptor. Returns the items and the descriptor."""
        raise NotImplementedError

    def fingerprint(self, samples: Samples) -> Any:
        paths = (locate(name, self.folder) for name in samples.names)
        return [hashlib.sha256(path.read_bytes()).digest() for path in paths]

    def painted(self, samples: Samples, rows: np.ndarray, fraction: float, seed: int) -> Painted:
        """Cover `fraction` of each row's item with a block."""
        return Painted(
            lambda row: self.paint(samples.items[row], fraction, np.random.default_rng([seed, 2, row])), rows
        )

    def paint(self, item: Any, fraction: float, rng: np.random.Generator) -> tuple[Any, tuple[slice, ...]]:
        """Return a copy of an item under a block of one random colour, and the block."""
        image, block = item.copy(), random_block(item.shape[:2], fraction, rng)
        image[block] = rng.integers(256, size=3)
        return image, block

    def has_pictures(self) -> bool:
        return True

    def mean_item(self, items: Any) -> Any:
        some = spread_over(items)
        return sum(some[index].astype(np.float32) for index in range(len(some))) / len(some)


def spread_over(items: Lazy) -> Lazy:
    """Take enough evenly spaced items for a mean image."""
    return items[np.arange(0, len(items), -(-len(items) // MOST_AVERAGED))]


def file_names(table: pd.DataFrame, where: str) -> np.ndarray:
    """Return a table's `file` column."""
    names = table[tables.column(table, "file", where)]
    if len(empty := table.index[names.isna()]):
        raise InputError(f"{where}, row {empty[0]}: 'file' is empty. Name the file, or remove the row.")
    return names.astype(str).to_numpy(object)


def locate(name: str, folder: Path) -> Path:
    """Return the path of a file named in a table, which may have been written on Windows."""
    return folder / expanded(name.replace("\\", "/"))


def check_alike(
    paths: np.ndarray, traits: Sequence[Hashable], expected: Any, say: Callable[[Any], str]
) -> Any:
    """Return the trait `expected`, or else the commonest, and refuse files that have another."""
    others = "most others are" if expected is None else "the model was trained on"
    expected = Counter(traits).most_common(1)[0][0] if expected is None else expected
    if odd := [index for index, trait in enumerate(traits) if trait != expected]:
        more = f" {len(odd) - 1} more differ: {listed(path.name for path in paths[odd[1:]])}." * (
            len(odd) > 1
        )
        raise InputError(
            f"{paths[odd[0]]} is {say(traits[odd[0]])}, but {others} {say(expected)}.{more} "
            "Bring them into line, or leave them out of the table."
        )
    return expected


@contextmanager
def reading(path: Path, kind: str, *faults: type[Exception]) -> Iterator[None]:
    """Turn a library's complaint about a file into one line that names it."""
    expected: tuple[type[Exception], ...] = (OSError, ValueError, EOFError, *faults)
    try:
        yield
    except InputError:
        raise
    except expected as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path} cannot be read as {kind} ({cause}). Replace it, or leave it out.") from None


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    with reading(path, "an image", SyntaxError, Image.DecompressionBombError), Image.open(path) as image:
        yield image


def image_shape(path: Path) -> tuple[int, int]:
    """Return an image's height and width when upright."""
    with _opened(path) as image:
        on_its_side = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        # Pillow turns a TIFF's size by itself.
        return image.size if on_its_side and image.format != "TIFF" else image.size[::-1]


def read_image(path: Path) -> np.ndarray:
    """Read an image upright, as RGB from 0 to 255: bytes, or floats if it has more than 8 bits."""
    with _opened(path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):  # `convert` would clip these at 255
            return np.dstack([np.asarray(image, dtype=np.float32) / 257] * 3)
        if image.mode == "F":
            raise InputError(f"{path} holds floats, whose range is unknown. Save it with 8 or 16 bits.")
        return np.asarray(image if image.mode == "RGB" else image.convert("RGBA").convert("RGB"))
