"""Watch the jobs of a command: show their progress and failures, and keep MLflow up with them."""

from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread

from xmodes.cli.board import News
from xmodes.cli.console import errors
from xmodes.cli.progress import ProgressView
from xmodes.tracking.background import BackgroundLog
from xmodes.tracking.folder import RECORD

SECONDS_BETWEEN_LOOKS = 0.2


class Monitor:
    """A context in which a thread calls `read` for the jobs' news, and acts on it."""

    def __init__(
        self, read: Callable[[], list[News]], n_runs: int, log: BackgroundLog | None, upload: bool
    ) -> None:
        self._read, self._n_runs, self._log, self._upload = read, n_runs, log, upload
        self._logged: dict[Path, int] = {}
        self._causes: set[str] = set()
        self._ended = Event()
        self._thread = Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        self._view = ProgressView(self._n_runs)
        self._thread.start()

    def __exit__(self, *error: object) -> None:
        self._ended.set()
        self._thread.join()
        self._look()
        self._view.close()

    def log(self, folder: Path) -> None:
        """Have a run logged, if its record has changed since the last time."""
        record = folder / RECORD
        if self._log and record.exists() and self._logged.get(folder) != (stamp := record.stat().st_mtime_ns):
            self._logged[folder] = stamp
            self._log.send(folder, self._upload)

    def _watch(self) -> None:
        while not self._ended.wait(SECONDS_BETWEEN_LOOKS):
            self._look()

    def _look(self) -> None:
        jobs = self._read()
        self._view.show(jobs)
        for job in jobs:
            # Until a job is past reading, its folder may hold some other run.
            if job.state in ("finished", "failed") or job.stage != "reading":
                self.log(Path(job.folder))
            if job.state == "failed" and job.error not in self._causes:
                self._causes.add(job.error)
                errors.print(f"{job.traceback}Error in {job.name}: {job.error}")
