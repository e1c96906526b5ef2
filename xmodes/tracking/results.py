"""Write a result into its run's folder."""

import math
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits

from xmodes.core.threads import limit_threads, thread_count
from xmodes.evaluation.study import Picture, Result
from xmodes.tracking.folder import Record, Run, describe_failure, write_json
from xmodes.tracking.models import save_model
from xmodes.tracking.report import write_report
from xmodes.tracking.spreadsheets import write_csv


def save_result(result: Result, run: Run, record: Record) -> None:
    """Write the metrics, tables, figures, model and report, and describe them in `record`."""
    record.title, record.headline = result.title, result.headline
    record.labels, record.shown, record.notes = result.labels, result.shown, list(result.notes)
    record.pictures = {name: picture.caption for name, picture in result.pictures.items()}
    with _drawing(result.pictures, run):
        if metrics := {name: np.asarray(value).item() for name, value in result.metrics.items()}:
            write_json(
                run.path / "metrics.json", {n: v if math.isfinite(v) else None for n, v in metrics.items()}
            )
        for name, table in result.tables.items():
            record.tables[name] = write_csv(table, run.path / f"{name}.csv")
        if result.model is not None:
            try:
                save_model(result.model, run.model)
            except Exception as error:  # a plugin keeps what skops cannot store; its scores still count
                run.model.unlink(missing_ok=True)
                record.notes.append(f"The model could not be saved ({describe_failure(error)}).")
    write_report(run, record, result.tables)


@contextmanager
def _drawing(pictures: dict[str, Picture], run: Run) -> Iterator[None]:
    """Save the figures, beside the block's own work where possible.

    Drawing holds the GIL and can take longer than the fits. Forked processes share it out, on Linux,
    where they are safe and need no copy of the data.
    """
    if not pictures:
        yield
        return
    from xmodes.drawing import save_figure

    def draw(names: list[str]) -> None:
        run.figures.mkdir(exist_ok=True)
        for name in names:
            save_figure(pictures[name].draw, run.figures / name)

    count = min(thread_count(), len(pictures))
    shares = [list(pictures)[start::count] for start in range(count)]
    helpers = {}
    if sys.platform == "linux" and thread_count() > 1:
        for number, share in enumerate(shares):
            helpers[number] = multiprocessing.get_context("fork").Process(target=_help, args=(draw, share))
            helpers[number].start()
    yield
    for number, share in enumerate(shares):
        if number in helpers:
            helpers[number].join()
        if number not in helpers or helpers[number].exitcode:
            draw(share)


def _help(draw: Callable[[list[str]], None], names: list[str]) -> None:
    """Draw in a forked process. If that fails the parent draws again, and so meets the error itself."""
    try:
        with threadpool_limits(1), limit_threads(1):
            draw(names)
    except BaseException:
        os._exit(1)
    os._exit(0)
