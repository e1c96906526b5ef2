"""MLflow's web interface, in one process, with a link that opens on the table of runs."""

import json
import logging
import os
import socket
import warnings
from typing import Any

from xmodes.tracking.store import Store

_VIEW = "xmodes"
_METRICS = {
    "auc": ["auc", "auc_low", "auc_high", "accuracy", "sensitivity", "specificity"],
    "rmse": ["rmse", "rmse_low", "rmse_high", "mae", "r2"],
}
# On a first visit the page would open its assistant's panel, and show each run among the GenAI pages.
_FIRST_VISIT = b"""<head><script>
localStorage["mlflow.assistant.fab.autoOpenedOnFirstLoad_v1"] = "true";
localStorage["mlflow.workflowType_v1"] ??= '"machine_learning"';
</script>"""


def table_links(store: Store) -> dict[str, str]:
    """Return each experiment's address on the server, latest first.

    MLflow hides metric columns and a sweep's runs at first, so each link names a saved view that shows them.
    """
    links = []
    for experiment in store.client.search_experiments():
        runs = store.client.search_runs([experiment.experiment_id], "tags.`xmodes.id` != ''", max_results=100)
        if not runs:
            continue
        headline = "rmse" if any("rmse" in run.data.metrics for run in runs) else "auc"
        columns = [f"metrics.`{name}`" for name in _METRICS[headline]]
        view = {
            "orderByKey": "attributes.end_time",  # only the order by start folds a sweep's runs away
            "orderByAsc": False,
            "selectedColumns": columns,
            "columnOrder": columns,
            "columnWidths": dict.fromkeys(columns, 120),
        }
        tag = f"mlflow.sharedViewState.{_VIEW}"
        store.client.set_experiment_tag(experiment.experiment_id, tag, json.dumps(view))
        query = f"workflowType=machine_learning&viewStateShareKey={_VIEW}"
        links.append((runs[0].info.start_time, experiment.name, f"{experiment.experiment_id}/runs?{query}"))
    return {name: f"/#/experiments/{link}" for _, name, link in sorted(links, reverse=True)}


def serve(store: Store, listener: socket.socket) -> None:
    """Answer on `listener` until interrupted. `mlflow ui` would start 16 processes to do so."""
    os.environ.update(
        _MLFLOW_SERVER_FILE_STORE=store.uri,
        _MLFLOW_SERVER_REGISTRY_STORE=store.uri,
        _MLFLOW_SERVER_ARTIFACT_ROOT=str(store.artifacts),
        MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false",
        MLFLOW_ENABLE_AI_GATEWAY="false",
    )
    warnings.filterwarnings("ignore", module="mlflow")  # of its own use of other libraries
    # The page asks for a presigned link before each file, and does without.
    logging.getLogger("mlflow.server.handlers").addFilter(lambda entry: "Presigned" not in entry.getMessage())
    import uvicorn
    from mlflow.server import app as flask_app
    from mlflow.server import fastapi_app

    flask_app.after_request(_with_first_visit)
    mlflow_app = fastapi_app.app

    async def app(scope: Any, receive: Any, send: Any) -> None:
        # MLflow's assistant has no switch. It looks for language models, and would show them the runs.
        if "/mlflow/assistant" in scope.get("path", ""):
            await send({"type": "http.response.start", "status": 403})
            await send({"type": "http.response.body"})
        else:
            await mlflow_app(scope, receive, send)

    uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1)).run([listener])


def _with_first_visit(response: Any) -> Any:
    from flask import request

    if request.path == "/":
        response.direct_passthrough = False
        response.data = response.data.replace(b"<head>", _FIRST_VISIT, 1)
    return response
