"""How a sweep's jobs, in any process or on any node, tell the command how they are doing."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from xmodes.tracking.folder import write_json


@dataclass(frozen=True)
class News:
    """A job's latest state: "running", "finished", "failed", or "refused" if its folder holds another run."""

    folder: str
    name: str
    state: str = "running"
    stage: str = "reading"
    done: int = 0
    total: int = 0
    error: str = ""
    traceback: str = ""


class Board:
    """A hidden folder in the sweep's, with a file for each job."""

    def __init__(self, sweep: Path) -> None:
        self._path = sweep / ".board"
        self._stop = self._path / "stop"

    def clear(self) -> None:
        """Forget what an earlier attempt at the sweep left."""
        shutil.rmtree(self._path, ignore_errors=True)
        self._path.mkdir(exist_ok=True)

    def post(self, number: int, news: News) -> None:
        """Replace a job's news."""
        write_json(self._path / f"{number}.json", asdict(news))

    def read(self) -> list[News]:
        """Return the news of each job that has started, in their order."""
        files = sorted(self._path.glob("[0-9]*.json"), key=lambda file: int(file.stem))
        return [News(**json.loads(file.read_bytes())) for file in files]

    def presence(self, number: int) -> FileLock:
        """Return the lock that a job holds for as long as it lives."""
        return FileLock(self._path / f"{number}.lock")

    def wait(self) -> None:
        """Return once no job is at work, and no other has started meanwhile."""
        ended: set[Path] = set()
        while started := set(self._path.glob("[0-9]*.json")) - ended:
            for file in started:
                with self.presence(int(file.stem)):
                    ended.add(file)

    def stop(self) -> None:
        """Ask every job to stop after its present fold, and those in a queue not to start."""
        self._stop.touch()

    @property
    def stopped(self) -> bool:
        """Whether `stop` was called."""
        return self._stop.exists()
