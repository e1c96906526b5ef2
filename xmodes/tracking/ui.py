"""MLflow's web interface, in one process, with a link that opens on the table of runs."""

import json
import os
import socket

from xmodes.tracking.store import Store

_VIEW = "xmodes"
_METRICS = {
    "auc": ["auc", "auc_low", "auc_high", "accuracy", "sensitivity", "specificity"],
    "rmse": ["rmse", "rmse_low", "rmse_high", "mae", "r2"],
}


def table_links(store: Store) -> dict[str, str]:
    """Return each experiment's address on the server, latest first.

    MLflow hides metric columns and a sweep's runs at first, so each link names a saved view that shows them.
    """
    links = []
    for experiment in store.client.search_experiments():
        runs = store.client.search_runs([experiment.experiment_id], "tags.`xmodes.id` != ''", max_results=100)
        if not runs:
            continue
        logged = {name for run in runs for name in run.data.metrics}
        metrics = _METRICS["rmse" if "rmse" in logged else "auc"]
        view = {
            "selectedColumns": [f"metrics.`{name}`" for name in metrics],
            "runsExpanded": {run.data.tags.get("mlflow.parentRunId", run.info.run_id): True for run in runs},
        }
        store.client.set_experiment_tag(
            experiment.experiment_id, f"mlflow.sharedViewState.{_VIEW}", json.dumps(view)
        )
        query = f"workflowType=machine_learning&viewStateShareKey={_VIEW}"
        links.append((runs[0].info.start_time, experiment.name, f"{experiment.experiment_id}/runs?{query}"))
    return {name: f"/#/experiments/{link}" for _, name, link in sorted(links, reverse=True)}


def serve(store: Store, listener: socket.socket) -> None:
    """Answer on `listener` until interrupted. `mlflow ui` would start 16 processes to do so."""
    import uvicorn
    from mlflow.server import constants

    os.environ[constants.BACKEND_STORE_URI_ENV_VAR] = os.environ[constants.REGISTRY_STORE_URI_ENV_VAR] = (
        store.uri
    )
    os.environ[constants.ARTIFACT_ROOT_ENV_VAR] = str(store.artifacts)
    os.environ["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"
    config = uvicorn.Config("mlflow.server.fastapi_app:app", log_level="error", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])
