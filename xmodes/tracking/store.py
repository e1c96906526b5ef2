"""Open the MLflow store: SQLite under runs/, or whatever MLFLOW_TRACKING_URI names."""

import logging
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from xmodes.tracking.folder import RUNS

# MLflow reads these as it is imported. It must call nobody but the store, and give up soon on a dead one.
os.environ.update(
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_MODEL_CATALOG_URI="",
    MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT="true",
)
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "30")
os.environ.setdefault("MLFLOW_UV_AUTO_DETECT", "false")

from mlflow import MlflowClient
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
from sqlalchemy import URL, make_url

logging.getLogger("mlflow").setLevel(logging.ERROR)
logging.getLogger("urllib3").setLevel(logging.ERROR)

# Where MLflow keeps absolute paths to artifacts.
_PATH_COLUMNS = [
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
]


class Store:
    """An open store.

    Attributes
    ----------
    remote : whether it is anything but an SQLite file.
    artifacts : the URI of a local store's files.
    lock : to hold while writing, so that two processes never log one run twice.
    """

    def __init__(self, runs: Path = RUNS, uri: str | None = None) -> None:
        self.runs = runs.resolve()
        self.runs.mkdir(parents=True, exist_ok=True)
        self.uri = uri or _sqlite_uri(self.runs / "mlflow.db")
        self.remote = not self.uri.startswith("sqlite:")
        self.artifacts = None
        if self.remote:
            self.lock = FileLock(self.runs / ".mlflow.lock")
        else:
            database = Path(make_url(self.uri).database or "").resolve()
            self.artifacts = database.with_name("mlartifacts").as_uri()
            self.lock = FileLock(database.with_name(".mlflow.lock"))
            with self.lock:
                if not database.exists():
                    _create(database, self.artifacts)
                elif not uri:
                    _relocate(database, self.artifacts)
        self.client = MlflowClient(self.uri)

    @classmethod
    def from_environment(cls) -> "Store":
        """Open the store that runs in this working folder are logged to."""
        return cls(uri=os.environ.get("MLFLOW_TRACKING_URI"))

    def experiment_id(self, name: str) -> str:
        """Find an experiment, making it or bringing it back from deletion if need be."""
        experiment = self.client.get_experiment_by_name(name)
        if experiment is None:
            return self.client.create_experiment(name, self.artifacts, tags=_CLASSIC_VIEW)
        if experiment.lifecycle_stage == "deleted":
            self.client.restore_experiment(experiment.experiment_id)
        return experiment.experiment_id


# Without this tag the UI opens an experiment on its GenAI pages.
_CLASSIC_VIEW = {"mlflow.experimentKind": "custom_model_development"}


def _sqlite_uri(database: Path) -> str:
    return URL.create("sqlite", database=str(database)).render_as_string()


def _create(database: Path, artifacts: str) -> None:
    """Build the database under another name, since MLflow cannot open one that was killed half-made."""
    partial = database.with_name(f".{database.name}.partial")
    partial.unlink(missing_ok=True)
    SqlAlchemyStore(_sqlite_uri(partial), artifacts).engine.dispose()
    partial.replace(database)


def _relocate(database: Path, artifacts: str) -> None:
    """Point the artifact paths at where runs/ is now. The default experiment tells where it was."""
    with closing(sqlite3.connect(database, timeout=30)) as connection, connection:
        query = "SELECT artifact_location FROM experiments WHERE experiment_id = 0"
        before = connection.execute(query).fetchone()[0].removesuffix("/0")
        if before != artifacts and before.endswith("/mlartifacts"):
            for table, column in _PATH_COLUMNS:
                connection.execute(
                    f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (before, artifacts)
                )
