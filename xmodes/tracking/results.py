"""Write a result into its run's folder."""

import math
from functools import partial

import numpy as np

from xmodes.evaluation.study import Result
from xmodes.tracking.folder import Record, Run, describe_failure, write_json
from xmodes.tracking.models import save_model
from xmodes.tracking.report import write_report
from xmodes.tracking.spreadsheets import write_csv


def save_result(result: Result, run: Run, record: Record) -> None:
    """Write the metrics, tables, figures, model and report, and describe them in `record`."""
    record.title, record.headline = result.title, result.headline
    record.labels, record.shown, record.notes = result.labels, result.shown, list(result.notes)
    record.pictures = {name: picture.caption for name, picture in result.pictures.items()}
    if result.metrics:
        plain = {name: np.asarray(value).item() for name, value in result.metrics.items()}
        write_json(run.path / "metrics.json", {n: v if math.isfinite(v) else None for n, v in plain.items()})
    record.tables = {
        name: write_csv(table, run.path / f"{name}.csv") for name, table in result.tables.items()
    }

    chores = [partial(_save_picture, result, name, run) for name in result.pictures]
    if result.model is not None:
        chores.insert(0, partial(_save_model, result, run))
    record.notes += filter(None, [chore() for chore in chores])
    write_report(run, record, result.tables)


def _save_picture(result: Result, name: str, run: Run) -> None:
    from xmodes.drawing import save_figure

    run.figures.mkdir(exist_ok=True)
    save_figure(result.pictures[name].draw, run.figures / name)


def _save_model(result: Result, run: Run) -> str | None:
    """Return a note if skops cannot store what a plugin keeps: the scores are worth having even so."""
    try:
        save_model(result.model, run.model)
    except Exception as error:
        run.model.unlink(missing_ok=True)
        return f"The model could not be saved ({describe_failure(error)}). Try the method with xmodes check."
    return None
