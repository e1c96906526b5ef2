"""A run's folder, which is its record. MLflow is filled from it."""

import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml
from filelock import FileLock, Timeout

from xmodes import __version__
from xmodes.errors import InputError, suggestion

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
RUNS = Path("runs")
RECORD = "run.json"
_PRIVATE = {"path", "file", "model", "participants", "background", "landmarks", "mask", "query", "explain"}


class FolderTakenError(InputError):
    """The folder holds something that this run must not touch."""


@dataclass
class Record:
    """What run.json holds. A field added later needs a default, so that stored runs still open.

    Attributes
    ----------
    status : "running", "finished", "failed" or "killed".
    experiment : MLflow's; None for a run that is not logged.
    public_name : `name` without the values of private settings, for a remote server.
    hashes : of the "config", "data", "folds" and "code". A run goes on only if all are unchanged.
    parent : the id of the sweep that the run belongs to.
    swept, n_runs : the keys that a sweep varies, and its size. A run that is no sweep has neither.
    tables : each table's text columns.
    title, headline, labels, shown, notes : as in `Result`; `pictures` holds the captions.
    """

    task: str
    name: str
    experiment: str | None = None
    public_name: str = ""
    format: int = FORMAT
    version: str = __version__
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    status: str = "running"
    started: float = field(default_factory=time.time)
    ended: float | None = None
    error: str = ""
    hashes: dict[str, str] = field(default_factory=dict)
    parent: str | None = None
    swept: list[str] = field(default_factory=list)
    n_runs: int = 0
    title: str = ""
    headline: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    shown: dict[str, str] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)
    tables: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def is_private(key: str) -> bool:
    """Whether a setting's value may name a subject: a path, a query or a list of samples."""
    return not _PRIVATE.isdisjoint(key.split("."))


def write_json(path: Path, content: Any) -> None:
    """Write a file that other processes see whole or not at all."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(json.dumps(content, indent=1, ensure_ascii=False), "utf-8")
    partial.replace(path)


def describe_failure(error: BaseException) -> str:
    """Give an error's cause in one line."""
    message = " ".join(str(error).split())
    return message if isinstance(error, InputError) else f"{type(error).__name__}: {message}"


class Run:
    """The folder of a run or of a sweep.

    Examples
    --------
    >>> run = Run("runs/first")  # doctest: +SKIP
    >>> run.metrics["auc"], run.table("predictions")  # doctest: +SKIP
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's fails on a name like ~draft)
        self.checkpoints = self.path / ".checkpoints"
        self.figures = self.path / "figures"
        self.model = self.path / "model.skops"
        self.report = self.path / "report.html"
        self._lock = self.path / ".lock"

    @property
    def exists(self) -> bool:
        """Whether a run has started in this folder."""
        return (self.path / RECORD).is_file()

    @property
    def record(self) -> Record:
        """The run's record. A run whose process has gone without a word counts as killed."""
        record = self._stored_record()
        if record.status == "running":
            with suppress(Timeout), FileLock(self._lock, timeout=0):
                record = self._stored_record()  # it may have just ended
                if record.status == "running":
                    record.status = "killed"
        return record

    @property
    def config(self) -> dict[str, Any]:
        """The resolved config."""
        return yaml.safe_load((self.path / "config.yaml").read_bytes())

    @property
    def metrics(self) -> dict[str, float]:
        """The aggregate metrics; NaN for one that is undefined."""
        path = self.path / "metrics.json"
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        return {name: float("nan") if value is None else value for name, value in stored.items()}

    def table(self, name: str) -> "pd.DataFrame":
        """Read one of the run's tables, with ids and other text exactly as they were in the data."""
        from xmodes.tracking.spreadsheets import read_csv

        tables = self.record.tables
        if name not in tables:
            raise InputError(f"{self.path} has no table {name!r}. {suggestion(name, tables)}")
        return read_csv(self.path / f"{name}.csv", tables[name])

    def walk(self) -> list["Run"]:
        """List the runs in and below this folder, each sweep before its jobs."""
        return [Run(folder) for folder in sorted(path.parent for path in self.path.rglob(RECORD))]

    def write(self, record: Record) -> None:
        """Replace run.json."""
        write_json(self.path / RECORD, asdict(record))

    @contextmanager
    def claim(self, record: Record, config: dict[str, Any]) -> Iterator[Record]:
        """Hold the folder while a run works in it, and record how the run ends.

        Yields the record to fill in, or else the stored one, if this very run has finished here already.
        """
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._lock, timeout=1)
        try:
            lock.acquire()
        except Timeout:
            raise FolderTakenError(f"Another run is at work in {self.path}. Choose another folder.") from None
        try:
            earlier = self._earlier(record)
            if earlier and earlier.status == "finished" and not earlier.n_runs:
                yield earlier
                return
            if earlier and earlier.parent == record.parent:
                record.id, record.started = earlier.id, earlier.started
            self.write(record)
            settings = yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
            (self.path / "config.yaml").write_text(settings, "utf-8")
            with self._recording(record, earlier):
                yield record
        finally:
            lock.release()

    @contextmanager
    def _recording(self, record: Record, earlier: Record | None) -> Iterator[None]:
        try:
            yield
            record.status = "failed" if record.error else "finished"
        except Exception as error:
            record.status, record.error = "failed", describe_failure(error)
            if isinstance(error, FolderTakenError) and earlier:  # a sweep whose jobs refused to go on
                record = earlier
            raise
        except BaseException:
            record.status = "killed"
            raise
        finally:
            record.ended = record.ended or time.time()
            self.write(record)
        shutil.rmtree(self.checkpoints, ignore_errors=True)

    def _earlier(self, record: Record) -> Record | None:
        """Return the run that `record` continues, if any; refuse a folder that holds anything else."""
        if not self.exists:
            if any(self.path.glob("[!.]*")):
                raise FolderTakenError(f"{self.path} holds other files. Choose a new or an empty folder.")
            return None
        earlier = self._stored_record()
        changed = [part for part, value in record.hashes.items() if earlier.hashes.get(part) != value]
        if not changed:
            return earlier
        if self._holds_results(earlier):
            what = {"code": "method's code", "folds": "split into folds"}.get(changed[0], changed[0])
            raise FolderTakenError(
                f"{self.path} holds a run whose {what} has changed. Choose another folder, or delete it."
            )
        return None

    def _holds_results(self, record: Record) -> bool:
        if record.n_runs:
            return any(job._holds_results(job._stored_record()) for job in self.walk()[1:])
        return record.status == "finished" or self.checkpoints.exists()

    def _stored_record(self) -> Record:
        if not self.exists:
            raise InputError(f"{self.path} is no run folder: it has no {RECORD}. Give a folder under runs/.")
        try:
            stored = json.loads((self.path / RECORD).read_bytes())
            if stored["format"] <= FORMAT:
                return Record(**{key: stored[key] for key in stored.keys() & Record.__annotations__})
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{self.path / RECORD} is damaged. Restore it from a copy.") from None
        raise InputError(f"{self.path} was written by xmodes {stored['version']}. Upgrade xmodes to open it.")
