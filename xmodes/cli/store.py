"""xmodes sync and xmodes ui."""

import os
import socket
import sys
from pathlib import Path

from xmodes.errors import InputError
from xmodes.tracking.folder import RUNS, Run, describe_failure
from xmodes.tracking.store import Store
from xmodes.tracking.sync import close_orphans, sync_run
from xmodes.tracking.ui import serve, table_links

DEFAULT_PORT = 5000


def sync(folders: list[str], upload: bool) -> int:
    """Log whatever the store lacks of the runs in these folders."""
    for folder in folders or [str(RUNS)]:
        if not Run(folder).walk():
            raise InputError(f"There are no runs in {Path(folder).absolute()}. Name a folder that has some.")
    runs = [run for folder in folders or [str(RUNS)] for run in Run(folder).walk()]
    logged, unreadable = _sync(_open(os.environ.get("MLFLOW_TRACKING_URI")), runs, upload)
    print(
        f"Logged {logged} of {len(runs)} runs; the store lacked nothing of {len(runs) - logged - unreadable}."
    )
    return int(unreadable > 0)


def ui(port: int | None) -> int:
    """Serve the local store, after bringing it up to date."""
    uri = os.environ.get("MLFLOW_TRACKING_URI")
    if uri and not uri.startswith("sqlite:"):
        print("MLFLOW_TRACKING_URI names a server with its own interface. This one shows the runs in runs/.")
        uri = None
    runs = Run(RUNS).walk()
    if not (runs or uri or (RUNS / "mlflow.db").exists()):
        raise InputError(
            f"There are no runs in {RUNS.absolute()}. Make one with xmodes classify, or go to yours."
        )
    with _listen(port) as listener:
        store = _open(uri)
        _sync(store, runs, upload=False)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        for name, link in (table_links(store) or {"MLflow": "/"}).items():
            print(f"{name}: {address}{link}", flush=True)
        print("Ctrl-C stops the server.", flush=True)
        serve(store, listener)
    return 0


def _open(uri: str | None) -> Store:
    try:
        store = Store(uri=uri)
        close_orphans(store)
    except Exception as error:
        fix = (
            "Check MLFLOW_TRACKING_URI." if uri else "Delete runs/mlflow.db, and xmodes sync will rebuild it."
        )
        raise InputError(
            f"The MLflow store cannot be opened ({describe_failure(error)[:300]}). {fix}"
        ) from None
    return store


def _sync(store: Store, runs: list[Run], upload: bool) -> tuple[int, int]:
    """Count the runs that were logged, and those that could not be."""
    logged = failed = 0
    for run in runs:
        try:
            logged += sync_run(store, run, upload)
        except Exception as error:
            failed += 1
            print(f"Error: {run.path} was not logged: {describe_failure(error)}", file=sys.stderr)
    return logged, failed


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except (OSError, OverflowError):
        if port is not None:
            raise InputError(
                f"Port {port} is taken or not allowed. Choose another, or leave --port out."
            ) from None
        return socket.create_server(("127.0.0.1", 0))
