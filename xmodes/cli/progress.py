"""Progress with the time left: bars in a terminal, and a line now and then in a log."""

import math
import time
from datetime import timedelta

from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from xmodes.cli.board import News
from xmodes.cli.console import errors

SECONDS_BETWEEN_LINES = 15


class ProgressView:
    """A bar for each job at work, under one for the whole sweep."""

    def __init__(self, n_runs: int) -> None:
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[count]}"),
            TimeRemainingColumn(),
            TextColumn("left"),
            console=errors,
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
            speed_estimate_period=math.inf,
        )
        self._n_runs = n_runs
        self._sweep = self._bars.add_task("sweep", total=n_runs, count="", visible=n_runs > 1)
        self._stages: dict[tuple[str, str], TaskID] = {}
        self._shares: dict[str, float] = {}
        self._last_line = -math.inf
        if errors.is_terminal:
            self._bars.start()

    def show(self, jobs: list[News]) -> None:
        """Draw the latest news of all the jobs that have started."""
        working = {(job.folder, job.stage): job for job in jobs if job.state == "running"}
        for key in self._stages.keys() - working.keys():
            self._bars.remove_task(self._stages.pop(key))
        for key, job in working.items():
            if key not in self._stages:
                label = f"{job.name[:50]}: {job.stage}"
                self._stages[key] = self._bars.add_task(label, total=job.total or None, count="")
            if job.total:
                self._bars.update(self._stages[key], completed=job.done, count=f"{job.done}/{job.total}")
                # A job's first stage is taken for the bulk of it, as later ones are not known yet.
                self._shares[job.folder] = max(self._shares.get(job.folder, 0), 0.9 * job.done / job.total)
        ended = len(jobs) - len(working)
        completed = ended + sum(self._shares.get(folder, 0) for folder, _ in working)
        self._bars.update(self._sweep, completed=completed, count=f"{ended}/{self._n_runs}")
        if errors.is_terminal:
            self._bars.refresh()
        elif any(job.total for job in working.values()):
            self._print_line()

    def close(self) -> None:
        """Take the bars away."""
        if errors.is_terminal:
            self._bars.stop()

    def _print_line(self) -> None:
        parts = [
            f"{task.description} {task.fields['count']}, {timedelta(seconds=task.time_remaining)} left"
            for task in self._bars.tasks
            if task.visible and task.time_remaining is not None
        ]
        if parts and time.monotonic() - self._last_line > SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            errors.print("; ".join(parts))
