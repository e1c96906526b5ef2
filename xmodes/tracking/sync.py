"""Log to MLflow whatever it lacks of a run's folder, once."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from getpass import getuser
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xmodes.errors import InputError
from xmodes.tracking.folder import RECORD, Record, Run, is_private
from xmodes.tracking.store import Store  # first: it turns MLflow's telemetry off

# isort: split
from mlflow import pyfunc
from mlflow.entities import LoggedModelOutput, Metric, Param, RunTag, ViewType
from mlflow.entities import Run as LoggedRun
from mlflow.utils.validation import MAX_PARAM_VAL_LENGTH, MAX_TAG_VAL_LENGTH


def sync_run(store: Store, run: Run, upload: bool = False, stopped: bool = False) -> bool:
    """Bring one run up to date in the store, and return whether anything was lacking.

    A remote store gets metrics and the parameters that are not private. All else can name a subject or
    hold its data, and goes there only with `upload`. With `stopped`, a run that is still at work is
    logged as killed.
    """
    with store.lock:
        record = run.record
        if record.experiment is None:
            return False
        if stopped and record.status == "running":
            record.status = "killed"
        in_full = upload or not store.remote
        logged = _find(store, record.id) or _create(store, run, record, in_full)
        if logged.info.lifecycle_stage == "deleted":
            return False

        # Each tag is set after the work that it vouches for, so a sync that breaks off is taken up again.
        state, tags, run_id = f"{record.status} {record.ended}", logged.data.tags, logged.info.run_id
        lacks_files = in_full and record.ended and tags.get("xmodes.files") != state
        lacks_state = tags.get("xmodes.state") != state
        if not (lacks_files or lacks_state):
            return False
        if lacks_files:
            _log_files(store, run, record, logged)
        _log_values(store, run, record, logged, in_full)
        done = ["xmodes.state", "xmodes.files"] if lacks_files else ["xmodes.state"]
        store.client.log_batch(run_id, tags=[RunTag(tag, state) for tag in done])
        return True


def close_orphans(store: Store) -> None:
    """End the runs that the store shows as running but whose process is gone."""
    running = _search(store, "attributes.status = 'RUNNING' and tags.`xmodes.id` != ''")
    # A remote store is not told a run's folder.
    runs = Run(store.runs).walk() if running and store.remote else []
    runs += [Run(store.runs / one.data.tags.get("xmodes.folder", "")) for one in running]
    by_id = {}
    for run in runs:
        with suppress(InputError):
            by_id[run.record.id] = run
    for logged in running:
        if logged.data.tags["xmodes.id"] in by_id:
            sync_run(store, by_id[logged.data.tags["xmodes.id"]])
        elif not store.remote and logged.info.lifecycle_stage == "active":
            # On a shared server it may be another machine's; here, its folder was deleted.
            store.client.set_terminated(logged.info.run_id, "KILLED")


def _search(store: Store, condition: str) -> list[LoggedRun]:
    experiments = store.client.search_experiments(ViewType.ALL)
    return store.client.search_runs([one.experiment_id for one in experiments], condition, ViewType.ALL)


def _find(store: Store, record_id: str | None) -> LoggedRun | None:
    return next(iter(_search(store, f"tags.`xmodes.id` = '{record_id}'")), None) if record_id else None


def _create(store: Store, run: Run, record: Record, in_full: bool) -> LoggedRun:
    tags = {
        "mlflow.user": getuser(),
        "mlflow.source.name": f"xmodes {record.task}",
        "xmodes.id": record.id,
        "xmodes.version": record.version,
        **{f"xmodes.{part}_hash": value for part, value in record.hashes.items()},
    }
    if in_full:
        tags["xmodes.folder"] = _address(store, run)
    if parent := _find(store, record.parent):
        tags["mlflow.parentRunId"] = parent.info.run_id
    experiment = store.experiment_id(str(record.experiment))
    return store.client.create_run(experiment, _milliseconds(record.started), tags, _name(record, in_full))


def _name(record: Record, in_full: bool) -> str:
    return (record.name if in_full else record.public_name or record.task)[:250]


def _log_values(store: Store, run: Run, record: Record, logged: LoggedRun, in_full: bool) -> None:
    run_id, when = logged.info.run_id, _milliseconds(record.ended or record.started)
    settings = {key: value for key, value in run.config.items() if key not in ("n_jobs", "tracking")}
    metrics = run.metrics if record.status == "finished" else {}
    store.client.log_batch(
        run_id,
        metrics=[
            Metric(_key(name), value, when, 0) for name, value in metrics.items() if math.isfinite(value)
        ],
        params=[
            Param(_key(name), str(value)[:MAX_PARAM_VAL_LENGTH])
            for name, value in _flat(settings)
            if in_full or not is_private(name)
        ],
        tags=[RunTag("xmodes.folder", _address(store, run))] if in_full else [],
    )
    if in_full and logged.info.run_name == _name(record, False) != _name(record, True):
        store.client.update_run(run_id, name=_name(record, True))
    if record.status == "running":
        store.client.update_run(run_id, "RUNNING")
    else:
        store.client.set_terminated(run_id, record.status.upper(), when if record.ended else None)


def _log_files(store: Store, run: Run, record: Record, logged: LoggedRun) -> None:
    run_id = logged.info.run_id
    description = "\n\n".join(filter(None, [record.error, *record.notes]))
    as_text = re.sub(r"[\\`*_\[\]<>!#$]", r"\\\g<0>", description)  # the UI renders Markdown
    store.client.set_tag(run_id, "mlflow.note.content", as_text[:MAX_TAG_VAL_LENGTH])
    for path in sorted(run.path.glob("[!.]*")):
        # A copy of the record would pass for a second run.
        if path == run.figures or (
            path.is_file() and path.name not in (RECORD, "metrics.json", run.model.name)
        ):
            store.client.log_artifact(run_id, str(path))
    outputs = store.client.get_run(run_id).outputs
    if record.status == "finished" and run.model.exists() and not (outputs and outputs.model_outputs):
        _log_model(store, run, logged)


def _log_model(store: Store, run: Run, logged: LoggedRun) -> None:
    # xmodes itself is left out: no index serves it, so a package of that name would be a stranger's.
    requirements = [f"{name}=={version(name)}" for name in ("numpy", "scikit-learn", "skops")]
    model = store.client.create_logged_model(logged.info.experiment_id, "model", logged.info.run_id)
    with TemporaryDirectory() as scratch:
        saved = str(Path(scratch, "model"))
        pyfunc.save_model(saved, "xmodes.tracking.models", str(run.model), pip_requirements=requirements)
        store.client.log_model_artifacts(model.model_id, saved)
    store.client.finalize_logged_model(model.model_id, "READY")
    store.client.log_outputs(logged.info.run_id, [LoggedModelOutput(model.model_id, 0)])


def _address(store: Store, run: Run) -> str:
    """Locate a folder from runs/ if it lies inside, so that the two can move together."""
    folder = run.path.resolve()
    return str(folder.relative_to(store.runs) if folder.is_relative_to(store.runs) else folder)


def _flat(config: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _key(name: str) -> str:
    """One character that MLflow forbids in a key would lose the whole batch."""
    return re.sub(r"[^\w./ -]", "_", name)


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000)
