"""Run a study's independent jobs on all cores, and keep the finished ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

import numpy as np
from threadpoolctl import ThreadpoolController, threadpool_limits

from xmodes.core.threads import limit_threads, thread_map

Arrays = dict[str, np.ndarray]
Job = Callable[[], Arrays]


@dataclass
class Runner:
    """Where and how jobs run.

    Attributes
    ----------
    n_jobs : threads; None for all cores.
    checkpoints : a folder for finished jobs, which a later run reads in place of working again.
    on_progress : called with the stage, the jobs done and the jobs in all, from one thread at a time.
        An exception that it raises stops the jobs that have not begun.
    """

    n_jobs: int | None = None
    checkpoints: Path | None = None
    on_progress: Callable[[str, int, int], None] = lambda stage, done, total: None

    def run(self, stage: str, jobs: Sequence[Job]) -> list[Arrays]:
        """Return each job's arrays, in order. `stage` is a word that the study uses once."""
        done: list[int] = []
        reporting = Lock()
        openmp = ThreadpoolController().select(user_api="openmp")

        def finish(index: int) -> Arrays:
            with openmp.limit(limits=1):  # this limit is each thread's own
                arrays = self._resume(f"{stage}-{index}", jobs[index])
            with reporting:
                done.append(index)
                self.on_progress(stage, len(done), len(jobs))
            return arrays

        self.on_progress(stage, 0, len(jobs))
        with self.threads():
            return thread_map(finish, range(len(jobs)))

    @contextmanager
    def threads(self) -> Iterator[None]:
        """Give our kernels `n_jobs` threads and BLAS one: its sums then never depend on the cores."""
        with threadpool_limits(1), limit_threads(self.n_jobs):
            yield

    def _resume(self, name: str, job: Job) -> Arrays:
        if self.checkpoints is None:
            return job()
        path = self.checkpoints / f"{name}.npz"
        if path.exists():
            with np.load(path) as kept:
                return dict(kept)
        arrays = job()
        self.checkpoints.mkdir(parents=True, exist_ok=True)
        # Renamed when whole, so that a killed run leaves no half-written job.
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, allow_pickle=False, **arrays)
        partial.replace(path)
        return arrays
