"""What a task gives the command line and tracking: a study to run, and its result."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from xmodes.evaluation.runner import Runner

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass
class Picture:
    """A figure that is drawn only when someone asks for it."""

    caption: str
    draw: Callable[[], "Figure"]


def deferred(module: str, function: str, *arguments: Any) -> Callable[[], "Figure"]:
    """Put off a call that draws, and with it the import of its module and of Matplotlib."""
    return lambda: getattr(import_module(module), function)(*arguments)


@dataclass
class Result:
    """Everything that a run found.

    Attributes
    ----------
    title : the method and the data, in a few words.
    metrics : flat and aggregate. `NAME_low` and `NAME_high` bound the 95% interval of `NAME`.
    labels : the metrics that the table of results shows, in order, each with its name for a reader.
    headline : the metric by which a sweep ranks its runs: "auc" or "rmse".
    tables : saved as NAME.csv. "predictions" is out of fold; "draws" is `bootstrap.draws_table`'s.
    shown : the small tables that the report prints, each with its caption.
    pictures : saved as NAME.png and NAME.pdf.
    notes : sentences that a reader must see beside the scores.
    model : refitted on all the data; made of estimators, arrays and plain values.
    """

    title: str
    metrics: dict[str, float] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    headline: str = ""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    shown: dict[str, str] = field(default_factory=dict)
    pictures: dict[str, Picture] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    model: Any = None


@dataclass
class Study:
    """Checked data and folds, with the work still to do.

    Attributes
    ----------
    data_hash : of the content that the run reads.
    folds_hash : of the samples, their labels, their folds and the bootstrap draws. Runs are paired
        only if both hashes agree.
    methods : the registered names that the run uses.
    method_files_hash : of the files that the methods' parameters name, such as areas of interest.
    """

    data_hash: str
    folds_hash: str
    methods: list[str]
    run: Callable[[Runner], Result]
    method_files_hash: str = ""


def content_hash(*parts: Any) -> str:
    """Hash tables, arrays, bytes and plain values by their content."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, pd.DataFrame | pd.Series):
            part = pd.util.hash_pandas_object(part, index=False).to_numpy()
        if isinstance(part, np.ndarray):
            digest.update(repr(part.shape).encode())
            part = part.tolist() if part.dtype.kind in "OUT" else part.tobytes()
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()[:16]
