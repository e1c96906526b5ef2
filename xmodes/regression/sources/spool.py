"""Keep decoded frames on disk: every fold needs their pixels again, and memory should not hold them."""

import math
import shutil
import tempfile
import weakref

import numpy as np

from xmodes.regression.sources.files import read_image

MOST_BYTES = 8 * 2**30


class Spool:
    """Reads frames of one shape by index, decoding each once as far as a nameless temporary file has room."""

    def __init__(self, paths: np.ndarray, shape: tuple[int, ...]) -> None:
        self.paths, self.shape, self.size = paths, shape, math.prod(shape)
        room = min(MOST_BYTES, shutil.disk_usage(tempfile.gettempdir()).free // 8)
        self.n_slots = min(len(paths), room // self.size)
        self.kept: set[int] = set()
        self.file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lives as long as the spool
        weakref.finalize(self, self.file.close)
        self.file.truncate(self.n_slots * self.size)

    def read(self, index: int) -> np.ndarray:
        """Return a frame as `read_image` does."""
        if index in self.kept:
            return np.array(self._slot(index))
        frame = read_image(self.paths[index])
        if index < self.n_slots and frame.dtype == np.uint8:
            self._slot(index)[:] = frame
            self.kept.add(index)
        return frame

    def _slot(self, index: int) -> np.ndarray:
        # Mapped anew each time, so that threads share no file position and no pages stay resident.
        return np.memmap(self.file, np.uint8, "r+", int(index) * self.size, self.shape)
